"""Time three crowd methods together against crowd-kit's majority vote, on simulated answers.

    python benchmarks/aggregation_speed.py --peer-python PATH/TO/VENV/bin/python

crowd-kit runs this same file under its own interpreter, on the same saved answers.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

Columns = dict[str, Any]


def simulate(people: int, games: int) -> Columns:
    random = np.random.default_rng(2017)
    game = np.tile(np.arange(games), people)
    return {
        "person": np.repeat(np.arange(people), games),
        "game": game,
        "pick": (random.random(len(game)) < random.uniform(0.2, 0.8, games)[game]).astype(int),
        "confidence": random.integers(1, 6, len(game)).astype(float),
        "agreement": random.integers(0, 101, len(game)).astype(float),
    }


def labelled(answers: Columns, labels: str) -> Columns:
    if labels == "integer":
        return answers
    games = np.array([f"game {game:06}" for game in range(answers["game"].max() + 1)], object)
    sides = np.array(["home", "away"], object)
    return answers | {"game": games[answers["game"]], "pick": sides[answers["pick"]]}


def best_time(work: Callable[[], object], repeats: int) -> float:
    return min(timeit.repeat(work, number=1, repeat=repeats))


def time_ours(columns: Columns, outcomes: list[Any], repeats: int) -> tuple[float, list[Any]]:
    from aggregation import confidence_weighted, majority, surprisingly_popular

    game, pick = columns["game"], columns["pick"]

    def all_three() -> None:
        surprisingly_popular(game, pick, columns["agreement"], outcomes=outcomes)
        majority(game, pick, outcomes=outcomes)
        confidence_weighted(game, pick, columns["confidence"], outcomes=outcomes)

    return best_time(all_three, repeats), majority(game, pick, outcomes=outcomes).pick.tolist()


def time_peer(saved: Path, repeats: int) -> Columns:
    import pandas as pd
    from crowdkit.aggregation import MajorityVote

    def measure(labels: str) -> tuple[float, list[Any]]:
        answers = labelled(dict(np.load(saved)), labels)
        frame = pd.DataFrame(
            {"worker": answers["person"], "task": answers["game"], "label": answers["pick"]}
        )
        seconds = best_time(lambda: MajorityVote().fit_predict(frame), repeats)
        return seconds, MajorityVote().fit_predict(frame).sort_index().tolist()

    return {labels: measure(labels) for labels in ("integer", "string")}


def run_peer(
    python: str | None, answers: Columns, repeats: int, script: str = __file__
) -> Columns | None:
    if python is None or shutil.which(python) is None:
        print("crowd-kit: missing. Give --peer-python the Python of an environment that has it.")
        return None
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "answers.npz")
        np.savez(saved, **answers)
        command = [python, script, "--as-peer", str(saved), "--repeats", str(repeats)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        print(f"crowd-kit: missing or broken under {python}:\n{done.stderr[-500:]}")
        return None
    return dict(json.loads(done.stdout))


def compare(options: argparse.Namespace) -> None:
    import pandas as pd
    import polars as pl

    answers = simulate(options.people, options.games)
    print(f"{len(answers['game']):,} simulated answers, best of {options.repeats} runs")
    peer = run_peer(options.peer_python, answers, options.repeats)
    for labels, outcomes in (("integer", [0, 1]), ("string", ["home", "away"])):
        arrays = labelled(answers, labels)
        for library, series in (
            ("NumPy", np.asarray),
            ("pandas", pd.Series),
            ("polars", pl.Series),
        ):
            columns = {name: series(column) for name, column in arrays.items()}
            seconds, picks = time_ours(columns, list(outcomes), options.repeats)
            line = f"{labels:7} labels in {library:6}  three methods {seconds * 1000:6.1f} ms"
            if peer:
                peer_seconds, peer_picks = peer[labels]
                if any(a not in (None, b) for a, b in zip(picks, peer_picks, strict=True)):
                    raise SystemExit("The two majority votes disagree.")
                line += f"  MajorityVote {peer_seconds * 1000:6.0f} ms"
                line += f"  ratio {peer_seconds / seconds:.1f}"
            print(line)


def main(
    about: str,
    as_ours: Callable[[argparse.Namespace], None],
    as_peer: Callable[[Path, int], Columns],
    repeats: int,
) -> None:
    parser = argparse.ArgumentParser(description=about.splitlines()[0])
    parser.add_argument("--peer-python", help="the Python of an environment with crowd-kit")
    parser.add_argument("--people", type=int, default=10_000)
    parser.add_argument("--games", type=int, default=272)
    parser.add_argument("--repeats", type=int, default=repeats)
    parser.add_argument("--as-peer", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.as_peer:
        print(json.dumps(as_peer(arguments.as_peer, arguments.repeats)))
    else:
        as_ours(arguments)


if __name__ == "__main__":
    main(__doc__, compare, time_peer, repeats=5)
