"""How pages show a prediction."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from django import template
from django.utils.html import format_html, format_html_join

from crowdsurvey.posts.models import Prediction

register = template.Library()


@register.filter
def highlighted(text: str, spans: Iterable[Sequence[int]]) -> str:
    """The text, escaped, with the matched words marked. Spans may overlap."""
    marked = {place for start, end in spans for place in range(start, min(end, len(text)))}
    runs = groupby(enumerate(text), key=lambda letter: letter[0] in marked)
    parts = [(inside, "".join(letter for _, letter in run)) for inside, run in runs]
    return format_html_join(
        "",
        "{}",
        ([format_html("<mark>{}</mark>", run) if inside else run] for inside, run in parts),
    )


@register.filter
def kind_name(kind: str) -> str:
    return kind.replace("_", " ").capitalize()


@register.filter
def predicted(prediction: Prediction) -> str:
    if prediction.fixture and prediction.pick is not None:
        return prediction.fixture.side(prediction.pick)
    return str(prediction.champion)
