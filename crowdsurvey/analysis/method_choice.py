"""The tick boxes with which a figure's reader chooses its methods."""

from collections.abc import Sequence

from django import forms
from django.core.validators import MaxLengthValidator

from crowdsurvey.analysis.figure import NothingToShow
from crowdsurvey.analysis.selection import Record, Selection, in_order
from crowdsurvey.forecasts.models import Forecaster
from crowdsurvey.forecasts.names import name_of
from crowdsurvey.forecasts.wording import counted


def method_fields(
    selection: Selection, preferred: Sequence[str] = (), most: int | None = None
) -> dict[str, forms.Field]:
    """Ticked at first: those preferred or, if fewer than two have forecasts, the headline ones."""
    # Every method of the season is on offer, so that a change of crowd or weeks keeps ticks valid.
    forecasters = selection.season.forecasters.exclude(kind=Forecaster.Kind.EXPERT)
    initial = [method for method in preferred if method in selection.methods]
    if len(initial) < 2:
        initial = selection.headline[:most]
    too_many = "This figure has room for %(limit_value)d methods. Untick some."
    field = forms.MultipleChoiceField(
        choices=list({each.method: name_of(each) for each in in_order(forecasters)}.items()),
        initial=initial,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        validators=[MaxLengthValidator(most, too_many)] if most else [],
        error_messages={"invalid_choice": "The season has no forecasts by “%(value)s”."},
    )
    return {"methods": field} if forecasters else {}


def chosen_methods(selection: Selection, least: int = 1) -> list[Record]:
    ticked = selection.options.get("methods", [])
    records = [record for method, record in selection.methods.items() if method in ticked]
    if len(records) < least:
        raise NothingToShow(
            f"This needs {counted(least, 'chosen method')} with forecasts of these games."
        )
    return records
