"""Whole 16-game forms a second over HTTP, beside oTree in the same run.

    python -m benchmarks.form_speed [--otree VENV] [--postgres URL]

Both servers listen on loopback with their default settings. VENV holds otree and aiohttp, and the
oTree project comes from peers/ in CROWDSURVEY_SHARED. URL is a PostgreSQL server on which two
scratch databases may be made.
"""

import argparse
import asyncio
import os
import random
import re
import shutil
import socket
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import aiohttp

from crowdsurvey.seasons import nfl
from tests.installation import Installation, eventually, free_port, scratch_database

AT_ONCE = 50
HIDDEN = re.compile(r'type="hidden" name="([^"]+)" value="([^"]*)"')
SHARED = Path(os.environ.get("CROWDSURVEY_SHARED", Path(__file__).parents[2] / "shared"))


async def fill(url, waits):
    """One person, with a connection and cookies of their own."""
    async with aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True)) as http:
        async with http.get(url) as reply:
            page = await reply.text()
        steps = [{}, {"knowledge": random.randint(1, 5)}] + [
            {
                "pick": random.choice([0, 2]),
                "confidence": random.randint(1, 5),
                "agreement": random.randint(0, 100),
            }
            for _ in range(16)
        ]
        for values in steps:
            began = time.perf_counter()
            async with http.post(url, data=dict(HIDDEN.findall(page)) | values) as reply:
                reply.raise_for_status()
                page = await reply.text()
            waits.append(time.perf_counter() - began)
        assert "16 of 16 games are saved" in page


async def load(url, people):
    waits, slots = [], asyncio.Semaphore(AT_ONCE)

    async def person():
        async with slots:
            await fill(url, waits)

    began = time.perf_counter()
    await asyncio.gather(*(person() for _ in range(people)))
    cuts = statistics.quantiles(waits, n=100)
    return people / (time.perf_counter() - began), 1000 * cuts[49], 1000 * cuts[98]


def ours(folder, people, database):
    teams = list(nfl.teams())
    games = [f"1,2099-09-01T17:00Z,{teams[n]},{teams[n + 16]}\n" for n in range(16)]
    (folder / "games.csv").write_text("week,kickoff,home,away\n" + "".join(games))
    with Installation(folder / "home", **database) as site:
        site.run("import_fixtures", "bench", "games.csv")
        site.serve()
        asyncio.run(load(f"{site.url}/s/bench/", AT_ONCE))
        time.sleep(5)  # The worker and beat finish starting.
        return asyncio.run(load(f"{site.url}/s/bench/", people))


def otree(folder, venv, database):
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
            drive = [venv / "bin/python", "load.py", str(port), "150", str(AT_ONCE)]
            line = subprocess.check_output(drive, text=True, **options)
        finally:
            os.killpg(server.pid, 9)
    return tuple(map(float, re.search(r"([\d.]+) forms/s.*p50 (\d+).*p99 (\d+)", line).groups()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--otree", type=Path)
    parser.add_argument("--postgres")
    parser.add_argument("--people", type=int, default=500)
    options = parser.parse_args()
    line = "{}: {:.1f} forms/s, median wait {:.0f} ms, p99 {:.0f} ms"
    with tempfile.TemporaryDirectory() as folder:
        with scratch_database(options.postgres) as database:
            mine = ours(Path(folder), options.people, database)
        print(line.format("crowdsurvey", *mine))
        if not options.otree:
            print("oTree: missing")
            return
        with scratch_database(options.postgres) as database:
            theirs = otree(Path(folder), options.otree, database)
        print(line.format("oTree", *theirs))
        print(
            f"ratio {mine[0] / theirs[0]:.1f}; our p99 is {mine[2] / theirs[1]:.2f} of its median"
        )


if __name__ == "__main__":
    main()
