import re
import unicodedata
from decimal import Decimal
from email.utils import getaddresses
from typing import Any

from django import forms
from django.core.validators import validate_email
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from crowdsurvey.seasons.models import Season, Week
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


class BonusForm(forms.Form):
    week: forms.ModelChoiceField = forms.ModelChoiceField(None, empty_label=None)
    amount = forms.DecimalField(
        label="For each right pick",
        min_value=Decimal("0.01"),
        max_value=100,
        decimal_places=2,
        help_text="In whole units of the study's currency: 0.05 is five cents or pence.",
    )

    def __init__(self, season: Season, data: Any) -> None:
        super().__init__(data)
        played = season.weeks.filter(fixtures__status="final").distinct()
        self.fields["week"].queryset = played.reverse()  # type: ignore[attr-defined]

    def clean_week(self) -> Week:
        week: Week = self.cleaned_data["week"]
        if week.fixtures.filter(status="scheduled").exists():
            raise forms.ValidationError("Some of its games have no result yet.")
        return week


class CrowdForm(forms.ModelForm):
    class Meta:
        model = Crowd
        fields = ["name", "min_knowledge", "min_quiz_score"]

    def __init__(self, season: Season, data: Any) -> None:
        super().__init__(data, instance=Crowd(season=season))
        if not season.quiz:
            del self.fields["min_quiz_score"]

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        crowds = self.instance.season.crowds
        self.instance.slug = slugify(name)[:50] or f"crowd-{crowds.last().pk + 1}"
        if crowds.filter(slug=self.instance.slug).exists() or crowds.filter(name=name).exists():
            raise forms.ValidationError("The season already has a crowd of that name.")
        return name

    def clean_min_quiz_score(self) -> int | None:
        score: int | None = self.cleaned_data["min_quiz_score"]
        if score and score > (questions := len(self.instance.season.quiz)):
            raise forms.ValidationError(f"Nobody can score more than {questions}.")
        return score
