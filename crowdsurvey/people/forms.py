import re
import unicodedata
from email.utils import getaddresses
from typing import Any

from django import forms
from django.core.validators import validate_email
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from crowdsurvey.seasons.models import Season
from crowdsurvey.survey.models import Crowd, Participant

MOST_INVITED = 2000


class MySettingsForm(forms.Form):
    nickname = forms.CharField(
        label=_("Nickname"),
        max_length=30,
        required=False,
        help_text=_(
            "Anybody can see it, with your score. Leave it empty to stay off the standings."
        ),
    )
    reminders = forms.BooleanField(label=_("Remind me of each week by e-mail"), required=False)

    def __init__(self, participant: Participant, data: Any) -> None:
        contact = getattr(participant, "contact", None)
        initial = {
            "nickname": participant.nickname,
            "reminders": contact and contact.wants_reminders,
        }
        super().__init__(data, initial=initial)
        self.others = participant.season.participants.exclude(pk=participant.pk)
        if not participant.season.public_standings:
            del self.fields["nickname"]
        if not contact or not contact.email:
            del self.fields["reminders"]

    def clean_nickname(self) -> str:
        name = unicodedata.normalize("NFC", " ".join(self.cleaned_data["nickname"].split()))
        if not name.isprintable():
            raise forms.ValidationError(_("Use only visible characters."))
        if name and self.others.filter(nickname__iexact=name).exists():
            raise forms.ValidationError(_("Somebody already has that nickname."))
        return name


class PanelInvitationForm(forms.Form):
    emails = forms.CharField(
        label="E-mail addresses",
        widget=forms.Textarea(attrs={"rows": 4}),
        max_length=200_000,
        help_text="One a line, or separated by commas. Each new person gets one mail.",
    )

    def clean_emails(self) -> list[str]:
        addresses = []
        for line in filter(str.strip, re.split(r"[\r\n;\t]", self.cleaned_data["emails"])):
            for _name, address in getaddresses([line.strip(" ,")]) or [("", "")]:
                try:
                    validate_email(address)
                except forms.ValidationError:
                    raise forms.ValidationError(f"“{address or line}” is not an address.") from None
                addresses.append(address)
        if len(addresses) > MOST_INVITED:
            raise forms.ValidationError(f"Invite at most {MOST_INVITED:,} people at a time.")
        return addresses


class CrowdForm(forms.ModelForm):
    class Meta:
        model = Crowd
        fields = [
            "name", "min_knowledge", "max_knowledge", "min_quiz_score", "min_age", "max_age",
            "gender", "without_speeders", "without_straight_liners",
        ]  # fmt: skip

    def __init__(self, season: Season, data: Any) -> None:
        super().__init__(data, instance=Crowd(season=season))
        if not season.quiz:
            del self.fields["min_quiz_score"]
        known = season.participants.exclude(age_range="", gender="")
        if not season.ask_demographics and not known.exists():
            del self.fields["min_age"], self.fields["max_age"], self.fields["gender"]
        for field in self.fields.values():
            if isinstance(field, forms.ChoiceField):
                field.choices = [("", "Any"), *list(field.choices)[1:]]  # type: ignore[arg-type]

    def clean(self) -> None:
        for name, complaint in (
            ("knowledge", "This is below the lowest rating, so nobody would be in the crowd."),
            ("age", "This is below the youngest range, so nobody would be in the crowd."),
        ):
            low, high = self.cleaned_data.get(f"min_{name}"), self.cleaned_data.get(f"max_{name}")
            if low and high and low > high:
                self.add_error(f"max_{name}", complaint)

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        newest = self.instance.season.crowds.last()
        self.instance.slug = slugify(name)[:50] or f"crowd-{newest.pk + 1}"
        return name

    def clean_min_quiz_score(self) -> int | None:
        score: int | None = self.cleaned_data["min_quiz_score"]
        if score and score > (questions := len(self.instance.season.quiz)):
            raise forms.ValidationError(f"Nobody can score more than {questions}.")
        return score
