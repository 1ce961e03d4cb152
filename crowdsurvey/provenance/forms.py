from typing import Any

from django import forms

from crowdsurvey.forecasts.methods import METHODS
from crowdsurvey.forecasts.models import Plan
from crowdsurvey.seasons.models import Season


class PlanForm(forms.ModelForm):
    method = forms.ChoiceField(label="Primary method", initial="surprisingly_popular")
    rival = forms.ChoiceField(label="Compared with", initial="majority")
    sure = forms.BooleanField(label="I understand that a frozen plan can never be changed")

    class Meta:
        model = Plan
        fields = ["method", "rival", "crowd", "notes"]
        widgets = {"notes": forms.Textarea(attrs={"rows": 4})}
        help_texts = {
            "crowd": "Its rule is the plan's exclusions. To leave out speeders or straight-liners,"
            " first add such a crowd under People. Excluding by hand departs from the plan.",
            "notes": "Optional: the hypothesis, the score that decides, the sample size.",
        }

    def __init__(self, season: Season, data: Any) -> None:
        super().__init__(data)
        fields: dict[str, Any] = self.fields
        on_any_crowd = {k: m for k, m in METHODS.items() if m.every_crowd}
        fields["method"].choices = [(key, method.name) for key, method in on_any_crowd.items()]
        fields["rival"].choices = [(key, method.name) for key, method in METHODS.items()]
        fields["crowd"].queryset, fields["crowd"].empty_label = season.crowds.all(), None

    def clean(self) -> None:
        if self.cleaned_data.get("method") == self.cleaned_data.get("rival", ""):
            self.add_error("rival", "Choose a different method.")
