"""Closing a week of 10,000 simulated ballots, beside the bare driver reading its answers.

The first step runs from the deadline until the paper's three methods are stored for both crowds.
It also stores the quality flags, the games' breakdowns, Elo, the market and the media majority.
Each time is the best of five, in a process that has closed a week before, as a worker has.
"""

import re
import time
from itertools import pairwise
from pathlib import Path

from benchmarks import seasons
from benchmarks.figures import Figure
from benchmarks.inside import inside

READ = "SELECT ballot_id, fixture_id, pick, confidence, agreement FROM survey_answer"


def close_again():
    """Seconds for the first step, the other methods, the seal and the driver; and peak MB."""
    from django.core.cache import cache
    from django.db import connection

    from crowdsurvey.forecasts import refresh
    from crowdsurvey.forecasts.inputs import Board
    from crowdsurvey.forecasts.models import Breakdown, PackedPicks
    from crowdsurvey.provenance import sealing
    from crowdsurvey.provenance.models import Bookmark, Seal
    from crowdsurvey.seasons.models import Season
    from crowdsurvey.seasons.schedule import close_due
    from crowdsurvey.survey.models import Ballot

    season = Season.objects.get()
    for made in (Breakdown, PackedPicks, Seal, Bookmark):
        made.objects.all().delete()
    season.forecasters.filter(kind="computed").delete()
    Ballot.objects.update(speeder=False, straight_liner=False)
    season.fixtures.update(closed=False)
    cache.clear()

    marks = [time.perf_counter()]
    close_due(season)
    board = Board(Season.objects.get())
    assert refresh.count(board)
    marks.append(time.perf_counter())
    refresh.fit(board)
    marks.append(time.perf_counter())
    assert sealing.seal(Season.objects.get())
    marks.append(time.perf_counter())
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    connection.connection.execute(READ).fetchall()
    marks.append(time.perf_counter())
    assert season.forecasters.filter(method="majority", forecasts__size__gt=0).count() == 2 * 16
    return [end - start for start, end in pairwise(marks)], int(peak) / 1000


def measure(setup):
    ballots = setup.size(10_000)
    for name, server in setup.databases():
        with seasons.imported(setup, 16 * ballots, server, weeks=1) as site, inside(site) as call:
            _, memory = call(close_again)
            runs = [call(close_again)[0] for _ in range(5)]
        first, others, seal, read = map(min, zip(*runs, strict=True))
        work, floor = f"Closing {ballots:,} ballots, {name}", ("the driver's read", read)
        yield Figure(f"{work}: the three crowd methods", "s", first, *floor, at_most=3)
        yield Figure(f"{work}: the other methods", "s", others, *floor)
        yield Figure(f"{work}: the seal", "s", seal, *floor)
        yield Figure(f"{work}: the process's peak memory", "MB", memory)
