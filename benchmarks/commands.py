"""Each other command at 2.7 million simulated answers, beside itself at 25,000, on SQLite.

They are timed once each, in this order, as whole processes from starting Python.
"""

import time

from benchmarks import seasons
from benchmarks.figures import Figure
from benchmarks.pages import SIZES
from benchmarks.seasons import SLUG

COMMANDS = [
    f"fixtures {SLUG}",
    f"leaderboard {SLUG}",
    f"leaderboard {SLUG} --week 3",
    f"calibration {SLUG}",
    f"evaluation {SLUG}",
    f"report {SLUG} report.html",
    f"import_fixtures {SLUG} FILES/fixtures.csv",
    f"import_experts {SLUG} FILES/experts.csv",
    f"export {SLUG} study.zip",
    "verify study.zip",
    "import_season copy study.zip",
    "backup backup.zip",
]


def times(setup, answers):
    files = str(seasons.files(setup, answers, panel=True))
    with seasons.imported(setup, answers, panel=True) as site:
        for command in COMMANDS:
            began = time.perf_counter()
            site.run(*(word.replace("FILES", files) for word in command.split()))
            yield time.perf_counter() - began


def measure(setup):
    small, large = times(setup, SIZES[0]), times(setup, setup.size(SIZES[1]))
    for command, few, many in zip(COMMANDS, small, large, strict=True):
        yield Figure(command, "s", many, "the small season", few)
