"""Flags on ballots that were filled in carelessly. They exclude nobody by themselves."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from django.db.models import Q
from numpy.typing import NDArray

from crowdsurvey.seasons.models import Week
from crowdsurvey.survey.models import Ballot

if TYPE_CHECKING:
    from crowdsurvey.forecasts.inputs import CrowdAnswers

HASTY_SECONDS = 2.5
FEWEST_ANSWERS = 5


@dataclass(frozen=True)
class Flags:
    week: Week
    speeder: set[int]
    """Ballots with most answers given in under `HASTY_SECONDS`."""
    straight_liner: set[int]
    """Ballots with the same confidence and the same shares for every game."""


def find_flags(week: Week, answers: "CrowdAnswers") -> Flags:
    """Judged on all the games that have closed."""
    flags = _flag(answers, np.zeros(len(answers.ballot), dtype=np.int64))
    return Flags(week, *(set(np.unique(answers.ballot[flag]).tolist()) for flag in flags))


def flags_at_closing(
    week: Week, answers: "CrowdAnswers"
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """For each answer, whether its ballot was a speeder and a straight-liner as that game closed.

    Answers to games that close later have no say, so they cannot change an earlier forecast.
    """
    closings = dict(week.fixtures.filter(closed=True).values_list("pk", "closes_at"))
    fixtures, row = np.unique(answers.fixture, return_inverse=True)
    times = [when.timestamp() if (when := closings.get(pk)) else 0 for pk in fixtures.tolist()]
    return _flag(answers, np.unique(times, return_inverse=True)[1][row])


def _flag(
    answers: "CrowdAnswers", turn: NDArray[np.int64]
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Judge each answer's ballot by its answers of the same `turn` or an earlier one."""
    ballots, row = np.unique(answers.ballot, return_inverse=True)
    turns = turn.max(initial=0) + 1
    cell = row * turns + turn

    def so_far(cells: NDArray[np.int64]) -> NDArray[np.int64]:
        counts = np.bincount(cells, minlength=len(ballots) * turns).reshape(-1, turns)
        return counts.cumsum(axis=1)[row, turn]

    order = np.argsort(cell)
    first = order[np.searchsorted(row[order], row)]
    ratings = np.column_stack([answers.confidence, answers.shares])
    repeated = (ratings == ratings[first]).all(axis=1)
    count = so_far(cell)
    enough = count >= FEWEST_ANSWERS
    return (
        enough & (2 * so_far(cell[answers.seconds < HASTY_SECONDS]) > count),
        enough & (so_far(cell[repeated]) == count),
    )


def store_flags(flags: Flags) -> None:
    ballots = Ballot.objects.filter(week=flags.week)
    for name, flagged in (("speeder", flags.speeder), ("straight_liner", flags.straight_liner)):
        before = set(ballots.filter(Q((name, True))).values_list("pk", flat=True))
        for value, changed in ((True, flagged - before), (False, before - flagged)):
            ids = sorted(changed)
            for start in range(0, len(ids), 10_000):  # SQLite limits a statement's values.
                ballots.filter(pk__in=ids[start : start + 10_000]).update(**{name: value})
