"""Imports into one season take turns."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import Error, connection
from filelock import FileLock, Timeout

_IMPORTS = 1
"""The first half of a two-part advisory key, which cannot collide with `season_lock`'s."""


class Busy(Exception):
    """Another import into the season is under way."""


@contextmanager
def import_turn(slug: str, *, wait: bool) -> Iterator[None]:
    """A lock that outlasts transactions but not its process, so a killed import frees it."""
    key = zlib.crc32(slug.encode()) >> 1
    if connection.vendor != "postgresql":
        try:
            lock = FileLock(settings.HOME / f"import-{key}.lock").acquire(blocking=wait)
        except Timeout:
            raise Busy from None
        with lock:
            yield
        return
    with connection.cursor() as cursor:
        function = "pg_advisory_lock" if wait else "pg_try_advisory_lock"
        cursor.execute(f"SELECT {function}(%s, %s)", [_IMPORTS, key])
        if cursor.fetchone() == (False,):
            raise Busy
    try:
        yield
    finally:
        # A connection that has failed has lost its locks already.
        with suppress(Error), connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s, %s)", [_IMPORTS, key])
