"""Reading a selection, and a figure's own fields, from a query."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from crowdsurvey.analysis.figure import Figure
from crowdsurvey.analysis.selection import Selection
from crowdsurvey.forecasts.leaderboard import covered_weeks, played_weeks
from crowdsurvey.forecasts.plans import usual_crowd
from crowdsurvey.seasons.models import Season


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
        self.covered = covered_weeks(season)
        offered = {*self.covered, *played_weeks(season)}
        self.weeks = [week for week in season.weeks.all() if week in offered]
        self.crowds = {crowd.slug: crowd for crowd in season.crowds.all()}
        crowds = {slug: crowd.name for slug, crowd in self.crowds.items()}
        weeks = {week.name: str(week) for week in self.weeks}
        names = [week.name for week in self.covered] or [""]
        fields = {
            "crowd": _choice("Crowd", "crowd", crowds, usual_crowd(season, self.covered)),
            "first": _choice("From", "surveyed or played week", weeks, names[0]),
            "last": _choice("To", "surveyed or played week", weeks, names[-1]),
        }
        super().__init__(fields, query)

    def clean(self) -> None:
        names = [week.name for week in self.weeks]
        if self.errors or not names:
            return
        first, last = (names.index(self.cleaned_data[end]) for end in ("first", "last"))
        if first > last:
            raise ValidationError(f"{self.weeks[first]} comes after {self.weeks[last]}. Swap them.")
        self.weeks = self.weeks[first : last + 1]
        if {self.weeks[0], self.weeks[-1]} <= set(self.covered):
            # As on the leaderboard, a week that nobody answered is skipped for the benchmarks too.
            self.weeks = [week for week in self.weeks if week in self.covered]

    def selection(self) -> Selection:
        if not self.is_valid():
            raise ValidationError(self.refusal)
        return Selection(self.season, self.crowds[self.cleaned_data["crowd"]], self.weeks)


class OptionsForm(QueryForm):
    def __init__(self, figure: Figure, selection: Selection, query: Mapping[str, Any]) -> None:
        self.base = selection
        super().__init__(figure.fields(selection), query)

    def selection(self) -> Selection:
        if not self.is_valid():
            raise ValidationError(self.refusal)
        return self.base.with_options(self.cleaned_data)
