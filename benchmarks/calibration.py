"""The calibration model beside JAGS, on the five methods of the 2017 NFL season.

Each gives its seconds, then the five curves' probabilities and the `PARAMETERS`.
"""

import io
import shutil
import subprocess
import time
import timeit
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import aggregation
from benchmarks.figures import SHARED, Figure, Missing, Setup
from benchmarks.inside import inside
from tests.installation import Installation

METHODS = ["elo", "surprisingly_popular", "confidence_weighted", "majority", "media_majority"]
PARAMETERS = ["alpha", "beta", "mu", "sigma"]
BURN_IN, DRAWS = 1_000, 20_000


def load() -> dict[str, list[Any]]:
    """Import the season into an empty installation, and give each method's columns."""
    from django.core.management import call_command

    from crowdsurvey.analysis.calibration import Picks
    from crowdsurvey.analysis.forms import SelectionForm
    from crowdsurvey.seasons.models import Season

    run, data = partial(call_command, stdout=io.StringIO()), SHARED / "data"
    run("import_fixtures", "nfl", data / "formats/nflverse_games.csv", "--year=2017")
    run("import_ratings", "nfl", data / "nfl2017/elo_start.csv")
    run("import_answers", "nfl", data / "nfl2017/answers.csv")
    run("import_experts", "nfl", data / "nfl2017/media_picks.csv")
    run("leaderboard", "nfl")
    records = SelectionForm(Season.objects.get(), {}).selection().methods
    return {method: Picks.of(records[method]).columns for method in METHODS}


def ours(columns: list[Any]) -> tuple[float, list[float]]:
    model = aggregation.calibrate if len(columns) == 2 else aggregation.calibrate_majority
    fit = model(*columns)
    seconds = np.median(timeit.repeat(lambda: model(*columns), number=1, repeat=5))
    return float(seconds), [*fit.models, *(getattr(fit, name) for name in PARAMETERS)]


def jags(columns: list[Any], folder: Path) -> tuple[float, list[float]]:
    stated = len(columns) == 2
    names = ["confidence", "correct"] if stated else ["k", "size", "correct"]
    data = dict(zip(names, columns, strict=True)) | {"n": [len(columns[0])]}
    lines = [f"{name} <- c({', '.join(str(float(x)) for x in data[name])})" for name in data]
    (folder / "data.R").write_text("\n".join(lines) + "\n")
    (folder / "seed.R").write_text('.RNG.name <- "base::Mersenne-Twister"\n.RNG.seed <- 2017\n')
    model = SHARED.resolve() / "peers/jags" / ("continuous.jags" if stated else "majority.jags")
    watched = ["z", *PARAMETERS]
    script = [f'model in "{model}"', 'data in "data.R"', "compile", 'parameters in "seed.R"']
    script += ["initialize", f"update {BURN_IN}", *(f"monitor {name}" for name in watched)]
    (folder / "run.cmd").write_text("\n".join([*script, f"update {DRAWS}", "coda *", "exit\n"]))
    start = time.perf_counter()
    subprocess.run(["jags", "run.cmd"], cwd=folder, check=True, capture_output=True)
    seconds = time.perf_counter() - start
    order = [line.split()[0] for line in (folder / "CODAindex.txt").read_text().splitlines()]
    chain = np.loadtxt(folder / "CODAchain1.txt")[:, 1].reshape(len(order), -1)
    draws = dict(zip(order, chain, strict=True))
    models = np.bincount(draws["z"].astype(int) - 1, minlength=5) / DRAWS
    likeliest = draws["z"] == models.argmax() + 1
    return seconds, [*models, *(draws[name][likeliest].mean() for name in PARAMETERS)]


def measure(setup: Setup) -> Iterator[Figure]:
    if not (SHARED / "data").is_dir():
        raise Missing("reference data: set CROWDSURVEY_SHARED")
    with inside(Installation(setup.scratch / "calibration")) as call:
        data = call(load)
    mine = {method: ours(columns) for method, columns in data.items()}
    details: dict[str, object] = {"ours": mine}
    theirs = None
    if shutil.which("jags"):
        sampled = {method: jags(columns, setup.scratch) for method, columns in data.items()}
        theirs = sum(seconds for seconds, _ in sampled.values())
        gaps = [np.subtract(mine[each][1], sampled[each][1])[:5] for each in data]
        details |= {"jags": sampled, "largest_gap_in_a_curve": np.abs(gaps).max()}
    seconds = sum(seconds for seconds, _ in mine.values())
    work = "Calibration of five methods, NFL 2017"
    yield Figure(work, "s", seconds, "JAGS", theirs, at_least=100, details=details)
