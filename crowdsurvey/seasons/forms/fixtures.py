from typing import Any

from django import forms
from django.db.models import Q
from django.utils import timezone

from crowdsurvey.seasons.fixtures import HIGHEST_SCORE, check_fixture
from crowdsurvey.seasons.forms.seasons import LocalTime
from crowdsurvey.seasons.models import Fixture, Season, Team, Week
from crowdsurvey.seasons.teams import TeamIndex

ODDS = ["home_odds", "draw_odds", "away_odds"]


def meeting(week: Week, one: Team, other: Team) -> Fixture | None:
    return week.fixtures.filter(Q(home=one, away=other) | Q(home=other, away=one)).first()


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
        fixture.status = data["called_off"] or ("final" if scored else "scheduled")
        level = scored and fixture.home_score == fixture.away_score
        fixture.winner_id = data["winner"] if level else None
        check_fixture(fixture)


class FixtureForm(forms.ModelForm):
    closes_week = forms.BooleanField(
        label="Yes, it has already kicked off", required=False, widget=forms.HiddenInput
    )

    class Meta:
        model = Fixture
        fields = ["kickoff", "neutral", *ODDS]
        widgets = {"kickoff": LocalTime}
        help_texts = {"home_odds": "Decimal odds, such as 1.85. Optional."}

    def __init__(self, season: Season, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.season = season
        self.fields["kickoff"].help_text = f"In {season.time_zone} time."
        if season.outcome_count == 2:
            del self.fields["draw_odds"]

    def clean(self) -> None:
        given = {name: self.cleaned_data.get(name) for name in ODDS if name in self.fields}
        if any(given.values()) and not all(given.values()) and not self.errors:
            self.add_error("home_odds", "Give the odds of every outcome, or of none.")
        kickoff = self.cleaned_data.get("kickoff")
        week = self.cleaned_data.get("move_to") or self.instance.week
        past = kickoff and "kickoff" in self.changed_data and kickoff <= timezone.now()
        if past and week.fixtures.filter(closed=False).exists():
            self.fields["closes_week"].widget = forms.CheckboxInput()
            if not self.cleaned_data["closes_week"]:
                what = week if self.season.closing == Season.Closing.WEEK else "the game"
                cause = f"That is in the past, so {what} would close now, for good."
                self.add_error("kickoff", f"{cause} Check the date, or confirm it.")


class NewFixtureForm(FixtureForm):
    home_name = forms.CharField(label="Home team", max_length=100)
    away_name = forms.CharField(label="Away team", max_length=100)
    field_order = ["home_name", "away_name"]

    def __init__(self, week: Week, data: Any) -> None:
        super().__init__(week.season, data, instance=Fixture(week=week))
        self.teams = TeamIndex(week.season.teams.all())
        for name in self.field_order:
            self.fields[name].widget.attrs["list"] = "teams"

    def _team(self, name: str) -> Team:
        if team := self.teams.find(name):
            return team
        if self.season.league == "nfl":
            nearest = self.teams.nearest(name)
            advice = f" Did you mean {nearest}?" if nearest else ""
            raise forms.ValidationError(f"No team is called “{name}”.{advice}")
        team = Team(season=self.season, name=name)
        self.teams.add(team)
        return team

    def clean_home_name(self) -> Team:
        return self._team(self.cleaned_data["home_name"])

    def clean_away_name(self) -> Team:
        return self._team(self.cleaned_data["away_name"])

    def clean(self) -> None:
        super().clean()
        home, away = self.cleaned_data.get("home_name"), self.cleaned_data.get("away_name")
        if home and home is away:
            self.add_error("away_name", "A team cannot play itself.")
        elif home and away and home.pk and away.pk and meeting(self.instance.week, home, away):
            self.add_error("away_name", "These teams already meet in this week.")


class EditFixtureForm(FixtureForm):
    move_to: forms.ModelChoiceField = forms.ModelChoiceField(
        None,
        label="Move to another week",
        required=False,
        empty_label="Do not move it",
        help_text="It stays in this week as postponed, with its answers, and is asked afresh.",
    )
    field_order = ["kickoff", "move_to"]

    def __init__(self, fixture: Fixture, data: Any) -> None:
        super().__init__(fixture.week.season, data, instance=fixture)
        coming = self.season.weeks.exclude(pk=fixture.week_id).exclude(
            closes_at__lte=timezone.now()
        )
        self.fields["move_to"].queryset = coming  # type: ignore[attr-defined]
        if fixture.status == Fixture.Status.FINAL:
            del self.fields["move_to"]

    def clean_move_to(self) -> Week | None:
        week: Week | None = self.cleaned_data["move_to"]
        if week and meeting(week, self.instance.home, self.instance.away):
            raise forms.ValidationError("These teams already meet in that week.")
        if week and "kickoff" not in self.changed_data:
            raise forms.ValidationError("Give the new kick-off too.")
        return week

    def clean_kickoff(self) -> Any:
        kickoff = self.cleaned_data["kickoff"]
        if self.instance.status == Fixture.Status.FINAL and kickoff > timezone.now():
            raise forms.ValidationError("A game with a result cannot kick off in the future.")
        return kickoff
