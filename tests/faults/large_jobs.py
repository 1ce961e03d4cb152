"""Large imports and exports of simulated data, run on SQLite beside a live season."""

import csv
import subprocess
import time
from dataclasses import dataclass

from benchmarks.seasons import SLUG, simulate
from tests.installation import eventually

EXPORT = "export", SLUG, "season.zip"


@dataclass(frozen=True)
class Import:
    arguments: tuple
    rows: str
    """SQL for the rows that it writes, hidden or not."""
    size: int

    def newest(self, study):
        return study.rows(f"SELECT id FROM {self.rows} ORDER BY id DESC LIMIT 1")

    def count(self, study):
        return study.rows(f"SELECT count(*) FROM {self.rows}")[0][0]


def prepare(study, answers, posts, weeks):
    """The imports of answers, of posts, and of the season that EXPORT writes."""
    folder = study.site.home.parent
    simulate(folder, answers, weeks)
    with (folder / "fixtures.csv").open() as file:
        games = [game for game in csv.DictReader(file) if game["week"] == "1"]
    with (folder / "posts.csv").open("w") as file:
        file.write("id,created_at,author,text\n")
        for number in range(posts):
            text = "{home} will beat {away}".format_map(games[number % len(games)])
            file.write(f"{number},2023-09-09T12:00:00Z,simulated_{number % 997},{text}\n")
    study.site.run("import_fixtures", SLUG, "fixtures.csv")
    imported = "survey_answer WHERE answered_at IS NULL"
    return (
        Import(("import_answers", SLUG, "answers.csv"), imported, answers),
        Import(("import_posts", SLUG, "posts.csv"), "posts_post", posts),
        Import(("import_season", "copy", "season.zip"), imported, answers),
    )


def kill_while_writing(study, job):
    before, process = job.newest(study), study.site.start(*job.arguments)
    eventually(lambda: job.newest(study) > before or process.poll() is not None, every=0.01)
    process.kill()
    assert process.wait() == -9, "it ended before it could be killed"


def import_beside(study, crowd, job):
    """Require answers to be saved between its first and last writes, and give its output."""
    first, seen = job.newest(study), []
    process = study.site.start(*job.arguments, stderr=subprocess.STDOUT)
    while process.poll() is None:
        seen.append((time.time(), job.newest(study), time.time()))
        time.sleep(0.01)
    printed, last = process.stdout.read(), job.newest(study)
    assert process.returncode == 0, printed
    midway = [(start, end) for start, newest, end in seen if first < newest < last]
    assert midway, f"{job.arguments[0]} wrote everything in one transaction"
    assert saved_between(crowd, midway[0][1], midway[-1][0]), f"{job.arguments[0]} blocked the form"
    return printed


def export_beside(study, crowd):
    """Run it, and require answers to be saved while its unfinished file exists."""
    folder, seen = study.site.home.parent, []
    process = study.site.start(*EXPORT, stderr=subprocess.STDOUT)
    while process.poll() is None:
        now = time.time()
        seen += [now for _ in folder.glob("tmp*/draft")]
        time.sleep(0.01)
    assert process.returncode == 0, process.stdout.read()
    assert saved_between(crowd, seen[0], seen[-1]), "export blocked the form"


def saved_between(crowd, start, end):
    return [r for r in crowd.replies if r.saved and start < r.sent_at and r.replied_at < end]
