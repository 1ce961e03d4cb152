"""Whether two methods get the same games right."""

import numpy as np

from aggregation.arrays import Integers
from aggregation.columns import check_lengths
from aggregation.scoring import Scores


def overlap(first: Scores, second: Scores) -> Integers:
    """Count the same games by [first right, wrong] and [second right, wrong]. A tie is wrong.

    >>> from aggregation import score
    >>> overlap(score([[1, 0], [1, 0]], [0, 0]), score([[1, 0], [0.5, 0.5]], [0, 0])).tolist()
    [[1, 1], [0, 0]]
    """
    check_lengths(first=first, second=second)
    return np.bincount(2 * (first.credit < 1) + (second.credit < 1), minlength=4).reshape(2, 2)
