"""Adaptive importance sampling on fixed, evenly spread points, so a result repeats exactly.

Parameters range over all real numbers. The proposal is a product of logistic distributions, moved
and sheared to fit the posterior; a share of the points is spread wider, to catch long tails.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from aggregation.arrays import Floats

LogDensity = Callable[[Floats], Floats]
"""Takes points x parameters. It need not be normalised."""

_STEPS = np.sqrt([2, 3, 5, 7, 11]) % 1  # Richtmyer's sequence.
_LOGISTIC_SD = np.pi / np.sqrt(3)
_ONE_IN, _WIDER = 8, 2.5
_BATCH = 512
_ENOUGH_TO_FIT, _MOST_FITS = 50, 30
_MOST_BATCHES = 160


@dataclass(frozen=True, eq=False)
class Sample:
    points: Floats
    log_weight: Floats

    @property
    def weight(self) -> Floats:
        return softmax(self.log_weight)

    @property
    def effective_size(self) -> float:
        return float(1 / (self.weight**2).sum())

    @property
    def log_integral(self) -> float:
        return float(self.log_weight.max() - np.log(self.weight.max() * len(self.points)))

    def moments(self) -> tuple[Floats, Floats]:
        """The mean and the covariance."""
        weight = self.weight
        return weight @ self.points, np.cov(self.points.T, aweights=weight, ddof=0)


def softmax(logs: Floats) -> Floats:
    """Along the last axis. The floor keeps out subnormal numbers, which are very slow."""
    values: Floats = np.exp(np.maximum(logs - logs.max(axis=-1, keepdims=True), -300))
    values /= values.sum(axis=-1, keepdims=True)
    return values


def log_logistic(z: Floats) -> Floats:
    """The log density of the logit of a uniform variable."""
    distance = np.abs(z)
    density: Floats = -distance - 2 * np.log1p(np.exp(-distance))
    return density


def integrate(log_density: LogDensity, mean: Floats, covariance: Floats, size: int) -> Sample:
    """Weighted points from a density, worth about `size` independent draws.

    `mean` and `covariance` are a rough, and preferably wide, guess at its moments.
    """
    for _ in range(_MOST_FITS):
        trial = _batch(log_density, mean, covariance, 0)
        near = trial.effective_size >= _ENOUGH_TO_FIT
        while trial.effective_size < _ENOUGH_TO_FIT:
            # Flatter weights move the proposal only part of the way, and keep it from collapsing.
            trial = Sample(trial.points, trial.log_weight * 0.7)
        mean, covariance = trial.moments()
        if near:
            break
    sample = _batch(log_density, mean, covariance, 1)
    for number in range(2, _MOST_BATCHES):
        if sample.effective_size >= size:
            break
        if number.bit_count() == 1 and sample.effective_size >= _ENOUGH_TO_FIT:
            mean, covariance = sample.moments()  # Each time that the sample has doubled.
        more = _batch(log_density, mean, covariance, number)
        sample = Sample(
            np.vstack([sample.points, more.points]), np.hstack([sample.log_weight, more.log_weight])
        )
    return sample


def _batch(log_density: LogDensity, mean: Floats, covariance: Floats, number: int) -> Sample:
    index = number * _BATCH + np.arange(1, _BATCH + 1)
    uniform = index[:, None] * _STEPS[: len(mean)] % 1
    z = np.log(uniform / (1 - uniform))
    z[::_ONE_IN] *= _WIDER
    shear = np.linalg.cholesky(covariance) / _LOGISTIC_SD
    proposal = np.logaddexp(
        log_logistic(z).sum(axis=1) + np.log(1 - 1 / _ONE_IN),
        (log_logistic(z / _WIDER) - np.log(_WIDER)).sum(axis=1) - np.log(_ONE_IN),
    )
    points = mean + z @ shear.T
    return Sample(points, log_density(points) - proposal + np.log(shear.diagonal()).sum())
