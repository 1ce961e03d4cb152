"""Array types, and the block size that keeps long columns fast."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Column: TypeAlias = Iterable[Any]
"""A list, tuple, range, NumPy array, or pandas or polars Series."""
Table: TypeAlias = Iterable[Any]
"""A list of rows, a two-dimensional array, or a pandas or polars DataFrame."""

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Booleans: TypeAlias = NDArray[np.bool_]
Array: TypeAlias = NDArray[Any]

BLOCK = 1 << 17


def blocks(length: int) -> Iterator[slice]:
    """Slices small enough for several passes over one to run in the processor's cache."""
    return (slice(start, start + BLOCK) for start in range(0, length, BLOCK))


def as_unsigned(integers: Array) -> Array:
    """A view in which a negative number is huge, so that its maximum settles both bounds."""
    return integers.view(integers.dtype.str.replace("i", "u"))


def objects(values: Iterable[Any]) -> Array:
    """The values as they are: `np.array` would unpack tuples and turn 1 beside "a" into "1"."""
    return np.fromiter(values, dtype=object)


def fractions_of_total(amounts: Array) -> Floats:
    """Each row divided by its sum. Equal amounts give equal fractions, so ties survive."""
    fractions: Floats = amounts / amounts.sum(axis=1, keepdims=True)
    return fractions
