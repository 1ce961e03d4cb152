"""The calibration model, on simulated games."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import logit

from aggregation import InputError, calibrate, calibrate_majority
from aggregation.calibration import PARAMETERS


def curve(theta, alpha, beta, delta):
    return alpha / (1 + (2 * alpha - 1) * np.exp(-beta * (logit(theta) - logit(delta + 0.5))))


def simulate(games, alpha=1, beta=1, delta=0, mu=0.72, sigma=0.12, size=None, seed=1):
    random = np.random.default_rng(seed)
    theta = stats.truncnorm(-mu / sigma, (1 - mu) / sigma, mu, sigma).rvs(games, random)
    correct = random.random(games) < curve(theta, alpha, beta, delta)
    if size is None:
        return random.normal(theta, 0.01).clip(0, 1), correct
    return random.binomial(size, theta), np.full(games, size), correct


def fit(columns):
    return (calibrate if len(columns) == 2 else calibrate_majority)(*columns)


def by_brute_force(columns, draws=20_000):
    """The five curves' probabilities, by averaging the likelihood over draws from the prior."""
    theta, correct = np.arange(0.0025, 1, 0.005), np.array(columns[-1], dtype=bool)
    given = [np.array(column)[:, None] for column in columns[:-1]]
    seen = (
        stats.norm.pdf(*given, theta, 0.01) if len(given) == 1 else stats.binom.pmf(*given, theta)
    )
    u = stats.qmc.Halton(5, seed=0).random(draws).T[:, :, None]
    mass = np.exp(-(((theta - 0.5 - u[0] / 2) / (u[1] / 2 + 1e-4)) ** 2) / 2)
    mass /= mass.sum(axis=1, keepdims=True)
    alpha, beta, delta = 0.5 + u[2] / 2, stats.gamma(2).ppf(u[3]), u[4] / 2
    shapes = [(0.5, 0, 0), (1, beta, 0), (1, beta, delta), (alpha, beta, 0), (alpha, beta, delta)]
    evidence = []
    for shape in shapes:
        right = curve(theta, *shape)
        games = np.where(correct, (mass * right) @ seen.T, (mass * (1 - right)) @ seen.T)
        evidence.append(games.prod(axis=1).mean())
    return np.array(evidence) / sum(evidence)


@pytest.mark.parametrize(
    "columns",
    [
        ([0.55, 0.6, 0.72, 0.9, 1], [0, 1, 1, 0, 1]),
        ([2, 7, 9, 30, 1], [3, 10, 9, 50, 1], [1, 0, 1, 0, 1]),
    ],
)
def test_five_games_give_what_brute_force_gives(columns):
    assert fit(columns).models == pytest.approx(by_brute_force(columns), abs=0.01)


@pytest.mark.parametrize("size", [None, 25, 10_000])
@pytest.mark.parametrize(
    ("shape", "truth"),
    [
        ("deterministic", {"alpha": 1, "beta": 1.5, "delta": 0}),
        ("shifted probabilistic", {"alpha": 0.85, "beta": 3, "delta": 0.15}),
    ],
)
def test_thousands_of_games_give_back_the_curve_that_made_them(shape, truth, size):
    found = fit(simulate(3000, **truth, size=size))
    assert found.curve == shape
    error = np.abs(
        np.array([getattr(found, name) for name in PARAMETERS]) - [*truth.values(), 0.72, 0.12]
    )
    spread = found.draws.std(axis=0)
    assert (error <= 3 * spread).all()
    assert (spread < [0.03, 0.5, 0.015, 0.005, 0.005]).all()


def test_a_coin_is_recognised():
    found = fit(simulate(1000, alpha=0.5, beta=0))
    assert (found.curve, found.alpha, found.beta, found.delta) == ("chance", 0.5, 0, 0)


def test_a_fit_repeats_exactly_whatever_the_order_of_games():
    confidence, correct = simulate(60)
    first, again = calibrate(confidence, correct), calibrate(confidence[::-1], correct[::-1])
    assert (first.models, first.beta) == (again.models, again.beta)
    assert np.array_equal(first.draws, again.draws)


@pytest.mark.parametrize(
    "columns",
    [
        ([1.0], [0]),
        ([1.0] * 300, [1, 1, 0] * 100),
        ([10_000] * 300, [10_000] * 300, [1, 1, 0] * 100),
        ([1] * 30, [1] * 30, [1] * 30),
        ([0.99] * 5000 + [0.51], [1] * 5001),
    ],
)
@pytest.mark.filterwarnings("error")
def test_certain_and_unanimous_forecasts_give_finite_answers(columns):
    found = fit(columns)
    assert sum(found.models) == pytest.approx(1)
    assert np.isfinite(found.accuracy([0, 0.5, 1])).all()
    assert found.mu > 0.8


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (([], []), "at least one game"),
        (([70], [1]), r"confidence\[0\] is 70.0: must be from 0 to 1"),
        (([None], [1]), "must be from 0 to 1"),
        (([0.5], [0.5]), "leave ties out"),
        (([0.6, 0.7], [1]), "has 1 rows"),
        (([6], [5], [1]), "must be a count up to size"),
        (([0], [0], [1]), "must be a count from 1"),
    ],
)
def test_unusable_input_is_named(columns, message):
    with pytest.raises(InputError, match=message):
        fit(columns)
