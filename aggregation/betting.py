"""What forecasts would have won: section 5.5 of UzZaman, Blanco and Matthews (2012)."""

from typing import NamedTuple

import numpy as np

from aggregation.arrays import Column, Floats, Table
from aggregation.columns import probabilities, table
from aggregation.errors import InputError
from aggregation.methods.market import implied_probabilities
from aggregation.scoring import score


class Returns(NamedTuple):
    """What a stake of 1 on each game paid back, the stake included. NaN where it had no odds."""

    on_pick: Floats
    """All on the likeliest outcome, or shared equally among those that tie."""
    split: Floats
    """Shared among the outcomes by their probabilities."""


def betting_returns(
    probability: Table, odds: Table, outcome: Column, *, fair: bool = True
) -> Returns:
    """Bet at decimal `odds`. If `fair`, the bookmaker's margin is first taken out of them.

    At fair odds the market's own probabilities, split, get back exactly what they staked.

    >>> returns = betting_returns([[0.75, 0.25]], [[1.9, 1.9]], [0])
    >>> returns.on_pick.tolist(), returns.split.tolist()
    ([2.0], [1.5])
    """
    rows, prices = probabilities(probability), table("odds", odds)
    if rows.shape != prices.shape:
        raise InputError(f"has shape {prices.shape}, but probability has {rows.shape}", "odds")
    implied, credit = implied_probabilities(prices), score(rows, outcome).credit
    happened = np.arange(len(rows)), np.asarray(outcome, dtype=np.int64)
    paid = (1 / implied if fair else np.where(np.isnan(implied), np.nan, prices))[happened]
    return Returns(credit * paid, rows[happened] * paid)
