"""Flags on ballots that were filled in carelessly. They exclude nobody by themselves."""

from dataclasses import dataclass

import numpy as np
from django.db.models import Q
from numpy.typing import NDArray

from crowdsurvey.forecasts.inputs import CrowdAnswers
from crowdsurvey.seasons.models import Week
from crowdsurvey.survey.models import Ballot

HASTY_SECONDS = 2.5
FEWEST_ANSWERS = 5


@dataclass(frozen=True)
class Flags:
    week: Week
    speeder: set[int]
    """Ballots with most answers given in under `HASTY_SECONDS`."""
    straight_liner: set[int]
    """Ballots with the same confidence and the same shares for every game."""


def find_flags(week: Week, answers: CrowdAnswers) -> Flags:
    ballots, first, row, count = np.unique(
        answers.ballot, return_index=True, return_inverse=True, return_counts=True
    )

    def tally(marked: NDArray[np.bool_]) -> NDArray[np.int64]:
        return np.bincount(row[marked], minlength=len(ballots))

    ratings = np.column_stack([answers.confidence, answers.shares])
    repeated = (ratings == ratings[first][row]).all(axis=1)
    enough = count >= FEWEST_ANSWERS
    return Flags(
        week,
        speeder=set(
            ballots[enough & (2 * tally(answers.seconds < HASTY_SECONDS) > count)].tolist()
        ),
        straight_liner=set(ballots[enough & (tally(repeated) == count)].tolist()),
    )


def store_flags(flags: Flags) -> None:
    ballots = Ballot.objects.filter(week=flags.week)
    for name, flagged in (("speeder", flags.speeder), ("straight_liner", flags.straight_liner)):
        before = set(ballots.filter(Q((name, True))).values_list("pk", flat=True))
        for value, changed in ((True, flagged - before), (False, before - flagged)):
            ids = sorted(changed)
            for start in range(0, len(ids), 10_000):  # SQLite limits a statement's values.
                ballots.filter(pk__in=ids[start : start + 10_000]).update(**{name: value})
