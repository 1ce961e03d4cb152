"""Spreading work over this machine's cores."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from crowdsurvey.exchange.refusals import Refusal

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

MOST_PROCESSES = 8
"""One process reads the file, and cannot keep more than these busy."""

_work: Callable[[Any], Any]


def spread(work: Callable[[Item], Outcome], items: Iterable[Item], cores: int) -> Iterator[Outcome]:
    """Each item's outcome, in order, with only a few in memory. `work` must make no queries."""
    items = iter(items)
    first = list(islice(items, 2))
    if cores == 1 or len(first) < 2:
        yield from map(work, chain(first, items))
        return
    processes = min(cores, MOST_PROCESSES)
    # A fork has Django and the grammar ready, which a new process would take a second to load.
    context = multiprocessing.get_context("fork")
    with _seldom_collecting(), ProcessPoolExecutor(processes, context, _begin, (work,)) as pool:
        under_way: deque[Future[Outcome]] = deque()
        try:
            for item in chain(first, items):
                under_way.append(pool.submit(_do, item))
                if len(under_way) > 2 * processes:
                    yield under_way.popleft().result()
            while under_way:
                yield under_way.popleft().result()
        except BrokenProcessPool:
            raise Refusal("A process was killed, perhaps for lack of memory.") from None


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """A batch is thousands of small objects, which would set off a search for cycles many times."""
    thresholds = gc.get_threshold()
    gc.set_threshold(1_000_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def _begin(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    gc.freeze()  # What it was born with is never garbage.
    threadpool_limits(1)  # Each core has a process already.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """An orphan would wait for ever, holding the season's turn to import."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do(item: Any) -> Any:
    return _work(item)
