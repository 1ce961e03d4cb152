"""Doing the parts of an export at once. Most of the work needs little of the interpreter."""

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryFile
from typing import IO, Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections

T = TypeVar("T")
READERS = 2
READS_AHEAD = 6


def behind(work: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
    """As `map`, in a thread that must not use the database."""
    with ThreadPoolExecutor(1) as thread:
        yield from _in_order(thread, work, items, 2)


def read_ahead(read: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
    """As `map`, for several items at once, in threads that each have a connection."""
    if connection.in_atomic_block:  # No other connection sees what it has written.
        yield from map(read, items)
        return
    with _connected(READERS) as threads:
        yield from _in_order(threads, read, items, READS_AHEAD)


@contextmanager
def read_aside(sources: Mapping[str, Iterator[T]]) -> Iterator[Mapping[str, Iterator[T]]]:
    """The same sources, which a thread starts to read at once, into a scratch file each."""
    if connection.in_atomic_block:
        yield sources
        return

    def keep(items: Iterator[T], file: IO[bytes]) -> int:
        count = 0
        for item in items:
            pickle.dump(item, file)
            count += 1
        return count

    def replay(kept: Future[int], file: IO[bytes]) -> Iterator[T]:
        count = kept.result()
        file.seek(0)
        for _ in range(count):
            yield pickle.load(file)

    with ExitStack() as stack:
        files = {name: stack.enter_context(TemporaryFile()) for name in sources}
        thread = stack.enter_context(_connected(1))
        yield {
            name: replay(thread.submit(keep, sources[name], file), file)
            for name, file in files.items()
        }


@contextmanager
def _connected(count: int) -> Iterator[Executor]:
    """Threads whose connections close with them."""
    theirs = []

    def connect() -> None:
        own = connections[DEFAULT_DB_ALIAS]
        own.inc_thread_sharing()
        theirs.append(own)

    try:
        with ThreadPoolExecutor(count, initializer=connect) as threads:
            yield threads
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
