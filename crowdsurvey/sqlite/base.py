"""Django's SQLite backend, with writers that wait in a queue.

SQLite's own writers sleep and try again, for longer each time. Under load that leaves the database
idle while people wait, and lets a busy import starve them. A file lock wakes the next at once.
"""

import fcntl
from typing import IO, Any

from django.db.backends.sqlite3 import base


class DatabaseWrapper(base.DatabaseWrapper):
    _queue: IO[bytes]

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        self._queue = open(f"{self.settings_dict['NAME']}.queue", "ab")  # noqa: PTH123, SIM115
        return super().get_new_connection(conn_params)

    def _start_transaction_under_autocommit(self) -> None:
        fcntl.flock(self._queue, fcntl.LOCK_EX)
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            fcntl.flock(self._queue, fcntl.LOCK_UN)
            raise

    def _set_autocommit(self, autocommit: bool) -> None:
        # Django turns autocommit back on after every transaction, however it ended.
        super()._set_autocommit(autocommit)  # type: ignore[misc]
        fcntl.flock(self._queue, fcntl.LOCK_UN)

    def _close(self) -> None:
        with self._queue:
            super()._close()  # type: ignore[misc]
