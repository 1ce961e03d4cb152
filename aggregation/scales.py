"""The scales that people answer on, checked and turned into whole numbers.

Sums of whole numbers are exact in any order, and so ties are. Each reader takes a block of
answers and its offset in the column, and gives the numbers, with 0 for a missing one, and the rows
that were missing.
"""

import numpy as np

from aggregation.arrays import Array, as_unsigned, blocks
from aggregation.columns import refuse

# Holds four decimals and thirds exactly, yet is coarse enough to absorb float32's error.
STEPS_PER_PERCENT = 90_000
WHOLE = 100 * STEPS_PER_PERCENT
SHARE_ROUNDING = 1
"""How far a person's shares may sum from 100: people write a third as 33."""
_ROUNDING = SHARE_ROUNDING * STEPS_PER_PERCENT + 3  # Each share is itself rounded to a step.


Reading = tuple[Array, Array]
_NO_ROWS = np.empty(0, dtype=np.intp)


def _within(name: str, values: Array, low: int, high: int, cause: str, offset: int) -> Reading:
    if low == 0 and values.dtype.kind in "iu":
        fits = as_unsigned(values).max() <= high
    else:
        fits = low <= values.min() and values.max() <= high  # NaN fails this too.
    if fits:
        return values, _NO_ROWS
    refuse(name, values, (values < low) | (values > high), cause, offset)
    missing = np.isnan(values).reshape(len(values), -1)
    empty = np.asarray(missing.all(axis=1))
    refuse(name, values, missing.any(axis=1) & ~empty, "must give every share or none", offset)
    return np.nan_to_num(values), np.flatnonzero(empty)


def steps_per_unit(percentages: Array) -> int:
    """What to multiply the sums of their readings by. Whole percents are summed as they are."""
    return 1 if percentages.dtype.kind == "f" else STEPS_PER_PERCENT


def _steps(name: str, values: Array, offset: int) -> Reading:
    values, missing = _within(name, values, 0, 100, "must be a percentage from 0 to 100", offset)
    if values.dtype.kind != "f":
        return values.astype(np.int64, copy=False), missing
    steps = np.multiply(values, STEPS_PER_PERCENT, dtype=np.float64)
    return np.rint(steps, out=steps), missing


def read_confidence(values: Array, offset: int) -> Reading:
    cause = "must be a whole number from 1 to 5"
    values, missing = _within("confidence", values, 1, 5, cause, offset)
    if values.dtype.kind == "f":
        refuse("confidence", values, np.floor(values) < values, cause, offset)
    return values.astype(np.int64, copy=False), missing


def read_agreement(values: Array, offset: int) -> Reading:
    return _steps("agreement", values, offset)


def read_expected(rows: Array, offset: int) -> Reading:
    steps, missing = _steps("expected", rows, offset)
    off = np.abs(steps @ np.full(steps.shape[1], float(steps_per_unit(rows))) - WHOLE) > _ROUNDING
    off[missing] = False
    refuse("expected", rows, off, "must be percentages that sum to 100", offset)
    return steps, missing


def refuse_proportions(agreement: Array) -> None:
    if any((agreement[block] > 1).any() for block in blocks(len(agreement))):
        return
    refuse(
        "agreement",
        agreement,
        (agreement > 0) & (agreement < 1),
        "no value exceeds 1, so these are probably proportions; multiply them by 100",
    )
