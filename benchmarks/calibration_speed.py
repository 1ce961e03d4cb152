"""Time the calibration model against JAGS, on the five methods of the 2017 NFL season.

    python benchmarks/calibration_speed.py [--method elo ...]

The data and the JAGS models come from the folder CROWDSURVEY_SHARED, by default ../shared.
"""

import argparse
import io
import os
import shutil
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path
from typing import Any

import django
import numpy as np

import aggregation

SHARED = Path(os.environ.get("CROWDSURVEY_SHARED", Path(__file__).resolve().parents[2] / "shared"))
METHODS = ["elo", "surprisingly_popular", "confidence_weighted", "majority", "media_majority"]
PARAMETERS = ["alpha", "beta", "mu", "sigma"]
BURN_IN, DRAWS = 1_000, 20_000


def load(home: Path) -> dict[str, list[Any]]:
    """Import the season into an empty installation, and give each method's columns."""
    os.environ.pop("DATABASE_URL", None)
    os.environ.pop("REDIS_URL", None)
    os.environ.update(CROWDSURVEY_HOME=str(home), DJANGO_SETTINGS_MODULE="crowdsurvey.settings")
    django.setup()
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", action="append", choices=METHODS, help="default: all five")
    methods = parser.parse_args().method or METHODS
    if not (SHARED / "data").is_dir():
        sys.exit(f"No reference data in {SHARED}: set CROWDSURVEY_SHARED.")
    with tempfile.TemporaryDirectory() as scratch:
        data = load(Path(scratch) / "home")
        runners: dict[str, Any] = {"crowdsurvey": ours}
        if shutil.which("jags"):
            runners["JAGS"] = partial(jags, folder=Path(scratch))
        totals = dict.fromkeys(runners, 0.0)
        print(f"{'':34}seconds  five curves' probabilities, then {', '.join(PARAMETERS)}")
        for method in methods:
            for name, run in runners.items():
                seconds, values = run(data[method])
                totals[name] += seconds
                shown = " ".join(f"{value:.3f}" for value in values)
                print(f"{method:22}{name:12}{seconds:7.3f}  {shown}", flush=True)
    print(f"crowdsurvey: {totals['crowdsurvey']:.3f} s")
    if "JAGS" in totals:
        ratio = totals["JAGS"] / totals["crowdsurvey"]
        print(f"JAGS: {totals['JAGS']:.1f} s, {ratio:.0f} times as long")
    else:
        print("JAGS: missing. Install it to get the ratio.")


if __name__ == "__main__":
    main()
