"""How a method's confidence relates to its accuracy: five nested curves, weighed by Bayes' rule.

A pick made with true confidence θ is right with probability

    α / (1 + (2α - 1) · exp(-β · (logit θ - logit(δ + ½))))

and θ varies between games as a Gaussian (μ, σ) cut to (0, 1). The priors are α ~ U(½, 1),
β ~ Gamma(2, 1), δ ~ U(0, ½), μ ~ U(½, 1) and σ ~ U(0, ½), with the five curves equally likely.
Chance is one half, so the model suits questions with two outcomes.

Source: the supplement of Lee, Danileiko and Vi (2018), "Testing the ability of the surprisingly
popular method to predict NFL games", Judgment and Decision Making 13(4).
"""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from aggregation.arrays import Array, Column, Floats
from aggregation.columns import check_lengths, numbers, refuse
from aggregation.errors import InputError
from aggregation.importance import Sample, integrate, log_logistic, softmax
from aggregation.latent import Evidence

PARAMETERS = ("alpha", "beta", "delta", "mu", "sigma")
_FREE = {
    "chance": (),
    "deterministic": ("beta",),
    "shifted deterministic": ("beta", "delta"),
    "probabilistic": ("beta", "alpha"),
    "shifted probabilistic": ("beta", "alpha", "delta"),
}
CURVES = tuple(_FREE)
_LOWEST = {"alpha": 0.5, "delta": 0, "mu": 0.5, "sigma": 0}
"""Where each uniform prior starts. All are one half wide."""
_NEVER_CERTAIN = 1e-9
_DRAWS = 1000
_DRAWS_FOR_MEANS = 4000


@dataclass(frozen=True, eq=False)
class Calibration:
    """The parameters are posterior means under the likeliest curve."""

    games: int
    models: tuple[float, ...]
    """The posterior probability of each of `CURVES`."""
    alpha: float
    """The accuracy of a pick made with full confidence."""
    beta: float
    """How fast accuracy grows with confidence. With α = 1 and δ = 0, 1 is perfect calibration."""
    delta: float
    """How far above one half the confidence must be for a pick to beat chance."""
    mu: float
    sigma: float
    draws: Floats = field(repr=False)
    """Equally weighted draws x `PARAMETERS`, under the likeliest curve."""

    @property
    def curve(self) -> str:
        return CURVES[int(np.argmax(self.models))]

    def interval(self, parameter: str) -> tuple[float, float]:
        """The central 95% of a parameter's posterior, under the likeliest curve."""
        if parameter not in PARAMETERS:
            raise InputError(f"must be one of {', '.join(PARAMETERS)}", "parameter")
        low, high = np.quantile(self.draws[:, PARAMETERS.index(parameter)], [0.025, 0.975])
        return float(low), float(high)

    def accuracy(self, confidence: Column) -> Floats:
        """Draws x confidences: the chance that a pick is right."""
        theta = _confidence(confidence).clip(_NEVER_CERTAIN, 1 - _NEVER_CERTAIN)
        return _accuracy(theta, self.draws)


def calibrate(confidence: Column, correct: Column) -> Calibration:
    """Fit the model to a method that states its confidence. Leave tied forecasts out.

    >>> fit = calibrate([0.6] * 100 + [0.9] * 100, [1] * 60 + [0] * 40 + [1] * 90 + [0] * 10)
    >>> fit.curve, round(fit.beta, 1)
    ('deterministic', 1.0)
    """
    stated, right = _confidence(confidence), _correct(correct)
    check_lengths(confidence=stated, correct=right)
    return _fit(Evidence.of_confidence(stated, right))


