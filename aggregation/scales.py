"""The scales that people answer on, checked and turned into whole numbers.

Sums of whole numbers are exact in any order, and so ties are. Each reader takes a block of
answers and its offset in the column, and keeps NaN for a missing value.
"""

import numpy as np

from aggregation.arrays import Array, blocks
from aggregation.columns import refuse

# Holds four decimals and thirds exactly, yet is coarse enough to absorb float32's error.
STEPS_PER_PERCENT = 90_000
WHOLE = 100 * STEPS_PER_PERCENT
SHARE_ROUNDING = 1
"""How far a person's shares may sum from 100: people write a third as 33."""
_ROUNDING = SHARE_ROUNDING * STEPS_PER_PERCENT + 3  # Each share is itself rounded to a step.


def _check_range(name: str, values: Array, low: int, high: int, cause: str, offset: int) -> None:
    if np.fmin.reduce(values, axis=None) < low or np.fmax.reduce(values, axis=None) > high:
        refuse(name, values, (values < low) | (values > high), cause, offset)


def _steps(name: str, values: Array, offset: int) -> Array:
    _check_range(name, values, 0, 100, "must be a percentage from 0 to 100", offset)
    steps: Array = np.multiply(values, STEPS_PER_PERCENT, dtype=np.float64)
    return np.rint(steps, out=steps)


def read_confidence(values: Array, offset: int) -> Array:
    cause = "must be a whole number from 1 to 5"
    _check_range("confidence", values, 1, 5, cause, offset)
    if values.dtype.kind == "f":
        refuse("confidence", values, np.floor(values) < values, cause, offset)
    return values


def read_agreement(values: Array, offset: int) -> Array:
    return _steps("agreement", values, offset)


def read_expected(rows: Array, offset: int) -> Array:
    steps = _steps("expected", rows, offset)
    total = steps @ np.ones(steps.shape[1])
    if (incomplete := np.isnan(total)).any():
        partial = incomplete[:, None] & ~np.isnan(steps)
        refuse("expected", rows, partial, "must give every share or none", offset)
    off = np.abs(total - WHOLE) > _ROUNDING
    refuse("expected", rows, off, "must be percentages that sum to 100", offset)
    return steps


def refuse_proportions(agreement: Array) -> None:
    if any((agreement[block] > 1).any() for block in blocks(len(agreement))):
        return
    refuse(
        "agreement",
        agreement,
        (agreement > 0) & (agreement < 1),
        "no value exceeds 1, so these are probably proportions; multiply them by 100",
    )
