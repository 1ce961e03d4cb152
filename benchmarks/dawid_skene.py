"""Ten iterations of Dawid-Skene beside crowd-kit's: 10,000 simulated people on 272 games."""

import numpy as np

from aggregation import dawid_skene
from benchmarks import crowdkit
from benchmarks.crowd_methods import GAMES
from benchmarks.figures import Figure


def simulate(people):
    random = np.random.default_rng(2017)
    person, game = np.divmod(np.arange(people * GAMES), GAMES)
    truth, skill = random.integers(2, size=GAMES), random.uniform(0.35, 0.75, people)
    right = random.random(len(game)) < skill[person]
    return {"person": person, "game": game, "pick": np.where(right, truth[game], 1 - truth[game])}


def measure(setup):
    answers = simulate(setup.size(10_000))

    def fit():
        columns = answers["game"], answers["person"], answers["pick"]
        return dawid_skene(*columns, iterations=crowdkit.ITERATIONS)

    theirs, picks = crowdkit.run(setup, "dawid_skene", answers)
    if picks and picks != fit().pick.tolist():
        raise AssertionError("The two fits pick differently.")
    work = f"Dawid-Skene on {len(answers['game']):,} answers"
    yield Figure(work, "s", crowdkit.best_time(fit, 3), "crowd-kit", theirs, at_least=10)
