from datetime import datetime
from typing import Any

from django import forms
from django.db.models import Q
from django.utils import timezone

from crowdsurvey.seasons.clubs import find_club
from crowdsurvey.seasons.forms.seasons import LocalTime
from crowdsurvey.seasons.models import Fixture, Season, Team, Week, validate_year
from crowdsurvey.seasons.schedule import NEAR, PLAYED
from crowdsurvey.seasons.teams import TeamIndex, is_team_name

ODDS = ["home_odds", "draw_odds", "away_odds"]


def meeting(week: Week, one: Team, other: Team) -> Fixture | None:
    return week.fixtures.filter(Q(home=one, away=other) | Q(home=other, away=one)).first()


def confirmation(label: str) -> forms.BooleanField:
    """A tick box that stays hidden until there is something to confirm."""
    return forms.BooleanField(label=label, required=False, widget=forms.HiddenInput)


class FixtureForm(forms.ModelForm):
    """With `wary`, for a person who types, likely slips have to be confirmed too."""

    closes_week = confirmation("Yes, it has already kicked off")
    stays = confirmation("Yes, it belongs to this week")

    class Meta:
        model = Fixture
        fields = ["kickoff", "neutral", *ODDS]
        widgets = {"kickoff": LocalTime}
        help_texts = {"home_odds": "Decimal odds, such as 1.85. Optional."}

    def __init__(self, fixture: Fixture, data: Any, *, wary: bool = False) -> None:
        super().__init__(data, instance=fixture)
        self.season, self.wary = fixture.week.season, wary
        self.fields["kickoff"].help_text = f"In {self.season.time_zone} time."
        if self.season.outcome_count == 2:
            del self.fields["draw_odds"]

    def _confirm(self, box: str, field: str, question: str) -> None:
        self.fields[box].widget = forms.CheckboxInput()
        if not self.cleaned_data[box]:
            self.add_error(field, question)

    def clean_kickoff(self) -> datetime:
        kickoff: datetime = self.cleaned_data["kickoff"]
        validate_year(kickoff)
        if self.instance.status == Fixture.Status.FINAL and kickoff > timezone.now():
            raise forms.ValidationError("A game with a result cannot kick off in the future.")
        return kickoff

    def clean(self) -> None:
        given = {name: self.cleaned_data.get(name) for name in ODDS if name in self.fields}
        if any(given.values()) and not all(given.values()) and not self.errors:
            self.add_error("home_odds", "Give the odds of every outcome, or of none.")
        kickoff = self.cleaned_data.get("kickoff")
        if not kickoff or "kickoff" not in self.changed_data:
            return
        week = self.cleaned_data.get("move_to") or self.instance.week
        if kickoff <= timezone.now() and week.fixtures.filter(closed=False).exists():
            what = week if self.season.closing == Season.Closing.WEEK else "the game"
            cause = f"That is in the past, so {what} would close now, for good."
            self._confirm("closes_week", "kickoff", f"{cause} Check the date, or confirm it.")
        elif self.wary and "move_to" not in self.errors:
            self._check_week(week, kickoff)

    def _check_week(self, week: Week, kickoff: datetime) -> None:
        """Left in the wrong week, a game is asked long before it is played, or closes it early."""
        played = self.season.fixtures.filter(status__in=PLAYED).select_related("week")
        gaps = {game: abs(game.kickoff - kickoff) for game in played if game != self.instance}
        own = [gap for game, gap in gaps.items() if game.week == week]
        if not own or min(own) <= NEAR:
            return
        nearest = min(gaps, key=gaps.__getitem__)
        cause = f"That is {min(own).days} days from the other games of {week}"
        if gaps[nearest] <= NEAR:
            cause += f", and is when {nearest.week} is played"
        self["stays"].label = f"Yes, it belongs to {week}"
        self._confirm("stays", "kickoff", f"{cause}. Change the date or the week, or confirm it.")


class NewFixtureForm(FixtureForm):
    home_name = forms.CharField(label="Home team", max_length=100)
    away_name = forms.CharField(label="Away team", max_length=100)
    new_team = confirmation("Yes, add the new team")
    field_order = ["home_name", "away_name", "new_team", "kickoff", "closes_week", "stays"]

    def __init__(self, week: Week, data: Any, *, wary: bool = False) -> None:
        super().__init__(Fixture(week=week), data, wary=wary)
        self.teams = TeamIndex(self.season.teams.all())
        for name in ("home_name", "away_name"):
            self.fields[name].widget.attrs |= {"list": "teams", "autocomplete": "off"}
        if data is None and (latest := week.fixtures.order_by("pk").last()):
            # Not `initial`, or a kick-off left as it is would escape the checks.
            shown = latest.kickoff.astimezone(self.season.zone)
            self.fields["kickoff"].widget.attrs["value"] = LocalTime().format_value(shown)

    def _team(self, name: str) -> Team:
        football = self.season.league == "football"
        if team := find_club(self.teams, name) if football else self.teams.find(name):
            return team
        if self.season.league == "nfl" or not is_team_name(name):
            nearest = self.teams.nearest(name)
            advice = f" Did you mean {nearest}?" if nearest else ""
            raise forms.ValidationError(f"No team is called “{name}”.{advice}")
        return Team(season=self.season, name=name)

    def clean_home_name(self) -> Team:
        return self._team(self.cleaned_data["home_name"])

    def clean_away_name(self) -> Team:
        return self._team(self.cleaned_data["away_name"])

    def clean(self) -> None:
        super().clean()
        home, away = self.cleaned_data.get("home_name"), self.cleaned_data.get("away_name")
        if not home or not away:
            return
        if TeamIndex([home]).find(away.name):
            self.add_error("away_name", "A team cannot play itself.")
        elif home.pk and away.pk and meeting(self.instance.week, home, away):
            self.add_error("away_name", "These teams already meet in this week.")
        for field, team in {"home_name": home, "away_name": away}.items():
            if self.wary and not team.pk and (nearest := self.teams.nearest(team.name)):
                question = f"“{team}” would be a new team. Did you mean {nearest}?"
                self._confirm("new_team", field, question)


class EditFixtureForm(FixtureForm):
    move_to: forms.ModelChoiceField = forms.ModelChoiceField(
        None,
        label="Move to another week",
        required=False,
        empty_label="Do not move it",
        help_text="It stays in this week as postponed, with its answers, and is asked afresh."
        " If no week suits, add one first.",
    )
    field_order = ["kickoff", "closes_week", "move_to", "stays"]

    def __init__(self, fixture: Fixture, data: Any, *, wary: bool = False) -> None:
        super().__init__(fixture, data, wary=wary)
        if fixture.status == Fixture.Status.POSTPONED:
            self.fields["kickoff"].help_text += " A new kick-off puts this postponed game back on."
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
