import numpy as np

from aggregation.arrays import Column, Floats, Table, fractions_of_total
from aggregation.columns import numbers, refuse, table


def implied_probabilities(odds: Table) -> Floats:
    """Read probabilities from decimal odds, with the bookmaker's margin removed.

    The probability of outcome k is (1 / odds(k)) / Σᵢ (1 / odds(i)). A row with a missing price
    is all NaN.

    Source: the betting baseline of UzZaman, Blanco and Matthews (2012), "TwitterPaul:
    Extracting and Aggregating Twitter Predictions".

    >>> implied_probabilities([[1.9, 3.8, 3.8]]).round(3).tolist()
    [[0.5, 0.25, 0.25]]
    """
    prices = table("odds", odds)
    refuse("odds", prices, (prices <= 1) | np.isinf(prices), "decimal odds are finite and above 1")
    return fractions_of_total(1 / prices)


def decimal_odds(american: Column | Table | float) -> Floats:
    """Turn American odds (moneylines) into decimal odds of the same shape. NaN stays NaN.

    +a wins a for a stake of 100, and -a wins 100 for a stake of a.

    >>> decimal_odds([150, -200]).tolist()
    [2.5, 1.5]
    """
    given = np.asarray(american, dtype=object)
    lines = numbers("american", given.ravel()).astype(np.float64).reshape(given.shape)
    bad = (np.abs(lines) < 100) | np.isinf(lines)
    cause = "American odds are finite, and at least +100 or at most -100"
    refuse("american", np.atleast_1d(lines), np.atleast_1d(bad), cause)
    return np.where(lines > 0, 1 + lines / 100, 1 - 100 / lines)
