"""Saving one answer: one short transaction, which is also where the deadline is enforced."""

import enum
from collections.abc import Mapping

from django.db import connection
from django.utils import timezone

from crowdsurvey.seasons.locks import season_lock
from crowdsurvey.seasons.models import Season
from crowdsurvey.seasons.timetable import Timetable, current_timetable, recent_timetable
from crowdsurvey.survey.ballots import Progress
from crowdsurvey.survey.models import Answer, Ballot

FIELDS = ["pick", "confidence", "agreement", "expect_home", "expect_draw", "expect_away"]

_INSERT = f"""
    INSERT INTO survey_answer (ballot_id, fixture_id, answered_at, seconds, {", ".join(FIELDS)})
    SELECT %s, %s, %s, %s{", %s" * len(FIELDS)}
    FROM seasons_season WHERE id = %s AND revision = %s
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
        # The timetable in memory nearly always serves, which saves a query.
        for read in (recent_timetable, current_timetable):
            if _store(read(season.slug), progress, fixture_id, values):
                return Saving.SAVED
    # A retry may arrive after closing although its first try was in time.
    earlier = Answer.objects.filter(ballot=progress.ballot_id, fixture=fixture_id).values(*values)
    if not earlier:
        return Saving.CLOSED
    progress.answered.add(fixture_id)
    return Saving.SAVED if earlier[0] == values else Saving.FIRST_STANDS


def _store(
    timetable: Timetable, progress: Progress, fixture_id: int, values: Mapping[str, float]
) -> bool:
    """Stores nothing by a stale timetable.

    The clock and the revision are both read under the lock, so no answer commits behind a closing.
    """
    season, fixture, now = timetable.season, timetable.fixtures.get(fixture_id), timezone.now()
    if not (fixture and fixture_id in progress.order and fixture.is_open(now)):
        return False
    since = progress.last_step_at
    seconds = round((now - since).total_seconds(), 3) if since else None
    row = [progress.ballot_id, fixture_id, connection.ops.adapt_datetimefield_value(now), seconds]
    with connection.cursor() as cursor:
        given = [*row, *map(values.get, FIELDS), season.pk, season.revision]
        cursor.execute(_STATEMENTS[season.protocol], given)
        if not cursor.rowcount:
            return False
    progress.answered.add(fixture_id)
    progress.last_step_at = now
    if not progress.remaining(timetable, now):
        Ballot.objects.filter(pk=progress.ballot_id, finished_at=None).update(finished_at=now)
    return True
