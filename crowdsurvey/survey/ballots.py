"""Consenting, starting a ballot, and finding where its owner has got to."""

import json
import random
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from django.db import connection
from django.utils import timezone

from crowdsurvey.seasons.locks import season_lock
from crowdsurvey.seasons.models import Fixture, Season, Week
from crowdsurvey.seasons.timetable import Timetable
from crowdsurvey.survey import admission
from crowdsurvey.survey.models import Ballot, Contact, Participant

# Every answer runs this, and building it through the ORM costs several times more than running it.
_PROGRESS = """
    SELECT ballot.id, ballot."order", ballot.games_began_at, answer.fixture_id, answer.answered_at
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
    last_step_at: datetime | None
    """When the latest game was put before them; None while the quiz is still to come."""

    def remaining(self, timetable: Timetable, now: datetime) -> list[Fixture]:
        """The games still to be asked, in this ballot's order."""
        unanswered = (timetable.fixtures.get(pk) for pk in self.order if pk not in self.answered)
        return [fixture for fixture in unanswered if fixture and fixture.is_open(now)]

    def owes_quiz(self, season: Season) -> bool:
        return bool(season.quiz) and self.last_step_at is None


def add_newcomer(season: Season, pseudonym: str) -> None:
    """Somebody who has just consented on an open link. Safe to repeat."""
    newcomer = Participant(season=season, pseudonym=pseudonym, consented_at=timezone.now())
    Participant.objects.bulk_create([newcomer], ignore_conflicts=True)


def record_consent(participant: Participant) -> None:
    participant.consented_at = participant.consented_at or timezone.now()
    participant.save(update_fields=["consented_at"])


def record_demographics(season: Season, participant: Participant, given: Mapping[str, str]) -> None:
    """Only before their first ballot, so that no crowd of a past week can change."""
    details = {name: given[name] for name in ("age_range", "gender")}
    if season.ask_demographics and any(details.values()):
        Participant.objects.filter(pk=participant.pk, ballots=None).update(**details)


def shuffled(fixtures: list[Fixture]) -> list[int]:
    return random.SystemRandom().sample([fixture.pk for fixture in fixtures], len(fixtures))


def start_ballot(timetable: Timetable, participant: Participant, week: Week, knowledge: int) -> str:
    """Start one, or return why they may not. Safe to repeat: the first rating and order stand."""
    season, now = timetable.season, timezone.now()
    order = shuffled(timetable.open_games(week, now))
    ballot = Ballot(participant=participant, week_id=week.pk, knowledge=knowledge, order=order)
    if season.quiz:
        scores = participant.ballots.exclude(quiz_score=None).values_list("quiz_score", flat=True)
        ballot.quiz_score = scores.first()
    if season.recruited and (contact := Contact.objects.filter(participant=participant).first()):
        ballot.study_id, ballot.session_id = contact.study_id, contact.session_id
    ballot.started_at = now
    ballot.games_began_at = None if season.quiz and ballot.quiz_score is None else now
    # Where places are limited, people take them one at a time.
    with season_lock(season.pk, shared=season.weekly_quota is None and not season.fresh_people):
        if not (refusal := admission.refusal(season, week, participant)):
            Ballot.objects.bulk_create([ballot], ignore_conflicts=True)
    return refusal


def record_quiz(progress: Progress, score: int) -> None:
    """The first attempt stands."""
    untaken = Ballot.objects.filter(pk=progress.ballot_id, games_began_at=None)
    untaken.update(quiz_score=score, games_began_at=timezone.now())


def find_progress(timetable: Timetable, pseudonym: str, week: Week) -> Progress | None:
    with connection.cursor() as cursor:
        cursor.execute(_PROGRESS, [pseudonym, week.pk])
        rows = cursor.fetchall()
    if not rows:
        return None
    ballot_id, order, began, *_ = rows[0]
    answers = {row[3]: row[4] for row in rows if row[3]}
    last = max(filter(None, answers.values()), default=began)
    # SQLite's instants come back without their zone, which is UTC.
    progress = Progress(
        ballot_id, json.loads(order), set(answers), last and last.replace(tzinfo=UTC)
    )
    unasked = [fixture for fixture in timetable.games[week.pk] if fixture.pk not in progress.order]
    if added := [fixture for fixture in unasked if fixture.is_open(timezone.now())]:
        progress.order += shuffled(added)
        Ballot.objects.filter(pk=ballot_id).update(order=progress.order, finished_at=None)
    return progress
