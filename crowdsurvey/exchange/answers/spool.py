"""Regrouping more rows than should be held in memory."""

from collections.abc import Iterator
from itertools import pairwise
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

Records = NDArray[Any]

RUN_ROWS = 50_000
GROUP_ROWS = 20_000


class Spool:
    """Takes records in any order, and gives them back in groups of whole participants.

    An external merge: runs are sorted by participant on their way to the scratch file, so that a
    group is one slice of each run.
    """

    def __init__(self, scratch: IO[bytes], dtype: np.dtype[Any]) -> None:
        self._scratch = scratch
        self._dtype = dtype
        self._pending: list[Records] = []
        self._run_starts = [0]
        self._counts = np.zeros(0, dtype=np.int64)

    def add(self, records: Records) -> None:
        self._pending.append(records)
        if sum(map(len, self._pending)) >= RUN_ROWS:
            self._flush()

    def groups(self) -> Iterator[tuple[float, Records]]:
        """Each group, with the share of all records that has then been given."""
        self._flush()
        totals = self._counts.cumsum()
        firsts = np.flatnonzero(np.diff((totals - self._counts) // GROUP_ROWS, prepend=-1))
        bounds = [*firsts, len(totals)]
        cuts = [
            start + np.searchsorted(self._read(start, stop)["participant"], bounds)
            for start, stop in pairwise(self._run_starts)
        ]
        for group, bound in enumerate(bounds[1:]):
            slices = [run[group : group + 2] for run in cuts if run[group] < run[group + 1]]
            records = np.concatenate([self._read(start, stop) for start, stop in slices])
            yield totals[bound - 1] / totals[-1], records

    def _flush(self) -> None:
        if not self._pending:
            return
        run = np.concatenate(self._pending)
        self._pending = []
        self._scratch.write(run.take(np.argsort(run["participant"], kind="stable")).tobytes())
        self._run_starts.append(self._run_starts[-1] + len(run))
        counts = np.bincount(run["participant"], minlength=len(self._counts))
        counts[: len(self._counts)] += self._counts
        self._counts = counts

    def _read(self, start: int, stop: int) -> Records:
        self._scratch.seek(start * self._dtype.itemsize)
        return np.frombuffer(self._scratch.read((stop - start) * self._dtype.itemsize), self._dtype)
