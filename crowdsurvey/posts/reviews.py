"""A researcher's word on an extraction. Forecasts follow it, and no later import undoes it."""

from typing import Any

from django import forms

from crowdsurvey.posts.models import Prediction
from crowdsurvey.seasons import audit
from crowdsurvey.seasons.models import Outcome, Season
from crowdsurvey.seasons.schedule import changing


class CorrectionForm(forms.ModelForm):
    pick = forms.TypedChoiceField(
        label="It says that this will happen", coerce=int, widget=forms.RadioSelect
    )

    class Meta:
        model = Prediction
        fields = ["kind", "pick", "champion", "negated"]
        labels = {
            "champion": "It says that this team will win it",
            "negated": "It says the opposite",
        }
        help_texts = {"negated": "As in “they won't win”."}

    def __init__(self, season: Season, prediction: Prediction, data: Any) -> None:
        super().__init__(data, instance=prediction)
        fields: dict[str, Any] = self.fields
        if fixture := prediction.fixture:
            fields["pick"].choices = [(side, fixture.side(side)) for side in Outcome.values]
            del fields["champion"]
        else:
            fields["champion"].queryset, fields["champion"].required = season.teams.all(), True
            del fields["pick"]


def save_review(season: Season, prediction: Prediction, review: str, actor: str) -> None:
    prediction.review = review
    with changing(season):
        prediction.save()
        about = prediction.fixture or "the tournament"
        audit.log(
            season, actor, f"{review.capitalize()} prediction {prediction.pk}, about {about}."
        )
