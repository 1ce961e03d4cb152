"""What chance alone could do to a score, or to the gap between two. Games count as independent."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from aggregation.arrays import Column, Floats, Integers
from aggregation.columns import check_lengths, numbers, refuse
from aggregation.errors import InputError

SIGNIFICANCE = 0.05
FEWEST_FOR_LOSSES = 30
"""Losses are skewed, so with fewer games that differ the t test claims too much."""
_Z = NormalDist().inv_cdf(1 - SIGNIFICANCE / 2)
_PARTS = 6  # A tie shares a game between two outcomes or three.


@dataclass(frozen=True)
class Difference:
    """The first forecaster's mean minus the second's, on the same games."""

    games: int
    differing: int
    """The games on which the two scored differently."""
    mean: float
    interval: tuple[float, float] | None
    """At 95%. None, as is `p_value`, where the games are too few to say."""
    p_value: float | None
    """How often equally good forecasters would be this far apart, either way."""

    @property
    def total(self) -> float:
        return round(self.mean * self.games, 9) if self.games else 0


def accuracy_interval(correct: float, games: int) -> tuple[float, float]:
    """Wilson's 95% interval. A tie varies less than a pick, so with ties it errs on the wide side.

    >>> [round(end, 3) for end in accuracy_interval(81, 263)]
    [0.255, 0.366]
    """
    if not 0 <= correct <= games:
        raise InputError(f"must be from 0 to the number of games, {games}", "correct")
    if not games:
        return 0.0, 1.0
    centre = correct + _Z**2 / 2
    reach = _Z * math.sqrt(correct * (games - correct) / games + _Z**2 / 4)
    low, high = (round(end / (games + _Z**2), 12) for end in (centre - reach, centre + reach))
    return max(0.0, low), high


def compare_accuracy(first: Column, second: Column) -> Difference:
    """Compare two columns of `Scores.credit`, game by game.

    The test is exact: it counts every way of swapping the two forecasters' scores within games.
    Without ties it is McNemar's. The interval is the normal one, after adding a game won by each.

    >>> gap = compare_accuracy([1, 1, 1, 1, 0.5], [0, 0, 0, 1, 0])
    >>> gap.total, gap.p_value
    (3.5, 0.125)
    """
    a, b = _pair(first, second)
    for name, credit in (("first", a), ("second", b)):
        known = np.isin((credit * _PARTS).round(6), [0, 2, 3, 6])
        refuse(name, credit, ~known, "must be 0, 1/3, 1/2 or 1")
    if not len(a):
        return Difference(0, 0, math.nan, None, None)
    parts = np.rint((a - b) * _PARTS).astype(np.int64)
    padded = np.append(parts / _PARTS, [-1, 1])
    centre, reach = float(padded.mean()), float(_Z * padded.std() / math.sqrt(len(padded)))
    interval = max(centre - reach, -1), min(centre + reach, 1)
    mean = int(parts.sum()) / _PARTS / len(a)
    return Difference(len(a), int(np.count_nonzero(parts)), mean, interval, _swap_test(parts))


def compare_losses(first: Column, second: Column) -> Difference:
    """Compare two columns of `Scores.squared_error` or `log_loss` by the paired t test.

    This is the one function of the library that needs SciPy.

    >>> compare_losses([0.1, 0.3] * 20, [0.2, 0.25] * 20).p_value < 0.05
    True
    """
    from scipy.special import stdtr, stdtrit

    a, b = _pair(first, second)
    gaps = (a - b).round(12)
    games, differing = len(gaps), int(np.count_nonzero(gaps))
    mean = float(gaps.mean()) if games else math.nan
    if differing < FEWEST_FOR_LOSSES:
        return Difference(games, differing, mean, None, None)
    error = float(gaps.std(ddof=1)) / math.sqrt(games)
    reach = float(stdtrit(games - 1, 1 - SIGNIFICANCE / 2)) * error
    p_value = float(2 * stdtr(games - 1, -abs(mean) / error)) if error else 0.0
    return Difference(games, differing, mean, (mean - reach, mean + reach), p_value)


def games_needed(edge: float, disagreement: float, power: float = 0.8) -> int | None:
    """How many games `compare_accuracy` needs to find a true `edge` in accuracy, at `power`.

    `disagreement` is the mean squared difference in credit: without ties, the share of games that
    only one of the two gets right. None means that they disagree on fewer games than the edge.

    >>> games_needed(0.05, 0.2)
    666
    """
    for name, value in (("edge", edge), ("power", power)):
        if not 0 < value < 1:
            raise InputError("must be between 0 and 1", name)
    if not 0 <= disagreement <= 1:
        raise InputError("must be from 0 to 1", "disagreement")
    if edge > disagreement:
        return None
    spread = _Z * math.sqrt(disagreement)
    spread += NormalDist().inv_cdf(power) * math.sqrt(disagreement - edge**2)
    # The second term is the correction for continuity, which an exact test calls for.
    return math.ceil((spread / edge) ** 2 + 2 / edge)


def _pair(first: Column, second: Column) -> tuple[Floats, Floats]:
    a, b = numbers("first", first).astype(np.float64), numbers("second", second).astype(np.float64)
    check_lengths(first=a, second=b)
    for name, values in (("first", a), ("second", b)):
        refuse(name, values, ~np.isfinite(values), "must be a number; keep only shared games")
    return a, b


def _swap_test(parts: Integers) -> float:
    """With each game's sign a coin toss, the chance of a sum at least this far from zero."""
    sizes, counts = np.unique(np.abs(parts), return_counts=True)
    most = int(sizes @ counts)
    length = 2 << most.bit_length()
    # The distribution of what the first wins is a convolution, so a product of transforms.
    turns = np.exp(-2j * np.pi * np.outer(np.arange(length // 2 + 1), sizes) / length)
    chance = np.fft.irfft((((1 + turns) / 2) ** counts).prod(axis=1))[: most + 1]
    as_far = np.abs(2 * np.arange(most + 1) - most) >= abs(parts.sum())
    return float(np.clip(chance[as_far].sum().round(12), 0, 1))
