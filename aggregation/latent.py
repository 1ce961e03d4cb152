"""The likelihood of the calibration model, with each game's true confidence summed out.

Every game shares one grid of true confidences, so the sums for many parameter values and many
games are one product of matrices. Games that look alike are counted once.
"""

import math
from dataclasses import dataclass

import numpy as np

from aggregation.arrays import Array, Booleans, Floats
from aggregation.importance import softmax

NOISE = 0.01
"""The standard deviation of a stated confidence about the true one."""
_ROUNDING = NOISE / 10
_REACH = 7  # In standard deviations.
_FEWEST_NODES, _MOST_NODES = 80, 400
# OpenBLAS shares a larger product among threads, which on a busy machine is four times slower.
_ROWS, _MOST_PRODUCTS = 16, 2**18
_erf = np.vectorize(math.erf, otypes=[float])


@dataclass(frozen=True, eq=False)
class Grid:
    """Midpoints evenly spaced in arcsin √θ, where a share's noise is the same everywhere."""

    low: float
    high: float
    theta: Floats
    log_width: Floats

    @classmethod
    def over(cls, low: float, high: float, step: float) -> "Grid":
        """`low`, `high` and `step` are angles."""
        low, high = max(low, 0), min(high, np.pi / 2)
        nodes = int(np.clip((high - low) / step, _FEWEST_NODES, _MOST_NODES))
        angle = low + (np.arange(nodes) + 0.5) * (high - low) / nodes
        ends = np.sin([low, high]) ** 2
        return cls(ends[0], ends[1], np.sin(angle) ** 2, np.log(np.sin(2 * angle)))

    def mass(self, mu: Floats, sigma: Floats) -> tuple[Floats, Floats]:
        """A Gaussian cut to (0, 1): how it is shared among the nodes, and how much lies there."""
        ends = _erf((np.array([0, self.low, self.high, 1]) - mu) / (sigma * np.sqrt(2)))
        inside = (ends[:, 2] - ends[:, 1]) / (ends[:, 3] - ends[:, 0])
        return softmax(self.log_width - ((self.theta - mu) / sigma) ** 2 / 2), inside


@dataclass(frozen=True, eq=False)
class Evidence:
    grid: Grid
    kernel: Floats
    """Kinds of game x nodes: the likelihood of what was stated, up to a factor for each kind."""
    correct: Booleans
    count: Floats

    @classmethod
    def of_confidence(cls, confidence: Array, correct: Array) -> "Evidence":
        (steps, right), count = _kinds(np.round(confidence / _ROUNDING), correct)
        stated = steps * _ROUNDING
        ends = np.array([stated.min() - _REACH * NOISE, stated.max() + _REACH * NOISE])
        low, high = _angle(ends.clip(0, 1))
        grid = Grid.over(low, high, step=NOISE)
        logs = -(((stated[:, None] - grid.theta) / NOISE) ** 2) / 2
        return cls(grid, softmax(logs), right == 1, count)

    @classmethod
    def of_majority(cls, votes: Array, size: Array, correct: Array) -> "Evidence":
        (k, n, right), count = _kinds(votes, size, correct)
        angle, noise = _angle(k / n), 0.5 / np.sqrt(n)
        low, high = (angle - _REACH * noise).min(), (angle + _REACH * noise).max()
        grid = Grid.over(low, high, step=noise.min() / 2)
        logs = np.outer(k, np.log(grid.theta)) + np.outer(n - k, np.log1p(-grid.theta))
        return cls(grid, softmax(logs), right == 1, count)

    def log_likelihood(self, mu: Floats, sigma: Floats, accuracy: Floats) -> Floats:
        """`mu` and `sigma` are columns; `accuracy` has a row for each, with a value a node."""
        mass, inside = self.grid.mass(mu, sigma)
        total: Floats = self.count.sum() * np.log(np.maximum(inside, 1e-300))
        tile = math.gcd(len(mass), _ROWS), mass.shape[1]
        at_once = _MOST_PRODUCTS // math.prod(tile)
        for kinds, chance in ((self.correct, accuracy), (~self.correct, 1 - accuracy)):
            joint, rows = (mass * chance).reshape(-1, *tile), np.flatnonzero(kinds)
            for start in range(0, len(rows), at_once):
                some = rows[start : start + at_once]
                total += (np.log(joint @ self.kernel[some].T.copy()) @ self.count[some]).ravel()
        return total


def _kinds(*columns: Array) -> tuple[Floats, Floats]:
    kinds, count = np.unique(np.array(columns, dtype=float), axis=1, return_counts=True)
    return kinds, count.astype(float)


def _angle(share: Floats) -> Floats:
    return np.arcsin(np.sqrt(share))
