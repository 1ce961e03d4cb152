"""Time ten iterations of Dawid-Skene against crowd-kit's, on simulated answers.

    python benchmarks/dawid_skene_speed.py --peer-python PATH/TO/VENV/bin/python

crowd-kit runs this same file under its own interpreter, on the same saved answers.
"""

import argparse
from pathlib import Path

import numpy as np
from aggregation_speed import Columns, best_time, main, run_peer

ITERATIONS = 10
GAMES_A_WEEK = 16


def simulate(people: int, games: int) -> Columns:
    random = np.random.default_rng(2017)
    person, game = np.divmod(np.arange(people * games), games)
    truth, skill = random.integers(2, size=games), random.uniform(0.35, 0.75, people)
    right = random.random(len(game)) < skill[person]
    return {"person": person, "game": game, "pick": np.where(right, truth[game], 1 - truth[game])}


def time_peer(saved: Path, repeats: int) -> Columns:
    import pandas as pd
    from crowdkit.aggregation import DawidSkene

    answers = np.load(saved)
    frame = pd.DataFrame(
        {"worker": answers["person"], "task": answers["game"], "label": answers["pick"]}
    )
    model = DawidSkene(n_iter=ITERATIONS, tol=-np.inf)  # Or it would stop early.
    seconds = best_time(lambda: model.fit(frame), repeats)
    picks = model.labels_.sort_index().tolist()
    return {"seconds": seconds, "picks": picks, "iterations": len(model.loss_history_)}


def compare(options: argparse.Namespace) -> None:
    from aggregation import Schedule, dawid_skene

    answers = simulate(options.people, options.games)
    columns = answers["game"], answers["person"], answers["pick"]
    print(f"{len(answers['game']):,} simulated answers, best of {options.repeats} runs")
    seconds = best_time(lambda: dawid_skene(*columns, iterations=ITERATIONS), options.repeats)
    print(f"one fit of {ITERATIONS} iterations  {seconds:6.2f} s")

    games = np.arange(options.games)
    weekly = Schedule(games, games // GAMES_A_WEEK)
    walking = best_time(lambda: dawid_skene(*columns, schedule=weekly), options.repeats)
    print(f"a new fit for each week   {walking:6.2f} s")

    if peer := run_peer(options.peer_python, answers, options.repeats, script=__file__):
        if peer["iterations"] != ITERATIONS:
            raise SystemExit(f"crowd-kit stopped after {peer['iterations']} iterations.")
        if peer["picks"] != dawid_skene(*columns, iterations=ITERATIONS).pick.tolist():
            raise SystemExit("The two fits pick differently.")
        ratio = peer["seconds"] / seconds
        print(f"crowd-kit, one fit        {peer['seconds']:6.2f} s  ratio {ratio:.1f}, same picks")


if __name__ == "__main__":
    main(__doc__, compare, time_peer, repeats=3)
