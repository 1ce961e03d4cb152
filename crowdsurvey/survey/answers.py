"""Saving one answer: one short transaction, which is also where the deadline is enforced."""

import enum
from collections.abc import Mapping

from django.db import connection
from django.utils import timezone

from crowdsurvey.seasons.locks import season_lock
from crowdsurvey.seasons.models import Season
from crowdsurvey.seasons.timetable import current_timetable
from crowdsurvey.survey.ballots import Progress
from crowdsurvey.survey.models import Answer, Ballot

FIELDS = ["pick", "confidence", "agreement", "expect_home", "expect_draw", "expect_away"]

_INSERT = f"""
    INSERT INTO survey_answer (ballot_id, fixture_id, answered_at, seconds, {", ".join(FIELDS)})
    VALUES (%s, %s, %s, %s{", %s" * len(FIELDS)})
    ON CONFLICT (ballot_id, fixture_id) DO
"""
_STATEMENTS: dict[str, str] = {
    Season.Protocol.PAPER: f"{_INSERT} NOTHING",
    Season.Protocol.RELAXED: f"{_INSERT} UPDATE SET "
    + ", ".join(f"{field} = excluded.{field}" for field in ["answered_at", *FIELDS]),
}


class Saving(enum.Enum):
    SAVED = enum.auto()
    """The answer is stored, by this call or an earlier one."""
    FIRST_STANDS = enum.auto()
    """A different answer was stored earlier, and cannot be changed."""
    CLOSED = enum.auto()


def save_answer(
    season: Season, progress: Progress, fixture_id: int, values: Mapping[str, float]
) -> Saving:
    """Store validated `values` for one of the ballot's games, and add it to `progress`."""
    with season_lock(season.pk, shared=True):
        # Both are read under the lock, so no answer can commit behind a closing.
        timetable, now = current_timetable(season.slug), timezone.now()
        fixture = timetable.fixtures.get(fixture_id)
        if fixture and fixture_id in progress.order and fixture.is_open(now):
            since = progress.last_step_at
            seconds = round((now - since).total_seconds(), 3) if since else None
            row = [progress.ballot_id, fixture_id, connection.ops.adapt_datetimefield_value(now)]
            with connection.cursor() as cursor:
                statement = _STATEMENTS[timetable.season.protocol]
                cursor.execute(statement, [*row, seconds, *map(values.get, FIELDS)])
                stored = cursor.rowcount
            progress.answered.add(fixture_id)
            progress.last_step_at = now
            if stored:
                if not progress.remaining(timetable, now):
                    unfinished = Ballot.objects.filter(pk=progress.ballot_id, finished_at=None)
                    unfinished.update(finished_at=now)
                return Saving.SAVED
    # A retry may arrive after closing although its first try was in time.
    earlier = Answer.objects.filter(ballot=progress.ballot_id, fixture=fixture_id).values(*values)
    if not earlier:
        return Saving.CLOSED
    return Saving.SAVED if earlier[0] == values else Saving.FIRST_STANDS
