"""The season's race: each leading method's accuracy so far, week by week."""

from dataclasses import dataclass

import numpy as np

from crowdsurvey.forecasts.leaderboard import Leaderboard, Standing

RUNNERS = [
    "surprisingly_popular",
    "majority",
    "confidence_weighted",
    "media_majority",
    "elo",
    "market",
]


@dataclass(frozen=True)
class Runner:
    standing: Standing
    accuracy: list[float | None]
    """After each of the leaderboard's weeks; None until its first scored game."""


def race(board: Leaderboard, crowd: str) -> list[Runner]:
    """The benchmarks, and the crowd methods on this crowd."""
    return [
        Runner(standing, [_accuracy_after(standing, week.position) for week in board.weeks])
        for standing in board.standings
        if standing.forecaster.method in RUNNERS and standing.key[1] in (crowd, None)
    ]


def _accuracy_after(standing: Standing, position: int) -> float | None:
    so_far = standing.weeks <= position
    return standing.scores[so_far].accuracy if np.any(so_far) else None
