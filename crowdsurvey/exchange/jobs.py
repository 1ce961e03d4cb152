"""What every import is given, and what it reports."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import IO, Any

from django.db import transaction

from crowdsurvey.exchange.tables import Layout, Table, open_table
from crowdsurvey.seasons import audit
from crowdsurvey.seasons.models import Season
from crowdsurvey.seasons.schedule import changing

PERCENTAGES = "percentages"
PROPORTIONS = "proportions"

Progress = Callable[[str, float], None]
"""Told the stage of the work, and how much of that stage is done, from 0 to 1."""


@dataclass(frozen=True)
class Options:
    """What a file cannot say for itself."""

    year: int | None = None
    league: str | None = None
    name: str | None = None
    date_order: str | None = None
    time_zone: str | None = None
    division: str | None = None
    columns: dict[str, str] | None = None
    """What a fixture file calls each of our columns. Empty for one that it does not have."""
    shares: str | None = None
    knowledge_codes: str | None = None
    mapping: dict[str, Any] | None = None
    """For another tool's answers, as JSON. Empty while it is still to be made."""
    mapping_name: str | None = None
    week: str | None = None


@dataclass
class Summary:
    subject: str
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    changes: list[str] = field(default_factory=list)
    """What differs afterwards, in words. Answers and picks are only counted."""
    notes: list[str] = field(default_factory=list)

    @property
    def counts(self) -> str:
        return f"{self.added:,} added, {self.changed:,} changed, {self.unchanged:,} unchanged"

    @property
    def alters(self) -> bool:
        return bool(self.added or self.changed or self.changes)

    def count(self, before: object, after: object) -> bool:
        """Count one thing, which is new if `before` is None, and say whether to save it."""
        if before is None:
            self.added += 1
        elif before != after:
            self.changed += 1
        else:
            self.unchanged += 1
        return before != after


@dataclass(frozen=True)
class Job:
    """One file on its way into one season. Only fixtures may go into a season not yet saved."""

    season: Season
    file: IO[bytes]
    file_name: str
    actor: str
    options: Options = Options()
    dry_run: bool = False
    progress: Progress = lambda stage, done: None
    participants_file: IO[bytes] | None = None
    cores: int = 1
    """How many processes the work may use on this machine."""
    upload_id: int | None = None
    """Set when a worker runs the job, which may then share it out as `errands`."""

    def table(self, *layouts: Layout) -> AbstractContextManager[Table]:
        return open_table(self.file, layouts, partial(self.progress, "Reading"))

    @contextmanager
    def publishing(self, summary: Summary) -> Iterator[None]:
        """The step in which the season changes. It is undone for a dry run, or if nothing did."""
        with transaction.atomic():
            with changing(self.season):
                yield
                what = f"{summary.subject} from {self.file_name}"
                audit.log(self.season, self.actor, f"Imported {what}: {summary.counts}.")
            transaction.set_rollback(self.dry_run or not summary.alters)
        self.season.refresh_from_db(fields=["revision"])
