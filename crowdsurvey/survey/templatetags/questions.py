"""A game's three questions, which are the same for everybody and so are drawn once."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from django import template
from django.template.loader import render_to_string
from django.utils.translation import get_language

from crowdsurvey.seasons.models import Fixture, Outcome
from crowdsurvey.survey.models import Confidence, share_fields

register = template.Library()


@register.simple_tag
def questions(fixture: Fixture, given: Mapping[str, Any] | None) -> str:
    if given:
        return _draw(fixture, given)
    return _blank(fixture, fixture.week.season.revision, get_language())


@lru_cache(maxsize=256)
def _blank(fixture: Fixture, revision: int, language: str) -> str:
    return _draw(fixture, {})


def _draw(fixture: Fixture, given: Mapping[str, Any]) -> str:
    season = fixture.week.season
    names = [fixture.side(outcome) for outcome in Outcome] if season.outcome_count == 3 else [""]
    context = {
        "fixture": fixture,
        "picks": [
            (outcome, fixture.side(outcome), str(outcome) == str(given.get("pick")))
            for outcome in season.outcomes
        ],
        "levels": [
            (level, label, str(level) == str(given.get("confidence")))
            for level, label in Confidence.choices
        ],
        "shares": [
            (field, name, given.get(field, ""))
            for field, name in zip(share_fields(season), names, strict=True)
        ],
        "ticks": range(0, 101, 10),
    }
    return render_to_string("survey/questions.html", context)
