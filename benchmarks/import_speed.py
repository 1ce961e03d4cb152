"""`import_answers` on simulated answers, beside the bare driver writing the same rows.

    python -m benchmarks.import_speed [--answers N] [--postgres URL]

The command is timed from starting Python to the answers being published, and again to its end,
when it has recomputed the forecasts. The driver is given rows that are ready in memory, and
writes them to the emptied table in one transaction.
URL is a PostgreSQL server on which a scratch database may be made. Needs Linux.
"""

import argparse
import os
import random
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import psycopg

from crowdsurvey.seasons import nfl
from tests.installation import Installation, scratch_database

WEEKS = 17
COLUMNS = "ballot_id, fixture_id, pick, confidence, agreement"
LEVELS = ["extremely", "very", "moderately", "slightly", "not at all"]


def simulate(folder, answers):
    """As in the 2017 study, each participant answers one week."""
    rng = random.Random(0)
    weeks = [rng.sample(list(nfl.teams()), 32) for _ in range(WEEKS)]
    games = [list(zip(teams[::2], teams[1::2], strict=True)) for teams in weeks]
    with (folder / "fixtures.csv").open("w") as file:
        file.write("week,kickoff,home,away,home_score,away_score\n")
        for week, pairs in enumerate(games):
            day = date(2023, 9, 10) + timedelta(weeks=week)
            file.writelines(f"{week + 1},{day},{home},{away},20,17\n" for home, away in pairs)
    with (folder / "answers.csv").open("w") as file:
        file.write("participant,week,home,away,pick,confidence,agreement,knowledge\n")
        for person in range(answers // 16):
            week, level = rng.randrange(WEEKS), rng.choice(LEVELS)
            file.writelines(
                f"{person},{week + 1},{pair[0]},{pair[1]},{rng.choice(pair)},"
                f"{rng.randint(1, 5)},{rng.randint(0, 100)},{level}\n"
                for pair in games[week]
            )


def time_command(site, file):
    """Seconds and peak memory in MB: when the summary is printed, and when the command ends."""
    began = time.perf_counter()
    command = [*site.program, "import_answers", "simulated", file]
    process = subprocess.Popen(command, env=site.environment, stdout=subprocess.PIPE)
    if not process.stdout.readline():
        sys.exit("The import failed.")
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]
    imported = time.perf_counter() - began, int(peak) / 1000
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The forecasts failed.")
    return imported, (time.perf_counter() - began, usage.ru_maxrss / 1000)


def time_driver(site):
    """Seconds, and the number of rows."""
    url = site.environment.get("DATABASE_URL")
    connection = psycopg.connect(url) if url else sqlite3.connect(site.home / "crowdsurvey.sqlite3")
    with closing(connection):
        rows = connection.execute(f"SELECT {COLUMNS} FROM survey_answer ORDER BY id").fetchall()
        connection.execute(f"{'TRUNCATE' if url else 'DELETE FROM'} survey_answer")
        connection.commit()
        began = time.perf_counter()
        if url:
            with connection.cursor().copy(f"COPY survey_answer ({COLUMNS}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            connection.execute("PRAGMA foreign_keys=ON")
            connection.execute("PRAGMA synchronous=FULL")
            connection.executemany(
                f"INSERT INTO survey_answer ({COLUMNS}) VALUES (?,?,?,?,?)", rows
            )
        connection.commit()
        return time.perf_counter() - began, len(rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=2_700_000)
    parser.add_argument("--postgres", metavar="URL")
    options = parser.parse_args()
    for answers in (options.answers // 10, options.answers):
        with tempfile.TemporaryDirectory() as name, scratch_database(options.postgres) as variables:
            folder = Path(name)
            simulate(folder, answers)
            site = Installation(folder / "home", **variables)
            site.run("import_fixtures", "simulated", folder / "fixtures.csv")
            (seconds, memory), whole = time_command(site, folder / "answers.csv")
            line = f"{answers:>9,} simulated answers: {seconds:.1f} s, {memory:.0f} MB"
            line += " (with forecasts {:.1f} s, {:.0f} MB)".format(*whole)
            # Only last: a child's peak memory starts from its parent's, which these rows raise.
            if answers == options.answers:
                bare, rows = time_driver(site)
                line += f"; the driver writes {rows:,} in {bare:.1f} s; ratio {seconds / bare:.2f}"
            print(line, flush=True)


if __name__ == "__main__":
    main()
