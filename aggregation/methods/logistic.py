"""A logistic model over two or three outcomes, fitted again as each result arrives."""

import numpy as np

from aggregation.arrays import Array, Floats, Integers, fractions_of_total
from aggregation.methods.rounding import on_grid
from aggregation.methods.schedule import UNKNOWN, Timeline

_MOST_STEPS = 100
_SETTLED = 1e-8  # Newton's next step would be about the square of this.
_ROUNDING = 1e-9


def softmax(utility: Floats) -> Floats:
    return fractions_of_total(np.exp(utility - utility.max(axis=1, keepdims=True)))


def smoothed_logs(count: Array) -> Floats:
    """Log shares with one vote added to each outcome, so that a small crowd says less."""
    return np.log(fractions_of_total(count + 1))


def walk_forward(belief: Floats, features: Floats, timeline: Timeline, result: Integers) -> Floats:
    """Probabilities proportional to exp(belief + features · w), with w fitted on earlier results.

    `belief` is questions x outcomes, and `features` is questions x outcomes x weights. Each
    weight has a standard normal prior, so a feature's scale says how far it may move the belief.
    """
    probability = np.empty_like(belief)
    weights = np.zeros(features.shape[2])
    for past, coming in timeline.steps():
        scored = past[result[past] != UNKNOWN]
        weights = _fit(belief[scored], features[scored], result[scored], weights)
        shift = (features[coming] * on_grid(weights)).sum(axis=2)
        probability[coming] = softmax(belief[coming] + shift)
    return probability


def leanings(belief: Floats, spread: float) -> Floats:
    """Features that favour one outcome each, moving the log-odds of any two by about `spread`."""
    questions, outcomes = belief.shape
    return np.broadcast_to(np.eye(outcomes) * spread / np.sqrt(2), (questions, outcomes, outcomes))


def _fit(belief: Floats, features: Floats, result: Integers, weights: Floats) -> Floats:
    """The posterior mode, by Newton's method. It is unique, wherever the search starts."""
    happened = np.arange(len(result)), result

    def evaluate(weights: Floats) -> tuple[float, Floats]:
        utility = belief + features @ weights
        logs = utility - np.logaddexp.reduce(utility, axis=1, keepdims=True)
        return float(weights @ weights / 2 - logs[happened].sum()), np.exp(logs)

    loss, probability = evaluate(weights)
    for _ in range(_MOST_STEPS):
        centred = features - np.einsum("qk,qkw->qw", probability, features)[:, None]
        flat = centred.reshape(-1, len(weights))
        curvature = np.eye(len(weights)) + flat.T @ (flat * probability.reshape(-1, 1))
        step = np.linalg.solve(curvature, centred[happened].sum(axis=0) - weights)
        while (trial := evaluate(weights + step))[0] > loss + _ROUNDING:
            step /= 2
        weights, (loss, probability) = weights + step, trial
        if np.abs(step).max() < _SETTLED:
            break
    return weights
