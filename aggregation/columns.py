"""Reading columns of numbers from lists, arrays and data frames."""

from collections.abc import Iterable, Mapping, Set, Sized
from typing import Any

import numpy as np

from aggregation.arrays import Array, Booleans, Column, Floats, Table, objects
from aggregation.errors import InputError, brief

OUTCOME_COUNTS = (2, 3)


def is_column(values: object) -> bool:
    return isinstance(values, Iterable) and not isinstance(values, str | bytes | Mapping | Set)


def is_missing(value: Any) -> bool:
    """Whether a value is None, NaN, NaT or pandas' NA."""
    try:
        return value is None or bool(value != value)
    except TypeError:  # NA refuses to be true or false.
        return True


def check_column(name: str, values: object) -> None:
    if not is_column(values) or len(getattr(values, "shape", (0,))) != 1:
        found = f"shape {values.shape}" if hasattr(values, "shape") else brief(values)
        raise InputError(f"must be one column of values, not {found}", name)


def as_array(name: str, values: Column) -> Array:
    check_column(name, values)
    if isinstance(values, np.ma.MaskedArray):
        return objects(values.tolist())
    return np.asarray(values) if hasattr(values, "__array__") else objects(values)


def check_lengths(**columns: Sized) -> None:
    (first, reference), *others = columns.items()
    for name, column in others:
        if len(column) != len(reference):
            raise InputError(f"has {len(column)} rows, but {first} has {len(reference)}", name)


def refuse(name: str, values: Array, bad: Booleans, cause: str, offset: int = 0) -> None:
    """Raise for the first value, or row, that `bad` marks."""
    if bad.any():
        position = int(np.nonzero(bad)[0][0])
        raise InputError(cause, name, offset + position, values[position])


def numbers(name: str, values: Column) -> Array:
    """A numeric array, with NaN for missing values. Numeric arrays are not copied."""
    array = as_array(name, values)
    if array.dtype.kind in "iuf":
        return array
    if array.dtype.kind in "mMc":
        raise InputError(f"must hold numbers, not {array.dtype}", name)
    try:
        return array.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        return np.array([_number(name, *item) for item in enumerate(array.tolist())])


def _number(name: str, position: int, value: Any) -> float:
    try:
        return np.nan if is_missing(value) else float(value)
    except (TypeError, ValueError, OverflowError):
        raise InputError("must be a number", name, position, value) from None


def table(name: str, values: Table) -> Floats:
    """A float array with a column for each of two or three outcomes."""
    array = np.asarray(values, dtype=None if hasattr(values, "__array__") else object)
    if array.shape == (0,):
        return np.empty((0, 2))
    if array.ndim != 2 or array.shape[1] not in OUTCOME_COUNTS:
        cause = f"every row must have 2 values or every row 3, but the shape is {array.shape}"
        raise InputError(cause, name)
    if array.dtype.kind not in "iuf":
        array = np.column_stack([numbers(name, column) for column in array.T])
    return array.astype(np.float64, copy=False)


def probabilities(values: Table) -> Floats:
    """Rows that each sum to 1, give or take rounding to whole percents."""
    name = "probability"
    rows = table(name, values)
    refuse(name, rows, ~((rows >= 0) & (rows <= 1)), "each must be a number from 0 to 1")
    refuse(name, rows, np.abs(rows.sum(axis=1) - 1) > 0.015, "must sum to 1")
    return rows
