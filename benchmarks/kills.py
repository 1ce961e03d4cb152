"""Kills under load, and participants' waits during large jobs. Raises if a promise is broken."""

from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import mkdtemp

from benchmarks.figures import Figure, Missing
from tests.faults import kills, services

LONGEST_OUTAGE = 5


def measure(setup):
    yield from _kills(setup, "SQLite", kills.EMBEDDED, setup.size(25))
    if services.ABSENT:
        raise Missing(services.ABSENT)
    yield from _kills(setup, "PostgreSQL", kills.PRODUCTION, setup.size(100))


def _kills(setup, database, victims, count):
    rounds = [[victim] for victim in islice(cycle(victims), count)]
    home, production = Path(mkdtemp(dir=setup.scratch), "home"), database == "PostgreSQL"
    found = kills.survive(home, rounds, production=production, longest_outage=LONGEST_OUTAGE)
    work = f"{count} kills on {database}"
    details = {"refused after closing": found.refused, "tries that failed": found.retries}
    yield Figure(f"{work}: acknowledged, and stored once", "answers", found.saved, details=details)
    for what, seconds in [("an answer is saved", found.form_back), ("sealed", found.caught_up)]:
        each = {victim: seconds[at :: len(victims)] for at, victim in enumerate(victims[:count])}
        details = {name: {"median": median(s), "longest": max(s)} for name, s in each.items()}
        yield Figure(f"{work}: longest until {what}", "s", max(seconds), details=details)
