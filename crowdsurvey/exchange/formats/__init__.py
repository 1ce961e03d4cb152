"""Fixture files. Each format's module turns its own layout into a `Schedule` of plain games."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from crowdsurvey.exchange import sources
from crowdsurvey.exchange.formats import (
    fixturedownload,
    football_data,
    native,
    nflverse,
    openfootball,
)
from crowdsurvey.exchange.formats.shape import Game, Schedule
from crowdsurvey.exchange.jobs import Job
from crowdsurvey.exchange.refusals import NoHeader
from crowdsurvey.exchange.tables import Layout, Table

__all__ = ["Game", "Schedule", "read_schedule"]

_READERS: dict[Layout, Callable[[Table, Job], Schedule]] = {
    native.LAYOUT: native.read,
    native.WITH_DATES: native.read,
    **{each.LAYOUT: each.read for each in (nflverse, football_data, fixturedownload)},
}


def read_schedule(job: Job) -> Schedule:
    """Recognise the file's format from its content, and read it."""
    with sources.unpacked(job.file) as content:
        # By name too, so that JSON with something before its first brace is refused as JSON.
        if sources.json_encoding(content) or job.file_name.casefold().endswith(".json"):
            return openfootball.read(content, job)
        job = replace(job, file=content)
        try:
            with job.table(*_READERS) as table:
                read = native.read if job.options.columns else _READERS[table.layout]
                return read(table, job)
        except NoHeader as unfit:
            content.seek(0)
            with suppress(NoHeader), job.table(native.ANY_HEADINGS) as table:
                return native.read(table, job, unfit)
            raise
