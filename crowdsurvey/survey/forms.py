from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from crowdsurvey.seasons.models import Outcome, Season
from crowdsurvey.survey.models import Confidence, Knowledge, Participant


def whole_number(lowest: int, highest: int, message: Any, step: int = 1) -> forms.IntegerField:
    codes = ["required", "invalid", "min_value", "max_value", "step_size"]
    return forms.IntegerField(
        min_value=lowest,
        max_value=highest,
        step_size=step,
        error_messages=dict.fromkeys(codes, message),
    )


def percentage() -> forms.IntegerField:
    return whole_number(0, 100, _("Give a whole number from 0 to 100 for what others will pick."))


class AboutForm(forms.Form):
    age_range = forms.ChoiceField(choices=Participant.AGE_RANGES, required=False)
    gender = forms.ChoiceField(choices=Participant.Gender, required=False)
    knowledge = whole_number(min(Knowledge), max(Knowledge), _("Choose how knowledgeable you are."))


class SignInForm(forms.Form):
    email = forms.EmailField(
        max_length=254,
        error_messages=dict.fromkeys(
            ["required", "invalid", "max_length"],
            _("Give your whole e-mail address, such as name@example.org."),
        ),
    )


class QuizForm(forms.Form):
    def __init__(self, season: Season, data: Any) -> None:
        super().__init__(data)
        self.right = {f"quiz{index}": each["right"] for index, each in enumerate(season.quiz)}
        for name, question in zip(self.right, season.quiz, strict=True):
            last = len(question["options"]) - 1
            self.fields[name] = whole_number(0, last, _("Answer every question."))

    @property
    def score(self) -> int:
        return sum(self.cleaned_data[name] == right for name, right in self.right.items())


class AnswerForm(forms.Form):
    confidence = whole_number(min(Confidence), max(Confidence), _("Choose how confident you are."))


class TwoWayAnswerForm(AnswerForm):
    pick = whole_number(Outcome.HOME, Outcome.AWAY, _("Choose who will win."), step=2)
    agreement = percentage()


class ThreeWayAnswerForm(AnswerForm):
    pick = whole_number(Outcome.HOME, Outcome.AWAY, _("Choose a team, or a draw."))
    expect_home = percentage()
    expect_draw = percentage()
    expect_away = percentage()

    def clean(self) -> None:
        shares = [value for name, value in self.cleaned_data.items() if name.startswith("expect")]
        if len(shares) == 3 and sum(shares) != 100:
            raise forms.ValidationError(_("The three shares must add up to 100."))


def answer_form(season: Season, data: Any) -> AnswerForm:
    return TwoWayAnswerForm(data) if season.outcome_count == 2 else ThreeWayAnswerForm(data)
