from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.files import File

from crowdsurvey.exchange import sources
from crowdsurvey.exchange.dates import DAY_FIRST, MONTH_FIRST
from crowdsurvey.exchange.formats.headings import ASKED
from crowdsurvey.exchange.imports import kinds
from crowdsurvey.exchange.jobs import PERCENTAGES, PROPORTIONS
from crowdsurvey.exchange.mappings.qualtrics import without_personal_data
from crowdsurvey.exchange.models import Upload
from crowdsurvey.exchange.refusals import Refusal
from crowdsurvey.seasons.forms.seasons import time_zones
from crowdsurvey.seasons.models import Season


class UploadForm(forms.Form):
    kind = forms.ChoiceField(
        label="What is in the file?",
        choices=lambda: [(key, kind.label) for key, kind in kinds().items()],
        widget=forms.RadioSelect,
    )
    file = forms.FileField(
        max_length=255,
        help_text="CSV or Excel (xlsx), plain or packed.",
    )

    def clean_file(self) -> Any:
        return _storable(self.cleaned_data["file"])


class MappedUploadForm(forms.Form):
    prefix = "mapped"

    file = forms.FileField(
        label="File of answers",
        max_length=255,
        help_text="A Qualtrics export, or any table with a row for each answer. Qualtrics' IP"
        " addresses, names and locations are removed before the file is stored.",
    )
    participants_file = forms.FileField(
        label="File of participants (optional)",
        required=False,
        help_text="Only if their knowledge is in a file of its own.",
    )

    def __init__(self, season: Season, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if latest := season.mappings.order_by("pk").last():
            self.fields["mapping"] = forms.ModelChoiceField(
                season.mappings.all(), required=False, empty_label="Make a new one", initial=latest
            )

    def clean_file(self) -> Any:
        return _storable(self.cleaned_data["file"])

    def clean_participants_file(self) -> Any:
        file = self.cleaned_data["participants_file"]
        return file and _storable(file)


def _storable(file: Any) -> Any:
    """Whatever it is said to hold, since an export may be sent as the wrong kind."""
    try:
        sources.check_size(sources.size_of(file))
        if sources.json_encoding(file):
            return file
        with sources.unpacked(file) as content:
            kept = without_personal_data(content)
        file.seek(0)
        return file if kept is content else File(kept, file.name)
    except Refusal as refusal:
        raise ValidationError(str(refusal).splitlines()) from None


class QuestionForm(forms.Form):
    """Asks for the one option that the file has left open."""

    year = forms.IntegerField(
        label="The year in which the season starts", min_value=1920, max_value=2200
    )
    name = forms.CharField(label="Name of the source", max_length=100)
    date_order = forms.ChoiceField(
        label="How are the dates written?",
        choices=[
            (DAY_FIRST, "Day first: 03/04 is 3 April"),
            (MONTH_FIRST, "Month first: 03/04 is March 4"),
        ],
        widget=forms.RadioSelect,
    )
    time_zone = forms.ChoiceField(
        label="The time zone of the file's times",
        choices=lambda: [("", "Choose one"), *time_zones()],
    )
    week = forms.CharField(label="Week", max_length=50)
    division = forms.CharField(label="Division", max_length=10, help_text="Such as E0, or all.")
    shares = forms.ChoiceField(
        label="What are the numbers?",
        choices=[
            (PROPORTIONS, "Proportions: 0.62 is 62%"),
            (PERCENTAGES, "Percentages: 0.62 is 0.62%"),
        ],
        widget=forms.RadioSelect,
    )
    knowledge_codes = forms.CharField(
        label="What does each code mean?",
        max_length=500,
        help_text="Explain every code, as in: 5=extremely, 4=very, 1=not at all, 0=blank",
    )

    def __init__(self, option: str, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields = {option: self.fields[option]}


class ColumnsForm(forms.Form):
    """Asks which of a fixture file's columns is which."""

    NONE = {"week": "Not in the file: go by the dates", "time": "With the date, or not in the file"}
    NEEDED = ["date", "home", "away"]

    def __init__(self, upload: Upload, data: Any) -> None:
        offer = upload.summary
        told = upload.season.uploads.filter(state=Upload.State.DONE, options__has_key="columns")
        earlier: dict[str, str] = next((each.options["columns"] for each in told[:1]), {})
        same_headings = earlier and set(earlier.values()) <= {"", *dict(offer["examples"])}
        super().__init__(data, initial=earlier if same_headings else offer["guess"])
        columns = [
            (name, f"{name} ({', '.join(dict.fromkeys(texts))})" if texts else name)
            for name, texts in offer["examples"]
        ]
        for column, label in ASKED.items():
            needed = column in self.NEEDED
            none = "Choose one" if needed else self.NONE.get(column, "Not in the file")
            choices = [("", none), *columns]
            self.fields[column] = forms.ChoiceField(label=label, choices=choices, required=needed)

    def clean(self) -> dict[str, Any]:
        chosen = dict(self.cleaned_data)
        for column, name in chosen.items():
            first = next(other for other in chosen if chosen[other] == name)
            if name and first != column:
                self.add_error(column, f"That column is already the {ASKED[first].lower()}.")
        return {"columns": chosen}
