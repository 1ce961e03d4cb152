"""Reading a selection, and a figure's own fields, from a query."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from crowdsurvey.analysis.figure import Figure
from crowdsurvey.analysis.selection import Selection
from crowdsurvey.forecasts.leaderboard import covered_weeks
from crowdsurvey.forecasts.models import Breakdown, Plan
from crowdsurvey.seasons.models import Season
from crowdsurvey.survey.crowds import EVERYONE, EXTREMELY


class QueryForm(forms.Form):
    """A field that the query leaves out or blank takes its initial value."""

    def __init__(self, fields: Mapping[str, forms.Field], query: Mapping[str, Any]) -> None:
        data = {}
        for name, field in fields.items():
            given = field.widget.value_from_datadict(query, {}, name) if name in query else None
            data[name] = field.initial if given in field.empty_values else given
        super().__init__(data, use_required_attribute=False, label_suffix="")
        self.fields.update(fields)

    @property
    def refusal(self) -> str:
        return " ".join(str(error) for errors in self.errors.values() for error in errors)


def _choice(label: str, noun: str, choices: dict[str, str], initial: str) -> forms.ChoiceField:
    known = ", ".join(choices).replace("%", "%%") or "none"
    return forms.ChoiceField(
        label=label,
        choices=list(choices.items()),
        initial=initial,
        required=False,
        error_messages={"invalid_choice": f"There is no {noun} “%(value)s”. Choose from: {known}."},
    )


class SelectionForm(QueryForm):
    """By default: every surveyed week, and the plan's crowd, else the paper's, else everyone."""

    def __init__(self, season: Season, query: Mapping[str, Any]) -> None:
        self.season = season
        self.weeks = covered_weeks(season)
        self.crowds = {crowd.slug: crowd for crowd in season.crowds.all()}
        crowds = {slug: crowd.name for slug, crowd in self.crowds.items()}
        weeks = {week.name: str(week) for week in self.weeks}
        names = list(weeks) or [""]
        fields = {
            "crowd": _choice("Crowd", "crowd", crowds, self._usual_crowd()),
            "first": _choice("From", "surveyed week", weeks, names[0]),
            "last": _choice("To", "surveyed week", weeks, names[-1]),
        }
        super().__init__(fields, query)

    def _usual_crowd(self) -> str:
        planned = Plan.objects.filter(season=self.season).values_list("crowd__slug", flat=True)
        for slug in [*planned, EXTREMELY]:
            if Breakdown.objects.filter(crowd=self.crowds[slug]).exists():
                return slug
        return EVERYONE

    def clean(self) -> None:
        names = [week.name for week in self.weeks]
        if self.errors or not names:
            return
        first, last = (names.index(self.cleaned_data[end]) for end in ("first", "last"))
        if first > last:
            raise ValidationError(f"{self.weeks[first]} comes after {self.weeks[last]}. Swap them.")
        self.weeks = self.weeks[first : last + 1]

    def selection(self) -> Selection:
        if not self.is_valid():
            raise ValidationError(self.refusal)
        return Selection(self.season, self.crowds[self.cleaned_data["crowd"]], self.weeks)


class OptionsForm(QueryForm):
    def __init__(self, figure: Figure, selection: Selection, query: Mapping[str, Any]) -> None:
        self.base = selection
        super().__init__(figure.fields(selection), query)

    def selection(self) -> Selection:
        """The selection with these options. It shares the games and forecasts already loaded."""
        if not self.is_valid():
            raise ValidationError(self.refusal)
        chosen = replace(self.base, options=self.cleaned_data)
        vars(chosen).update(vars(self.base) | vars(chosen))
        return chosen
