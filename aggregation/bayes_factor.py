"""Evidence that two groups differ in their means."""

import math

import numpy as np

from aggregation.arrays import Column
from aggregation.columns import numbers, refuse
from aggregation.errors import InputError

# The integrand is smooth in ln g and vanishes at both ends, where a plain sum converges fast.
_LOG_G, _STEP = np.linspace(-10, 110, 2401, retstep=True)


def log_bayes_factor(
    first: Column, second: Column, scale: float = math.sqrt(0.5), *, welch: bool = False
) -> float:
    """The natural log of the JZS Bayes factor for a difference between two independent groups.

    After Rouder, Speckman, Sun, Morey and Iverson (2009): equal variances, and a Cauchy prior of
    this scale on the effect size. With N = n₁n₂ / (n₁ + n₂), f degrees of freedom, w = 1 + Ng and
    g ~ InverseGamma(1/2, scale²/2), the factor is the mean of
    w^(-1/2) · ((1 + t²/(wf)) / (1 + t²/f))^(-(f + 1)/2).

    With `welch`, Welch's t takes the place of Student's in that formula. That allows for unequal
    variances, but is an approximation: it is the Bayes factor of no exact model.

    It is NaN if a group has fewer than two values, or if neither group varies.

    >>> round(log_bayes_factor([7, 8, 9, 8], [4, 5, 3, 5]), 2)
    3.25
    """
    if not 0 < scale < math.inf:
        raise InputError("must be a number above 0", "scale")
    groups = []
    for name, column in (("first", first), ("second", second)):
        values = numbers(name, column).astype(np.float64)
        refuse(name, values, ~np.isfinite(values), "must be a finite number")
        groups.append(values)
    x, y = groups
    if min(len(x), len(y)) < 2 or np.ptp(x) == np.ptp(y) == 0:
        return math.nan
    freedom = len(x) + len(y) - 2
    size = len(x) * len(y) / (len(x) + len(y))
    if welch:
        squared_error = x.var(ddof=1) / len(x) + y.var(ddof=1) / len(y)
    else:
        squared_error = (len(x) * x.var() + len(y) * y.var()) / freedom / size
    signal = (x.mean() - y.mean()) ** 2 / squared_error / freedom

    widening = 1 + size * scale**2 * np.exp(_LOG_G)
    misfit = np.log1p(signal / widening) - np.log1p(signal)
    likelihood = -(np.log(widening) + (freedom + 1) * misfit) / 2
    prior = -(_LOG_G + np.exp(-_LOG_G) + math.log(2 * math.pi)) / 2
    return float(np.logaddexp.reduce(likelihood + prior) + math.log(_STEP))
