"""Importing and exporting 2.7 million simulated answers, beside the bare driver on the same rows.

A command is timed from starting Python to its end, so an import includes its forecasts. The driver
writes rows that are ready in memory to the emptied table, in durable transactions. It reads just
the columns that an export reads from that table, and keeps none of the rows. Needs Linux.
"""

import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import psycopg

from benchmarks import seasons
from benchmarks.figures import Figure
from benchmarks.seasons import SLUG

ANSWERS = 2_700_000
WRITTEN = "ballot_id, fixture_id, pick, confidence, agreement"
READ = f"{WRITTEN}, seconds, answered_at"
CROWDS = {True: "a panel", False: "fresh people each week"}
ROWS_A_COMMIT = 100_000
"""One transaction for all would slow SQLite's driver down, and so flatter us."""
DRIVER = "the bare driver"
# A child's peak memory starts from its parent's, so a small parent stands in between.
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1000)
"""


def metered(site, *arguments):
    """Seconds by the clock, seconds of the command's own processor time, and its peak MB."""
    command = [sys.executable, "-c", METER, *site.program, *map(str, arguments)]
    began = time.perf_counter()
    printed = subprocess.check_output(command, env=site.environment)
    return time.perf_counter() - began, *map(float, printed.split())


def connect(site):
    if url := site.environment.get("DATABASE_URL"):
        return psycopg.connect(url)
    connection = sqlite3.connect(site.home / "crowdsurvey.sqlite3")
    connection.executescript("PRAGMA foreign_keys=ON; PRAGMA synchronous=FULL")
    return connection


def bare_read(connection):
    began = time.perf_counter()
    cursor = connection.execute(f"SELECT {READ} FROM survey_answer")
    while cursor.fetchmany(2000):
        pass
    return time.perf_counter() - began


def bare_write(connection):
    postgres = isinstance(connection, psycopg.Connection)
    rows = connection.execute(f"SELECT {WRITTEN} FROM survey_answer ORDER BY id").fetchall()
    connection.execute(f"{'TRUNCATE' if postgres else 'DELETE FROM'} survey_answer")
    connection.commit()
    began = time.perf_counter()
    table = f"survey_answer ({WRITTEN})"
    for start in range(0, len(rows), ROWS_A_COMMIT):
        some = rows[start : start + ROWS_A_COMMIT]
        if postgres:
            with connection.cursor().copy(f"COPY {table} FROM STDIN") as copy:
                for row in some:
                    copy.write_row(row)
        else:
            connection.executemany(f"INSERT INTO {table} VALUES (?,?,?,?,?)", some)
        connection.commit()
    return time.perf_counter() - began


def course(setup, answers, server, panel):
    """For each piece of work: what `metered` gives, and the driver's seconds if it has a goal."""
    with seasons.scheduled(setup, answers, server, panel=panel) as site:
        file = seasons.files(setup, answers, panel=panel) / "answers.csv"
        out = site.home.parent / "out"
        importing = metered(site, "import_answers", SLUG, file)
        # A running worker has sealed the answers before anybody exports them.
        sealing = metered(site, "export", SLUG, f"{out}.csv", "--table", "fixtures")
        yield "Sealing after an import", sealing, None
        with closing(connect(site)) as connection:
            for kind in ("csv", "parquet", "xlsx", "zip"):
                exporting = metered(site, "export", SLUG, f"{out}.{kind}")
                reading = min(bare_read(connection) for _ in range(2))
                connection.commit()
                yield f"export to {kind}", exporting, reading
            yield "import_answers", importing, bare_write(connection)
        with seasons.scheduled(setup, answers, server, panel=panel) as other:
            yield "import_season", metered(other, "import_season", "copy", f"{out}.zip"), None
        if not server:  # It always works on a SQLite file of its own.
            yield "verify", metered(site, "verify", f"{out}.zip"), None


def figures(setup, database, server, panel):
    answers = setup.size(ANSWERS)
    tenth = {work: used[-1] for work, used, _ in course(setup, answers // 10, server, panel)}
    for work, (seconds, processor, memory), bare in course(setup, answers, server, panel):
        name = f"{work}, {answers:,} answers of {CROWDS[panel]}, {database}"
        against = {"against": DRIVER, "theirs": bare, "at_most": 3} if bare else {}
        yield Figure(name, "s", seconds, **against, details={"processor seconds": processor})
        goal = 1.5 if bare else None
        yield Figure(f"{name}, memory", "MB", memory, "a tenth", tenth[work], at_most=goal)


def measure(setup):
    for database, server in setup.databases():
        for panel in CROWDS:
            yield from figures(setup, database, server, panel)
