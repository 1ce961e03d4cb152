"""Whole 16-game forms over HTTP, 50 people at once, beside oTree on the same kind of database.

Both servers listen on loopback with their default settings, and share the machine with the load.
"""

import asyncio
import os
import re
import shutil
import socket
import statistics
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

from benchmarks import seasons
from benchmarks.figures import SHARED, Figure
from crowdsurvey.seasons import nfl
from tests.installation import Installation, eventually, free_port, scratch_database
from tests.participants import fill

AT_ONCE = 50


async def load(url, people):
    """Forms a second, and the median and 99th percentile of the wait in milliseconds."""
    waits, slots = [], asyncio.Semaphore(AT_ONCE)

    async def person():
        async with slots:
            waits.extend(await fill(url))

    began = time.perf_counter()
    await asyncio.gather(*(person() for _ in range(people)))
    cuts = statistics.quantiles(waits, n=100)
    return people / (time.perf_counter() - began), 1000 * cuts[49], 1000 * cuts[98]


@contextmanager
def open_week(setup, server=None):
    """An installation whose one week has 16 games to answer."""
    folder, teams = Path(mkdtemp(dir=setup.scratch)), list(nfl.teams())
    games = [f"1,2099-09-01T17:00Z,{teams[n]},{teams[n + 16]}\n" for n in range(16)]
    (folder / "games.csv").write_text("week,kickoff,home,away\n" + "".join(games))
    with scratch_database(server) as database, Installation(folder / "home", **database) as site:
        site.run("import_fixtures", seasons.SLUG, "games.csv")
        yield site


def ours(setup, server):
    with open_week(setup, server) as site:
        site.serve()
        url = f"{site.url}/s/{seasons.SLUG}/"
        asyncio.run(load(url, AT_ONCE))
        time.sleep(5)  # The worker and beat finish starting.
        return asyncio.run(load(url, setup.size(500)))


def otree(setup, database):
    folder, venv = Path(mkdtemp(dir=setup.scratch)), setup.otree
    project = shutil.copytree(SHARED / "peers/otree", folder / "otree")
    project.chmod(0o700)
    port = free_port()
    options = {"cwd": project, "env": os.environ | {"OTREE_PRODUCTION": "1"} | database}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run([venv / "bin/otree", "resetdb", "--noinput"], check=True, **options, **quiet)
    options["env"]["PATH"] = f"{venv / 'bin'}:{os.environ['PATH']}"
    serve = [venv / "bin/otree", "prodserver1of2", f"127.0.0.1:{port}"]
    with subprocess.Popen(serve, start_new_session=True, **options, **quiet) as server:
        try:
            eventually(lambda: socket.socket().connect_ex(("127.0.0.1", port)) == 0)
            drive = [venv / "bin/python", "load.py", str(port), str(setup.size(150)), str(AT_ONCE)]
            line = subprocess.check_output(drive, text=True, **options)
        finally:
            os.killpg(server.pid, 9)
    return tuple(map(float, re.search(r"([\d.]+) forms/s.*p50 (\d+).*p99 (\d+)", line).groups()))


def measure(setup):
    for name, server in setup.databases():
        rate, median, p99 = ours(setup, server)
        their_rate = their_median = None
        if setup.otree:
            with scratch_database(server) as database:
                their_rate, their_median, _ = otree(setup, database)
        each = their_rate and 1000 / their_rate
        rates = {"forms_a_second": rate, "otree_forms_a_second": their_rate, "median_ms": median}
        yield Figure(
            f"A form, {name}", "ms", 1000 / rate, "oTree", each, at_least=10, details=rates
        )
        yield Figure(f"p99 wait, {name}", "ms", p99, "oTree's median", their_median, at_most=0.2)
