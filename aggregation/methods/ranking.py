"""Baselines from a ranking of the teams, in which 1 is the best."""

import numpy as np

from aggregation.arrays import Column, Floats, fractions_of_total
from aggregation.columns import check_lengths, numbers, refuse


def ranking_odds(home_rank: Column, away_rank: Column, *, draws: bool = False) -> Floats:
    """Give each side its opponent's part of the two ranks: r(away) / (r(home) + r(away)).

    A row is home, [draw,] away, and a draw has no chance. A missing rank gives a row of NaN.

    Source: equation 2 of UzZaman, Blanco and Matthews (2012), "TwitterPaul: Extracting and
    Aggregating Twitter Predictions".

    >>> ranking_odds([1], [3], draws=True).tolist()
    [[0.75, 0.0, 0.25]]
    """
    home, away = numbers("home_rank", home_rank), numbers("away_rank", away_rank)
    check_lengths(home_rank=home, away_rank=away)
    for name, rank in [("home_rank", home), ("away_rank", away)]:
        refuse(name, rank, (rank <= 0) | np.isinf(rank), "must be a finite number above 0")
    sides = [away, np.zeros(len(home)), home] if draws else [away, home]
    return fractions_of_total(np.column_stack(sides))


def ranking(home_rank: Column, away_rank: Column, *, draws: bool = False) -> Floats:
    """Be certain that the better-ranked side wins. Equal ranks give each side half.

    >>> ranking([1, 4], [3, 4]).tolist()
    [[1.0, 0.0], [0.5, 0.5]]
    """
    return np.asarray(np.heaviside(ranking_odds(home_rank, away_rank, draws=draws) - 0.5, 0.5))
