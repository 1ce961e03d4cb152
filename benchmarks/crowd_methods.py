"""The paper's three crowd methods together, beside crowd-kit's majority vote alone.

Both get the same pandas columns of simulated answers: 10,000 people on 272 games.
"""

import numpy as np
import pandas as pd

import aggregation
from benchmarks import crowdkit
from benchmarks.figures import Figure

GAMES = 272


def simulate(people):
    random = np.random.default_rng(2017)
    person, game = np.divmod(np.arange(people * GAMES), GAMES)
    return {
        "person": person,
        "game": game,
        "pick": (random.random(len(game)) < random.uniform(0.2, 0.8, GAMES)[game]).astype(int),
        "confidence": random.integers(1, 6, len(game)),
        "agreement": random.integers(0, 101, len(game)),
    }


def compare(setup, answers, labels):
    game, pick = crowdkit.labelled(answers, labels)
    confidence, agreement = pd.Series(answers["confidence"]), pd.Series(answers["agreement"])
    decimals = confidence.astype(float), agreement.astype(float)
    named = {"outcomes": [0, 1] if labels == "integer" else ["home", "away"]}

    def together(ratings=(confidence, agreement)):
        return aggregation.crowd_methods(game, pick, *ratings, **named)

    def apart():
        aggregation.surprisingly_popular(game, pick, agreement, **named)
        aggregation.majority(game, pick, **named)
        aggregation.confidence_weighted(game, pick, confidence, **named)

    # crowd-kit fails on categories, so it gets the same labels as text.
    theirs, picks = crowdkit.run(setup, "majority", answers, labels.replace("category", "text"))
    ours = together()["majority"].pick
    if picks and any(mine not in (None, other) for mine, other in zip(ours, picks, strict=True)):
        raise AssertionError("The two majority votes disagree.")
    ways = {"one call": together, "three calls": apart}
    if labels == "integer":
        ways["one call, ratings as floats"] = lambda: together(decimals)
    for way, work in ways.items():
        work_done = f"Three methods on {len(game):,} answers, {labels} labels, {way}"
        seconds = crowdkit.best_time(work)
        yield Figure(work_done, "s", seconds, "crowd-kit's majority vote", theirs, at_least=30)


def measure(setup):
    answers = simulate(setup.size(10_000))
    for labels in ("integer", "category", "text"):
        yield from compare(setup, answers, labels)
