from datetime import timedelta
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django import forms
from django.core.validators import RegexValidator, URLValidator
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.text import slugify

from crowdsurvey.seasons import quiz
from crowdsurvey.seasons.leagues import LEAGUES
from crowdsurvey.seasons.models import Season, Week

SLIP = timedelta(hours=1)


def time_zones() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted(available_timezones())]


def check_completion(text: str) -> None:
    message = "Give the code alone, or the whole link starting with https://."
    if ":" in text or "/" in text:
        URLValidator(schemes=["https"], message=message)(text)
    else:
        RegexValidator(r"^[\w-]+\Z", message)(text)


class LocalTime(forms.DateTimeInput):
    input_type = "datetime-local"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%dT%H:%M")


class NewSeasonForm(forms.ModelForm):
    league = forms.ChoiceField(
        choices=[(key, league.name) for key, league in LEAGUES.items()],
        required=False,
        widget=forms.RadioSelect,
        help_text="It cannot be changed later.",
    )
    time_zone = forms.ChoiceField(
        choices=lambda: [("", "Choose one"), *time_zones()],
        required=False,
        help_text="The zone in which you write kick-off times. Participants see their own.",
    )
    copy_of: forms.ModelChoiceField = forms.ModelChoiceField(
        None,
        label="Copy an earlier season",
        required=False,
        empty_label="Start afresh",
        help_text="Takes its league, settings, teams, crowds and staff, but no games or people.",
    )

    class Meta:
        model = Season
        fields = ["name", "slug", "league", "time_zone"]
        help_texts = {
            "name": "Participants see this, for example “NFL 2027”.",
            "slug": "For the form's link, such as nfl-2027. Leave it empty to use the name.",
        }

    def __init__(self, data: Any, earlier: QuerySet[Season]) -> None:
        super().__init__(data, initial={"league": None})
        self.fields["slug"].required = False
        self.fields["copy_of"].queryset = earlier  # type: ignore[attr-defined]
        if not earlier:
            del self.fields["copy_of"]
        self.order_fields(["name", "slug", "copy_of"])

    def clean_slug(self) -> str:
        slug: str = self.cleaned_data["slug"] or slugify(self.cleaned_data.get("name", ""))[:50]
        if not slug and "name" in self.cleaned_data:
            raise forms.ValidationError("Give a short name in plain letters and digits.")
        return slug

    def clean(self) -> None:
        """A football season may be anywhere, and a wrong zone leaves the form open during play."""
        super().clean()
        data = self.cleaned_data
        if earlier := data.get("copy_of"):
            data["league"] = earlier.league
        elif data.get("league") == "":
            self.add_error("league", "Choose the league.")
        elif data.get("time_zone") == "" and data.get("league") != "nfl":
            self.add_error("time_zone", "Choose the time zone.")


