from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from crowdsurvey.seasons.models import Outcome, Season
from crowdsurvey.survey.models import Confidence, Knowledge, Participant


def choice_of(values: list[Any], message: Any) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        choices=[(int(value), "") for value in values],
        coerce=int,
        error_messages={"required": message, "invalid_choice": message},
    )


def percentage() -> forms.IntegerField:
    message = _("Give a whole number from 0 to 100 for what others will pick.")
    messages = dict.fromkeys(["required", "invalid", "min_value", "max_value"], message)
    return forms.IntegerField(min_value=0, max_value=100, error_messages=messages)


class AboutForm(forms.Form):
    age_range = forms.ChoiceField(
        label=_("Age"),
        choices=[("", _("Not given")), *Participant.AGE_RANGES],
        required=False,
    )
    gender = forms.ChoiceField(
        label=_("Gender"),
        choices=[("", _("Not given")), *Participant.Gender.choices],
        required=False,
    )
    knowledge = choice_of(Knowledge.values, _("Choose how knowledgeable you are."))


class TwoWayAnswerForm(forms.Form):
    pick = choice_of([Outcome.HOME, Outcome.AWAY], _("Choose who will win."))
    confidence = choice_of(Confidence.values, _("Choose how confident you are."))
    agreement = percentage()


class ThreeWayAnswerForm(forms.Form):
    pick = choice_of(Outcome.values, _("Choose a team, or a draw."))
    confidence = TwoWayAnswerForm.base_fields["confidence"]
    expect_home = percentage()
    expect_draw = percentage()
    expect_away = percentage()

    def clean(self) -> None:
        shares = [value for name, value in self.cleaned_data.items() if name.startswith("expect")]
        if len(shares) == 3 and sum(shares) != 100:
            raise forms.ValidationError(_("The three shares must add up to 100."))


def answer_form(season: Season, data: Any) -> forms.Form:
    return TwoWayAnswerForm(data) if season.outcome_count == 2 else ThreeWayAnswerForm(data)
