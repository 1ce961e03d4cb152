"""Django's SQLite backend, with writers that wait in a queue.

SQLite's own writers sleep and try again, for longer each time. Under load that leaves the database
idle while people wait, and lets a busy import starve them. A file lock wakes the next at once.
"""

import fcntl
import time
from typing import IO, Any

from django.db.backends.sqlite3 import base

LONG_TURN = 0.02
"""Seconds. Whoever wrote for longer steps aside for a tenth of this."""


class _Queue:
    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self._began: float | None = None

    def join(self) -> None:
        fcntl.flock(self.file, fcntl.LOCK_EX)
        self._began = time.monotonic()

    def leave(self) -> None:
        if self._began is not None:
            fcntl.flock(self.file, fcntl.LOCK_UN)
            # The lock is not handed over, so a busy job would take it again before others woke.
            if time.monotonic() - self._began > LONG_TURN:
                time.sleep(LONG_TURN / 10)
            self._began = None


class _Cursor(base.SQLiteCursorWrapper):
    queue: _Queue

    def execute(self, query: str, params: Any = None) -> Any:
        """A write outside a transaction waits its turn too."""
        if self.connection.in_transaction or not query.startswith(("INSERT", "UPDATE", "DELETE")):
            return super().execute(query, params)
        self.queue.join()
        try:
            return super().execute(query, params)
        finally:
            self.queue.leave()


class DatabaseWrapper(base.DatabaseWrapper):
    _queue: _Queue

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        self._queue = _Queue(open(f"{self.settings_dict['NAME']}.queue", "ab"))  # noqa: PTH123, SIM115
        connection = super().get_new_connection(conn_params)
        # SQLite rounds a float when it spells it.
        connection.create_function("float_repr", 1, repr, deterministic=True)
        return connection

    def create_cursor(self, name: str | None = None) -> _Cursor:
        cursor: _Cursor = self.connection.cursor(factory=_Cursor)
        cursor.queue = self._queue
        return cursor

    def _start_transaction_under_autocommit(self) -> None:
        self._queue.join()
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._queue.leave()
            raise

    def _set_autocommit(self, autocommit: bool) -> None:
        # Django turns autocommit back on after every transaction, however it ended.
        super()._set_autocommit(autocommit)  # type: ignore[misc]
        self._queue.leave()

    def _close(self) -> None:
        with self._queue.file:
            super()._close()  # type: ignore[misc]
