"""Fixture files. Each format's module turns its own layout into a `Schedule` of plain games."""

from crowdsurvey.exchange.formats import native, nflverse
from crowdsurvey.exchange.formats.shape import Game, Schedule
from crowdsurvey.exchange.jobs import Job

__all__ = ["Game", "Schedule", "read_schedule"]

_READERS = {native.LAYOUT: native.read, nflverse.LAYOUT: nflverse.read}


def read_schedule(job: Job) -> Schedule:
    """Recognise the file's format from its content, and read it."""
    with job.table(*_READERS) as table:
        return _READERS[table.layout](table, job)
