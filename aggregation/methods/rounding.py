"""Making sums of floats the same in any order."""

import numpy as np

from aggregation.arrays import Floats

_STEPS = 2.0**32


def on_grid(values: Floats) -> Floats:
    """The nearest multiples of 2⁻³², which add up exactly while their sum is under two million.

    So the order of the answers cannot break a tie, or set off a difference that iteration grows.
    """
    return np.rint(values * _STEPS) / _STEPS
