"""Kills under load, and participants' waits during large jobs. Raises if a promise is broken."""

import time
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import mkdtemp

from benchmarks.figures import Figure, Missing
from tests.faults import kills, large_jobs, services
from tests.faults.study import new_study

LONGEST_OUTAGE = 5


def measure(setup):
    yield from _waits(setup)
    yield from _kills(setup, "SQLite", kills.EMBEDDED, setup.size(20))
    if services.ABSENT:
        raise Missing(services.ABSENT)
    yield from _kills(setup, "PostgreSQL", kills.PRODUCTION, setup.size(100))


def _home(setup):
    return Path(mkdtemp(dir=setup.scratch), "home")


def _waits(setup):
    with new_study(_home(setup), production=False, weeks=1) as study:
        sizes = 16 * setup.size(2_700_000 // 16), setup.size(500_000)
        answers, posts, season = large_jobs.prepare(study, *sizes, weeks=17)
        study.serve()
        with study.crowd(at_once=5, pause=0.1) as crowd:
            crowd.is_served()
            beside = partial(large_jobs.import_beside, study, crowd)
            for name, job in {
                "no job": partial(time.sleep, setup.size(30)),
                f"import_answers of {answers.size:,}": partial(beside, answers),
                f"export of {answers.size:,}": partial(large_jobs.export_beside, study, crowd),
                f"import_season of {season.size:,}": partial(beside, season),
                f"import_posts of {posts.size:,}": partial(beside, posts),
            }.items():
                before, began = len(crowd.waits), time.time()
                job()
                crowd.is_served()
                waits = crowd.waits[before:]
                details = {"median": median(waits), "steps": len(waits), "job": time.time() - began}
                yield Figure(
                    f"Longest wait on SQLite during {name}", "s", max(waits), details=details
                )
        study.check_answers(crowd)
        assert not crowd.troubles, crowd.troubles[0]


def _kills(setup, database, victims, count):
    # In these pairs no restart of the worker or beat can hide a failure to reconnect.
    turns = list(islice(cycle(victims), count))
    rounds = [turns[at : at + 2] for at in range(0, count, 2)]
    home, production = _home(setup), database == "PostgreSQL"
    found = kills.survive(home, rounds, production=production, longest_outage=LONGEST_OUTAGE)
    work = f"{count} kills on {database}"
    details = {"refused after closing": found.refused, "tries that failed": found.retries}
    yield Figure(f"{work}: acknowledged, and stored once", "answers", found.saved, details=details)
    each = {
        victim: found.form_back[at :: len(victims)] for at, victim in enumerate(victims[:count])
    }
    details = {name: {"median": median(s), "longest": max(s)} for name, s in each.items()}
    yield Figure(f"{work}: longest until an answer", "s", max(found.form_back), details=details)
    details = {"median": median(found.caught_up)}
    yield Figure(f"{work}: longest until sealed", "s", max(found.caught_up), details=details)
