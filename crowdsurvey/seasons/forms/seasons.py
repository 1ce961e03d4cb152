from typing import Any
from zoneinfo import available_timezones

from django import forms

from crowdsurvey.seasons.models import Season, Week


def time_zones() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted(available_timezones())]


class LocalTime(forms.DateTimeInput):
    input_type = "datetime-local"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%dT%H:%M")


class NewSeasonForm(forms.ModelForm):
    time_zone = forms.ChoiceField(
        choices=lambda: [("", "The league's usual one"), *time_zones()], required=False
    )

    class Meta:
        model = Season
        fields = ["name", "slug", "league", "time_zone"]
        widgets = {"league": forms.RadioSelect}
        help_texts = {"name": "Participants see this, for example “NFL 2027”."}


class SettingsForm(forms.ModelForm):
    time_zone = forms.ChoiceField(choices=time_zones)
    outcome_count = forms.TypedChoiceField(
        label="Participants pick",
        choices=[(2, "Either team"), (3, "Either team, or a draw")],
        coerce=int,
        widget=forms.RadioSelect,
    )

    class Meta:
        model = Season
        fields = [
            "name",
            "time_zone",
            "outcome_count",
            "closing",
            "ask_demographics",
            "consent_text",
        ]
        widgets = {"closing": forms.RadioSelect}
        help_texts = {"consent_text": "Plain text. Leave it empty for the standard wording."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.has_picks():
            self.fields["outcome_count"].disabled = True
            self.fields["outcome_count"].help_text = "Fixed, now that the season holds picks."


class WeekForm(forms.ModelForm):
    class Meta:
        model = Week
        fields = ["name", "chosen_opening", "chosen_closing"]
        widgets = {"chosen_opening": LocalTime, "chosen_closing": LocalTime}
        labels = {"chosen_opening": "Opens", "chosen_closing": "Closes"}
        help_texts = {
            "chosen_opening": "Leave it empty to open when the week before has been played.",
            "chosen_closing": "Leave it empty to close at kick-off. Nothing closes later than that,"
            " and a closed game never reopens.",
        }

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
        elif opening and self.instance.pk:
            last = self.instance.fixtures.last()
            if last and last.kickoff <= opening:
                self.add_error("chosen_opening", "The week must open before its games kick off.")
