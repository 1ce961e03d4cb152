"""As `map`, for work that needs little of the interpreter: it goes on while the caller does."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections

T = TypeVar("T")
READERS = 2
READS_AHEAD = 6


def behind(work: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
    """One item after another, in a thread that must not use the database."""
    with ThreadPoolExecutor(1) as thread:
        yield from _in_order(thread, work, items, 2)


def read_ahead(read: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
    """Several items at once, in threads that each have a connection for as long as this lasts."""
    if connection.in_atomic_block:  # No other connection sees what it has written.
        yield from map(read, items)
        return
    theirs = []

    def connect() -> None:
        own = connections[DEFAULT_DB_ALIAS]
        own.inc_thread_sharing()
        theirs.append(own)

    try:
        with ThreadPoolExecutor(READERS, initializer=connect) as threads:
            yield from _in_order(threads, read, items, READS_AHEAD)
    finally:
        for each in theirs:
            each.close()


def _in_order(
    threads: Executor, work: Callable[[Any], T], items: Iterable[Any], most: int
) -> Iterator[T]:
    """Unlike `Executor.map`, this holds only a few results at a time."""
    pending: deque[Future[T]] = deque()
    for item in items:
        pending.append(threads.submit(work, item))
        if len(pending) > most:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()