class SeasonForm(forms.ModelForm):
    time_zone = forms.ChoiceField(choices=time_zones)

    class Meta:
        model = Season
        fields = ["name", "time_zone"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        zone, games = self["time_zone"].value(), self.instance.fixtures
        example = games.filter(closed=False).first() or games.last()
        if example and zone != self.instance.time_zone and zone in available_timezones():
            old, new = (example.kickoff.astimezone(z) for z in (self.instance.zone, ZoneInfo(zone)))
            self.fields["keep"] = forms.ChoiceField(
                label="What happens to the games' times?",
                help_text=f"For example, {example} now kicks off at {old:%H:%M %Z}.",
                choices=[
                    ("clock", f"The zone was wrong. It kicks off at {old:%H:%M} in {zone}"),
                    ("moment", f"The times were right. Only show it as {new:%H:%M %Z}"),
                ],
                widget=forms.RadioSelect,
                error_messages={"required": "Nothing is saved yet. Choose one, and save again."},
            )


class QuizField(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 6})

    def prepare_value(self, value: Any) -> Any:
        return quiz.as_text(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        return value if isinstance(value, list) else quiz.parse(super().to_python(value) or "")

    def has_changed(self, initial: Any, data: Any) -> bool:
        return not self.disabled and super().has_changed(initial or [], data)


class ProtocolForm(forms.ModelForm):
    outcome_count = forms.TypedChoiceField(
        label="Participants pick",
        choices=[(2, "Either team"), (3, "Either team, or a draw")],
        coerce=int,
        widget=forms.RadioSelect,
    )
    quiz = QuizField(
        label="Knowledge quiz",
        required=False,
        help_text="Optional, and asked once. Write a question, then its options a line each, with"
        " * before the right one. Leave a blank line between questions.",
    )

    class Meta:
        model = Season
        fields = ["protocol", "outcome_count", "closing", "ask_demographics", "quiz"]
        widgets = {"protocol": forms.RadioSelect, "closing": forms.RadioSelect}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.has_picks():
            self._fix("outcome_count", "Fixed, now that the season holds picks.")
        taken = self.instance.weeks.filter(ballots__quiz_score__isnull=False)
        if self.instance.quiz and taken.exists():
            self._fix("quiz", "Fixed, now that people have taken it.")

    def _fix(self, name: str, why: str) -> None:
        self.fields[name].disabled, self.fields[name].help_text = True, why


class WayInForm(forms.ModelForm):
    class Meta:
        model = Season
        fields = [
            "way_in",
            "invited_only",
            "completion",
            "hourly_limit",
            "weekly_quota",
            "fresh_people",
            "public_standings",
        ]
        widgets = {"way_in": forms.RadioSelect}
        labels = {"way_in": "People come in through"}
        help_texts = {
            "invited_only": "Otherwise anybody with the link can join with their e-mail address.",
            "completion": "From the study's page on the recruitment site. A week can have its own.",
            "hourly_limit": "Slows down ballot stuffing. A class or an office shares one address.",
            "weekly_quota": "The most people in a week. Leave it empty for no limit.",
            "fresh_people": "Nobody takes part in more than one week, as in the paper.",
            "public_standings": "Lists only people who choose a nickname.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["completion"].validators.append(check_completion)

    def clean(self) -> None:
        data = self.cleaned_data
        if Season(way_in=data.get("way_in", "")).recruited and data.get("completion") == "":
            self.add_error("completion", "People need this to be paid.")


class Paragraphs(forms.CharField):
    """Browsers send every line break as two characters, which is no change to the text."""

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class ConsentForm(forms.ModelForm):
    class Meta:
        model = Season
        fields = ["consent_text"]
        field_classes = {"consent_text": Paragraphs}
        widgets = {"consent_text": forms.Textarea(attrs={"rows": 12})}
        help_texts = {"consent_text": "Plain text. Add who runs the study, and how to reach them."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["consent_text"] = self.instance.consent

    def clean_consent_text(self) -> str:
        """The standard wording is not stored, so that it follows the way in and the language."""
        text: str = self.cleaned_data["consent_text"]
        return "" if text == self.instance.standard_consent else text


class WeekForm(forms.ModelForm):
    class Meta:
        model = Week
        fields = ["name", "chosen_opening", "chosen_closing", "completion"]
        widgets = {"chosen_opening": LocalTime, "chosen_closing": LocalTime}
        labels = {"chosen_opening": "Opens", "chosen_closing": "Closes"}
        help_texts = {
            "chosen_opening": "Leave it empty to open when the week before has been played.",
            "chosen_closing": "Leave it empty to close at kick-off. Nothing closes later than that,"
            " and a closed game never reopens.",
            "completion": "Leave it empty to use the season's.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["completion"].validators.append(check_completion)
        if not self.instance.season.recruited:
            del self.fields["completion"]
        if self.instance.pk is None:
            names = self.instance.season.weeks.values_list("name", flat=True)
            self.initial["name"] = 1 + max(map(int, filter(str.isdecimal, names)), default=0)

    def clean_name(self) -> str:
        name = Week.tidy_name(self.cleaned_data["name"])
        others = self.instance.season.weeks.exclude(pk=self.instance.pk)
        if others.filter(name__iexact=name).exists():
            raise forms.ValidationError("The season already has this week.")
        return name

    def clean(self) -> None:
        opening = self.cleaned_data.get("chosen_opening")
        closing = self.cleaned_data.get("chosen_closing")
        if opening and closing and closing <= opening:
            self.add_error("chosen_closing", "The week must close after it opens.")
        elif closing and "chosen_closing" in self.changed_data and closing < timezone.now() - SLIP:
            self.add_error(
                "chosen_closing", "That is in the past. To close now, give the time now."
            )
        elif opening and self.instance.pk:
            last = self.instance.fixtures.last()
            if last and last.kickoff <= opening:
                self.add_error("chosen_opening", "The week must open before its games kick off.")
