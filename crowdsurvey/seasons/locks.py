from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction


@contextmanager
def season_lock(season_id: int, *, shared: bool = False) -> Iterator[None]:
    """A transaction that holds the season's lock: shared to save an answer, exclusive to close.

    SQLite's immediate transactions already exclude each other. On PostgreSQL an advisory lock is
    used because, unlike a shared row lock, it queues fairly: a stream of answers cannot starve
    the closing.
    """
    with transaction.atomic():
        if connection.vendor == "postgresql":
            function = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
            with connection.cursor() as cursor:
                cursor.execute(f"SELECT {function}(%s)", [season_id])
        yield
