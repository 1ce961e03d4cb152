"""How well people know what the others will pick."""

import math

import numpy as np

from aggregation.arrays import Column, Floats, Integers
from aggregation.columns import check_lengths
from aggregation.labels import encode


def actual_agreement(question: Column, pick: Column) -> Floats:
    """For each answer, the percentage of the other answers to its question with the same pick.

    It is NaN for a question's only answer.

    >>> actual_agreement(["a", "a", "a", "b"], ["yes", "yes", "no", "no"]).tolist()
    [50.0, 50.0, 0.0, nan]
    """
    questions, picks = encode("question", question).complete(), encode("pick", pick).complete()
    check_lengths(question=questions, pick=picks)
    asked = questions.codes.astype(np.int64)
    pairs = asked * len(picks.labels) + picks.codes.astype(np.int64)
    _, pair, alike = np.unique(pairs, return_inverse=True, return_counts=True)
    others = np.bincount(asked)[asked] - 1
    shares: Floats = 100 * (alike[pair] - 1) / np.where(others > 0, others, np.nan)
    return shares


def moments(group: Integers, x: Floats, y: Floats, groups: int) -> Floats:
    """For each group from 0: the sums of 1, x, y, x², y² and xy.

    Rows can be added, so a correlation never needs all of its values at once.
    """
    terms = (np.ones(len(x)), x, y, x * x, y * y, x * y)
    return np.column_stack([np.bincount(group, term, groups) for term in terms]).astype(np.float64)


def correlation(sums: Floats) -> float:
    """Pearson's r from one row of `moments`, or NaN if x or y does not vary."""
    count, x, y, xx, yy, xy = sums.tolist()
    spread_x, spread_y = count * xx - x * x, count * yy - y * y
    # Rounding leaves a constant column with a trace of spread.
    if spread_x <= 1e-10 * count * xx or spread_y <= 1e-10 * count * yy:
        return math.nan
    return float(np.clip((count * xy - x * y) / math.sqrt(spread_x * spread_y), -1, 1))
