"""Django's PostgreSQL backend, which tests a kept connection at most once a second.

Testing it at every request adds a round trip to each answer just when the server is busiest.
"""

import time

from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    _trusted_until = 0.0

    def close_if_health_check_failed(self) -> None:
        if not self.health_check_done and time.monotonic() >= self._trusted_until:
            self._trusted_until = time.monotonic() + 1
            super().close_if_health_check_failed()
        # Never later in the request, which may by then be inside a transaction.
        self.health_check_done = True
