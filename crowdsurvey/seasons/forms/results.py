from typing import Any

from django import forms

from crowdsurvey.seasons.fixtures import HIGHEST_SCORE, check_fixture
from crowdsurvey.seasons.models import Fixture


class ResultForm(forms.Form):
    """Sends back what it showed, so that a stale page changes only what was typed into it."""

    home_score = forms.IntegerField(min_value=0, max_value=HIGHEST_SCORE, required=False)
    away_score = forms.IntegerField(min_value=0, max_value=HIGHEST_SCORE, required=False)
    called_off = forms.ChoiceField(
        choices=[("", "As planned"), ("postponed", "Postponed"), ("void", "Void")], required=False
    )
    winner = forms.TypedChoiceField(coerce=int, empty_value=None, required=False)

    def __init__(self, data: Any, fixture: Fixture) -> None:
        self.fixture, self.before = fixture, fixture.result
        off = fixture.status in (Fixture.Status.POSTPONED, Fixture.Status.VOID)
        initial = {
            "home_score": fixture.home_score,
            "away_score": fixture.away_score,
            "called_off": fixture.status if off else "",
            "winner": fixture.winner_id,
        }
        prefix = str(fixture.pk)
        if data is not None and f"initial-{prefix}-called_off" not in data:
            data = None  # The game was added after the page was loaded.
        super().__init__(data, prefix=prefix, initial=initial)
        self.fields["winner"].choices = [  # type: ignore[attr-defined]
            ("", "A draw"),
            *((team.pk, f"{team} went through") for team in (fixture.home, fixture.away)),
        ]
        labels = [f"{fixture.home} score", f"{fixture.away} score"]
        labels += [f"State of {fixture}", f"Tie-break of {fixture}"]
        for field, label in zip(self.fields.values(), labels, strict=True):
            field.show_hidden_initial = True
            field.widget.attrs["aria-label"] = label

    def clean(self) -> None:
        if self.errors or not self.has_changed():
            return
        fixture, data = self.fixture, self.cleaned_data
        fixture.home_score, fixture.away_score = data["home_score"], data["away_score"]
        scored = fixture.home_score is not None or fixture.away_score is not None
        if scored and data["called_off"]:
            cause = f"A {data['called_off']} game cannot have a score."
            raise forms.ValidationError(f"{cause} Choose “As planned”, or clear both scores.")
        fixture.status = data["called_off"] or ("final" if scored else "scheduled")
        level = scored and fixture.home_score == fixture.away_score
        fixture.winner_id = data["winner"] if level else None
        check_fixture(fixture)