def calibrate_majority(votes: Column, size: Column, correct: Column) -> Calibration:
    """Fit the model to majorities of `votes` among `size` people. Leave tied votes out.

    >>> calibrate_majority([6, 9] * 100, [10] * 200, [1, 1, 0, 0] * 50).curve
    'chance'
    """
    k, n, right = numbers("votes", votes), numbers("size", size), _correct(correct)
    check_lengths(votes=k, size=n, correct=right)
    refuse("size", n, ~(np.isfinite(n) & (n >= 1) & (np.floor(n) == n)), "must be a count from 1")
    refuse("votes", k, ~((k >= 0) & (k <= n) & (np.floor(k) == k)), "must be a count up to size")
    return _fit(Evidence.of_majority(k, n, right))


def _confidence(column: Column) -> Floats:
    values = numbers("confidence", column).astype(np.float64)
    refuse("confidence", values, ~((values >= 0) & (values <= 1)), "must be from 0 to 1")
    return values


def _correct(column: Column) -> Array:
    values = numbers("correct", column)
    if not len(values):
        raise InputError("needs at least one game", "correct")
    refuse("correct", values, (values != 0) & (values != 1), "must be 0 or 1; leave ties out")
    return values


def _fit(evidence: Evidence) -> Calibration:
    samples: list[Sample] = []
    for curve, free in _FREE.items():
        mean, covariance = np.zeros(2 + len(free)), 3 * np.eye(2 + len(free))
        if samples:
            # μ and σ depend little on the curve, so the first fit is a good start for the others.
            mean[:2], covariance[:2, :2] = samples[0].moments()
            mean[2], covariance[2, 2] = 0.4, 0.8  # About the prior of log β.
        samples.append(
            integrate(partial(_log_posterior, evidence, curve), mean, covariance, _DRAWS)
        )
    models = softmax(np.array([sample.log_integral for sample in samples]))
    best = int(models.argmax())
    density = partial(_log_posterior, evidence, CURVES[best])
    mean, covariance = samples[best].moments()
    # β has a long tail, so its mean takes more draws than the curves' probabilities do.
    sample = integrate(density, mean, covariance, _DRAWS_FOR_MEANS)
    values, weight = _parameters(CURVES[best], sample.points), sample.weight
    drawn = np.searchsorted(weight.cumsum(), (np.arange(_DRAWS) + 0.5) / _DRAWS)
    alpha, beta, delta, mu, sigma = (weight @ values).round(6).tolist()
    probabilities = tuple(models.round(9).tolist())
    games = int(evidence.count.sum())
    return Calibration(games, probabilities, alpha, beta, delta, mu, sigma, values[drawn])


def _parameters(curve: str, points: Floats) -> Floats:
    """Points x `PARAMETERS`. A point holds log β, and the logit of each other free parameter."""
    values = np.zeros((len(points), len(PARAMETERS)))
    values[:, 0] = 0.5 if curve == "chance" else 1
    for name, z in zip(("mu", "sigma", *_FREE[curve]), points.clip(-30, 30).T, strict=True):
        value = np.exp(z) if name == "beta" else _LOWEST[name] + 0.5 / (1 + np.exp(-z))
        values[:, PARAMETERS.index(name)] = value
    return values


def _log_posterior(evidence: Evidence, curve: str, points: Floats) -> Floats:
    values, prior = _parameters(curve, points), log_logistic(points)
    if _FREE[curve]:
        prior[:, 2] = 2 * points[:, 2] - values[:, 1]
    accuracy = _accuracy(evidence.grid.theta, values)
    likelihood = evidence.log_likelihood(values[:, 3:4], values[:, 4:5], accuracy)
    posterior: Floats = prior.sum(axis=1) + likelihood
    return posterior


def _accuracy(theta: Floats, parameters: Floats) -> Floats:
    alpha, beta, delta = parameters.T[:3, :, None]
    growth = beta * (np.log((0.5 + delta) / (0.5 - delta)) - np.log(theta / (1 - theta)))
    accuracy: Floats = alpha / (1 + (2 * alpha - 1) * np.exp(growth.clip(-60, 60)))
    return accuracy.clip(_NEVER_CERTAIN, 1 - _NEVER_CERTAIN)
