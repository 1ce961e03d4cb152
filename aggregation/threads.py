"""Sharing long columns among the processor's cores. NumPy and Arrow work outside the GIL."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from aggregation.arrays import BLOCK, blocks

T = TypeVar("T")
R = TypeVar("R")

_MOST_THREADS = 4
"""The work waits on memory, which more threads do not make faster."""


def _threads(rows: int) -> int:
    return max(1, min(rows // (2 * BLOCK), os.cpu_count() or 1, _MOST_THREADS))


def runs_of_blocks(rows: int) -> list[list[slice]]:
    """The blocks of a column in order, with a run of them for each thread."""
    every = list(blocks(rows))
    runs = _threads(rows)
    return [every[i * len(every) // runs : (i + 1) * len(every) // runs] for i in range(runs)]


def at_once(work: Callable[[T], R], items: Sequence[T], *, rows: int) -> list[R]:
    """The work on each item. If several fail, the earliest item's error is the one raised."""
    if _threads(rows) == 1:
        return list(map(work, items))
    with ThreadPoolExecutor(len(items) - 1) as pool:
        rest = pool.map(work, items[1:])
        return [work(items[0]), *rest]
