"""How the sweep's tasks are declared."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import Any

from celery import shared_task


def swept_task(function: Callable[..., None]) -> Any:
    """A Celery task that a worker runs only once at a time for the same ids.

    The sweep asks again every few seconds until the work is done. Duplicates are harmless, but
    those of a long job would take every thread.
    """
    running: dict[tuple[int, ...], int] = {}

    @wraps(function)
    def run(*ids: int) -> None:
        if running.setdefault(ids, threading.get_ident()) == threading.get_ident():
            try:
                function(*ids)
            finally:
                del running[ids]

    return shared_task(run)
