"""The rules of a fixture and its result, for pages and imports alike."""

from django.core.exceptions import ValidationError
from django.utils import timezone

from crowdsurvey.seasons import audit
from crowdsurvey.seasons.models import Fixture, Season

HIGHEST_SCORE = 999


def check_fixture(fixture: Fixture) -> None:
    """Refuse a fixture that contradicts itself, naming the field at fault. Makes no query."""
    if fixture.home_id == fixture.away_id:
        raise ValidationError({"away": "A team cannot play itself."})
    for field in ("home_score", "away_score"):
        scored = getattr(fixture, field) is not None
        if fixture.status == Fixture.Status.FINAL and not scored:
            raise ValidationError({field: "A finished game needs both scores."})
        if fixture.status != Fixture.Status.FINAL and scored:
            raise ValidationError({field: f"A {fixture.status} game cannot have a score."})
    if fixture.status == Fixture.Status.FINAL and fixture.kickoff > timezone.now():
        raise ValidationError({"home_score": "This game has not kicked off, so it has no score."})
    if fixture.winner_id is not None:
        if fixture.winner_id not in (fixture.home_id, fixture.away_id):
            raise ValidationError({"winner": "The winner must be one of the two teams."})
        if fixture.home_score is None or fixture.home_score != fixture.away_score:
            raise ValidationError({"winner": "Name a winner only when the score is level."})


def log_result(season: Season, fixture: Fixture, before: str, actor: str) -> None:
    """Log the fixture's result if it differs from `before`, its earlier `Fixture.result`."""
    if fixture.result != before:
        audit.log(season, actor, f"{fixture.week}, {fixture}: {before} → {fixture.result}.")
