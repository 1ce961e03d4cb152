"""Working out a week's bonus file. It holds outside ids, and so is for admins alone."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.text import slugify

from crowdsurvey.people.bonuses import bonuses, serum_bonuses
from crowdsurvey.seasons.access import StaffRequest, for_admins
from crowdsurvey.seasons.models import Season, Week


class BonusForm(forms.Form):
    """One way to work out a week's bonuses. It is bound if the query names its sum of money."""

    title: str
    lead: str
    too_early: str
    money: str
    """The name of the field that holds the sum."""
    week: forms.ModelChoiceField = forms.ModelChoiceField(None, empty_label=None)

    def __init__(self, season: Season, query: Mapping[str, Any]) -> None:
        super().__init__(query if self.money in query else None, auto_id=f"{self.money}_%s")
        self.season = season
        self.fields["week"].queryset = self.weeks().reverse()  # type: ignore[attr-defined]
        self.fields["week"].error_messages["invalid_choice"] = self.too_early

    def weeks(self) -> QuerySet[Week]:
        raise NotImplementedError

    def owed(self) -> dict[str, Decimal]:
        raise NotImplementedError


class PickBonusForm(BonusForm):
    title = "For right picks"
    lead = "A fixed amount for each game called correctly."
    too_early = "Come back once a week has its results."
    money = "amount"
    amount = forms.DecimalField(
        label="For each right pick",
        min_value=Decimal("0.01"),
        max_value=100,
        decimal_places=2,
        help_text="In whole units of the study's currency: 0.05 is five cents or pence.",
    )

    def weeks(self) -> QuerySet[Week]:
        return self.season.weeks.filter(fixtures__status="final").distinct()

    def clean_week(self) -> Week:
        week: Week = self.cleaned_data["week"]
        if week.fixtures.filter(status="scheduled").exists():
            raise forms.ValidationError("Some of its games have no result yet.")
        return week

    def owed(self) -> dict[str, Decimal]:
        return bonuses(self.season, self.cleaned_data["week"], self.cleaned_data["amount"])


class SerumBonusForm(BonusForm):
    title = "By Bayesian Truth Serum"
    lead = (
        "A budget, shared so that more goes to picks that were more common than people expected, "
        "and to good guesses of how the others would pick. It needs no results."
    )
    too_early = "Come back once a week has closed."
    money = "budget"
    budget = forms.DecimalField(
        label="The week's budget",
        min_value=Decimal("0.01"),
        max_value=100_000,
        decimal_places=2,
        help_text="For everybody together, in whole units of the study's currency.",
    )

    def weeks(self) -> QuerySet[Week]:
        return self.season.weeks.filter(closes_at__lte=timezone.now())

    def owed(self) -> dict[str, Decimal]:
        return serum_bonuses(self.season, self.cleaned_data["week"], self.cleaned_data["budget"])


@for_admins
def bonus_file(request: StaffRequest, season: Season) -> HttpResponse:
    ways = [kind(season, request.GET) for kind in (PickBonusForm, SerumBonusForm)]
    if all(form.is_bound for form in ways):
        return redirect("bonuses", season.slug)
    owed = {}
    if form := next((form for form in ways if form.is_valid()), None):
        week, owed = form.cleaned_data["week"], form.owed()
        if "download" in request.GET:
            name = f"{season.slug}-{slugify(week)}-bonuses.csv"
            return HttpResponse(
                "".join(f"{outside_id},{amount:.2f}\n" for outside_id, amount in owed.items()),
                "text/csv",
                headers={"Content-Disposition": f'attachment; filename="{name}"'},
            )
    context = {
        "season": season,
        "forms": ways,
        "owed": owed,
        "total": sum(owed.values()),
        "least": min(owed.values(), default=0),
        "most": max(owed.values(), default=0),
    }
    return render(request, "people/bonuses.html", context)
