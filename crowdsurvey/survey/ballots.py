"""Starting a ballot, and finding where its owner has got to."""

import json
import random
from dataclasses import dataclass
from datetime import datetime

from django.db import connection
from django.utils import timezone

from crowdsurvey.seasons.models import Fixture, Week
from crowdsurvey.seasons.timetable import Timetable
from crowdsurvey.survey.models import Ballot, Participant

# Every answer runs this, and building it through the ORM costs several times more than running it.
_PROGRESS = """
    SELECT ballot.id, ballot."order", answer.fixture_id
    FROM survey_participant participant
    JOIN survey_ballot ballot ON ballot.participant_id = participant.id
    LEFT JOIN survey_answer answer ON answer.ballot_id = ballot.id
    WHERE participant.pseudonym = %s AND ballot.week_id = %s AND ballot.staged_by IS NULL
"""


@dataclass
class Progress:
    ballot_id: int
    order: list[int]
    answered: set[int]

    def remaining(self, timetable: Timetable, now: datetime) -> list[Fixture]:
        """The games still to be asked, in this ballot's order."""
        unanswered = (timetable.fixtures.get(pk) for pk in self.order if pk not in self.answered)
        return [fixture for fixture in unanswered if fixture and fixture.is_open(now)]


def shuffled(fixtures: list[Fixture]) -> list[int]:
    return random.SystemRandom().sample([fixture.pk for fixture in fixtures], len(fixtures))


def start_ballot(
    timetable: Timetable, participant: Participant, week: Week, knowledge: int
) -> None:
    """Safe to repeat: the first rating and the first order stand."""
    now = timezone.now()
    ballot = Ballot(
        participant=participant,
        week_id=week.pk,
        knowledge=knowledge,
        order=shuffled(timetable.open_games(week, now)),
        started_at=now,
    )
    Ballot.objects.bulk_create([ballot], ignore_conflicts=True)


def find_progress(timetable: Timetable, pseudonym: str, week: Week) -> Progress | None:
    with connection.cursor() as cursor:
        cursor.execute(_PROGRESS, [pseudonym, week.pk])
        rows = cursor.fetchall()
    if not rows:
        return None
    ballot_id, order, _ = rows[0]
    progress = Progress(ballot_id, json.loads(order), {row[2] for row in rows if row[2]})
    games = timetable.open_games(week, timezone.now())
    if added := [fixture for fixture in games if fixture.pk not in progress.order]:
        progress.order += shuffled(added)
        Ballot.objects.filter(pk=ballot_id).update(order=progress.order, finished_at=None)
    return progress
