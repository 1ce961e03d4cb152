"""How the sweep's tasks are declared."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import Any

from celery import shared_task


def swept_task(function: Callable[[int], None]) -> Any:
    """A Celery task about one row, which a worker runs only once at a time for that row.

    The sweep asks again every few seconds until the work is done. Duplicates are harmless, but
    those of a long job would take every thread.
    """
    running: dict[int, int] = {}

    @wraps(function)
    def run(pk: int) -> None:
        if running.setdefault(pk, threading.get_ident()) == threading.get_ident():
            try:
                function(pk)
            finally:
                del running[pk]

    return shared_task(run)
