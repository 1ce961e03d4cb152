"""The page that asks about one game: drawn once for everybody, then made one person's."""

from collections.abc import Mapping
from functools import lru_cache
from html import escape
from typing import Any

from django.template.loader import render_to_string
from django.utils.translation import gettext

from crowdsurvey.seasons.models import Fixture, Outcome
from crowdsurvey.survey.models import Confidence, share_fields

# No stored text holds a NUL, so these can stand in a shared page for what is one person's.
_TOKEN, _OWNER = "\0token", "\0owner"


def personalise(html: str, csrf_token: str, owner: str) -> str:
    return html.replace(_TOKEN, escape(csrf_token), 1).replace(_OWNER, owner, 1)


@lru_cache(maxsize=1024)
def blank(fixture: Fixture, answered: int, total: int, revision: int, language: str) -> str:
    """Drawing a game costs more than saving an answer, and it is the same for everybody."""
    return draw(fixture, answered, total, {})


def draw(
    fixture: Fixture, answered: int, total: int, given: Mapping[str, Any], **surroundings: Any
) -> str:
    season = fixture.week.season
    names = [fixture.side(outcome) for outcome in Outcome] if season.outcome_count == 3 else [""]
    heading = gettext("Game %(number)d of %(total)d") % {"number": answered + 1, "total": total}
    changing = answered == total
    context = {
        "season": season,
        **surroundings,
        "csrf_token": _TOKEN,
        "keep": f"answer:{_OWNER}:{fixture.pk}{':change' if changing else ''}",
        "fixture": fixture,
        "heading": gettext("Change your answer") if changing else heading,
        "changing": changing,
        "answered": answered,
        "total": total,
        "last": answered + 1 == total,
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
    return render_to_string("survey/game.html", context)
