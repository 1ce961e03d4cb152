"""What a benchmark is given, and what it reports."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

SHARED = Path(os.environ.get("CROWDSURVEY_SHARED", Path(__file__).resolve().parents[2] / "shared"))


class Missing(Exception):
    """A peer, a server or reference data is absent. The message says how to get it."""


@dataclass(frozen=True)
class Setup:
    scratch: Path
    """An empty folder, which all benchmarks of a run share."""
    scale: float = 1.0
    postgres: str | None = None
    otree: Path | None = None
    crowdkit: Path | None = None

    def size(self, full: int) -> int:
        return max(1, round(full * self.scale))

    def databases(self) -> Iterator[tuple[str, str | None]]:
        """Each database's name, and the server to give to `scratch_database`."""
        yield "SQLite", None
        if not self.postgres:
            raise Missing("PostgreSQL: give --postgres a server that allows scratch databases")
        yield "PostgreSQL", self.postgres


@dataclass(frozen=True)
class Figure:
    """Our measurement and the one that it is held against, in one unit."""

    work: str
    unit: str
    ours: float
    against: str = ""
    theirs: float | None = None
    """None if the peer is missing, or if the figure stands alone."""
    at_least: float | None = None
    """The goal, as how many times ours should go into theirs."""
    at_most: float | None = None
    """The goal, as a multiple of theirs. With neither goal, the ratio is read this way too."""
    details: dict[str, object] = field(default_factory=dict)

    @property
    def ratio(self) -> float | None:
        if self.theirs is None:
            return None
        return self.theirs / self.ours if self.at_least else self.ours / self.theirs

    @property
    def met(self) -> bool | None:
        if self.ratio is None:
            return None
        if self.at_least:
            return self.ratio >= self.at_least
        return self.ratio <= self.at_most if self.at_most else None
