"""A limit a minute that holds across processes, without a write for every request.

A process draws requests from the count in the database a batch at a time, and hands them out from
memory. So the limit is never passed, but may be met early by what other processes still hold.
"""

import time
from dataclasses import dataclass, field
from datetime import timedelta
from functools import lru_cache
from threading import Lock

from rest_framework.exceptions import Throttled

from crowdsurvey.accounts import throttle


@dataclass(frozen=True)
class Rate:
    what: str
    a_minute: int
    batch: int = 1


REQUESTS = Rate("requests", 1200, batch=20)
HEAVY = Rate("calibrations or new exports", 10)


@dataclass
class _Allowance:
    subject: str
    rate: Rate
    left: int = 0
    spent: bool = False
    lock: Lock = field(default_factory=Lock)

    def take(self) -> bool:
        with self.lock:
            if not self.left and not self.spent:
                batches = self.rate.a_minute // self.rate.batch
                self.spent = not throttle.allow(self.subject, batches, timedelta(minutes=1))
                self.left = self.rate.batch
            if self.spent:
                return False
            self.left -= 1
            return True


_allowance = lru_cache(maxsize=4096)(_Allowance)


def count(caller: str, rate: Rate) -> None:
    """Count one request in this minute of the clock, or refuse it until the next."""
    minute, second = divmod(time.time(), 60)
    if not _allowance(f"api {rate.what} {caller} {minute}", rate).take():
        raise Throttled(60 - second, f"The limit is {rate.a_minute:,} {rate.what} a minute.")
