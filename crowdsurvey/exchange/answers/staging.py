"""Writing ballots out of sight in short transactions, and publishing them in one."""

import secrets
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Exists, OuterRef
from numpy.typing import NDArray

from crowdsurvey.exchange import bulk
from crowdsurvey.exchange.answers.reading import AnswerFile, starts
from crowdsurvey.exchange.answers.spool import Records
from crowdsurvey.seasons.models import Season
from crowdsurvey.survey.models import Answer, Ballot, Participant, new_pseudonym, new_salt

DISCARDED = 0
"""The `staged_by` of a ballot that a newer one has replaced."""


class Stage:
    """One import's hidden ballots. A stored ballot that changes is replaced by a whole new one."""

    def __init__(self, file: AnswerFile, participant_ids: NDArray[np.int64]) -> None:
        self._file = file
        self._season = file.index.season
        self._names = list(file.participants)
        self._participant_ids = participant_ids
        self._replaces = bool(participant_ids.any())
        self._token = 1 + secrets.randbits(62)
        self._ballots = Ballot.with_staged.filter(staged_by=self._token)
        self._weeks: set[int] = set()
        self._on_strays: list[tuple[Records, NDArray[np.int64]]] = []

    def write(self, answers: Records) -> None:
        """Stage whole ballots, given in ballot order."""
        if not len(answers):
            return
        # Answers are read a week at a time, which is quickest if a week's lie together on disk.
        answers = answers.take(np.argsort(answers["week"], kind="stable"))
        firsts = starts(answers, "participant", "week")
        heads = answers[firsts]
        self._weeks.update(heads["week"].tolist())
        with transaction.atomic():
            self._add_participants(np.unique(heads["participant"]))
            ballots = {
                "participant_id": self._participant_ids[heads["participant"]].tolist(),
                "week_id": heads["week"].tolist(),
                "knowledge": _column(heads["knowledge"], int),
            }
            ids = bulk.inserted(self._ballots, ballots, imported=True, staged_by=self._token)
        ballot_ids = np.array(ids)[firsts.cumsum() - 1]
        # A stray game has no fixture until the import is published.
        stray = self._fixture_ids(answers) == 0
        if stray.any():
            self._on_strays.append((answers[stray], ballot_ids[stray]))
        self._add_answers(answers[~stray], ballot_ids[~stray])

    def publish(self) -> None:
        """Inside `changing`."""
        self._file.index.settle()
        for answers, ballot_ids in self._on_strays:
            self._add_answers(answers, ballot_ids)
        if self._replaces:
            # Not filtered by token, which would tempt SQLite to scan the stage for each ballot.
            twins = Ballot.with_staged.filter(
                participant=OuterRef("participant"), week=OuterRef("week"), pk__gt=OuterRef("pk")
            )
            staged_people = self._ballots.values("participant")
            replaced = Ballot.objects.filter(Exists(twins), participant__in=staged_people)
            excluded = replaced.exclude(exclusion="")
            for person, week, reason in excluded.values_list("participant", "week", "exclusion"):
                # An admin's decision outlives a correction.
                successor = Ballot.with_staged.filter(participant=person, week=week)
                successor.update(exclusion=reason)
            replaced.update(staged_by=DISCARDED)
        self._ballots.update(staged_by=None)
        self._season.weeks.filter(pk__in=self._weeks).update(needs_aggregating=True)

    def _add_participants(self, positions: NDArray[np.int32]) -> None:
        new = positions[self._participant_ids[positions] == 0].tolist()
        columns = {
            "imported_id": [self._names[position] for position in new],
            "pseudonym": [new_pseudonym() for _ in new],
            "salt": [new_salt() for _ in new],
        }
        imported = self._season.participants.exclude(imported_id="")
        self._participant_ids[new] = bulk.inserted(imported, columns, season_id=self._season.pk)

    def _fixture_ids(self, answers: Records) -> NDArray[np.int64]:
        ids: NDArray[np.int64] = np.array([game.pk or 0 for game in self._file.games])
        return ids.take(answers["game"])

    def _add_answers(self, answers: Records, ballot_ids: NDArray[np.int64]) -> None:
        columns = {
            "ballot_id": ballot_ids.tolist(),
            "fixture_id": self._fixture_ids(answers).tolist(),
        }
        for name in self._file.values:
            columns[name] = _column(answers[name], float if name in self._file.shares else int)
        bulk.insert(Answer, columns)


def _column(values: Records, kind: type) -> list[Any]:
    blank = np.isnan(values)
    column: NDArray[Any] = np.where(blank, 0, values).astype(kind).astype(object)
    column[blank] = None
    return list(column.tolist())


def clear_leftovers(season: Season) -> None:
    """Delete replaced ballots, and whatever a killed import staged. Needs the `import_turn`."""
    hidden = Ballot.with_staged.filter(staged_by__isnull=False, week__season=season)
    bulk.delete_gradually(hidden)
    ballots = Ballot.with_staged.filter(participant=OuterRef("pk"))
    bulk.delete_gradually(
        Participant.objects.filter(~Exists(ballots), season=season, imported_id__gt="")
    )
