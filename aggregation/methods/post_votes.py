"""Counting predictions that were found in posts."""

import numpy as np

from aggregation.arrays import Column, Floats, fractions_of_total
from aggregation.columns import check_lengths, numbers, refuse
from aggregation.forecasts import Forecasts
from aggregation.labels import encode, natural
from aggregation.methods.rounding import on_grid

_LEAST = 2.0**-30
# By whether it is negated, then by pick: the part of the vote that each outcome gets.
_WITH_DRAWS = np.array([np.eye(3), (1 - np.eye(3)) / 2])
_WITHOUT_DRAWS = np.array([[[1, 0], [0.5, 0.5], [0, 1]], [[0, 1], [0.5, 0.5], [1, 0]]])


class PostVotes:
    """One row a prediction. A `pick` is 0 for the home side, 1 for a draw or 2 for the away side.

    A `negated` pick shares its vote equally among the other outcomes. Without `draws`, a vote for
    or against one goes half to each side.

    Source: equations 3 to 6 of UzZaman, Blanco and Matthews (2012), "TwitterPaul: Extracting and
    Aggregating Twitter Predictions".

    >>> PostVotes(["final"] * 2, [0, 2], [False, True], draws=True).count().probability.tolist()
    [[0.75, 0.25, 0.0]]
    """

    def __init__(
        self, question: Column, pick: Column, negated: Column | None = None, *, draws: bool = False
    ) -> None:
        coded, picks = encode("question", question).complete(), numbers("pick", pick)
        denied = np.zeros(len(picks)) if negated is None else _flags(negated)
        check_lengths(question=coded, pick=picks, negated=denied)
        refuse("pick", picks, ~np.isin(picks, (0, 1, 2)), "must be 0, 1 or 2")
        used = np.bincount(coded.codes, minlength=len(coded.labels)) > 0
        self.questions = natural(coded.labels[used])
        self.game = (np.cumsum(used) - 1)[coded.codes]
        """Each vote's place in `questions`."""
        shares = _WITH_DRAWS if draws else _WITHOUT_DRAWS
        self.ballot: Floats = shares[denied.astype(np.int64), picks.astype(np.int64)]
        """Votes x outcomes."""

    def count(self, weight: Column | None = None) -> Forecasts:
        """Each outcome's share of the votes, or of their weights. A weight of NaN is no vote."""
        weights = np.ones(len(self.game)) if weight is None else self.relative(weight)
        voting = ~np.isnan(weights)
        size = np.bincount(self.game[voting], minlength=len(self.questions))
        totals = self.totals(np.where(voting, np.maximum(weights, _LEAST), 0))[size > 0]
        return Forecasts(self.questions[size > 0], fractions_of_total(totals), size[size > 0])

    def count_repeated(self, times: Column) -> Forecasts:
        """`count`, where each row stands for that many votes."""
        repeats = numbers("times", times).astype(np.float64)
        check_lengths(question=self.game, times=repeats)
        refuse("times", repeats, ~(np.isfinite(repeats) & (repeats >= 1)), "must be 1 or more")
        totals = self.totals(repeats)
        return Forecasts(self.questions, fractions_of_total(totals), totals.sum(axis=1))

    def totals(self, weights: Floats) -> Floats:
        """Questions x outcomes. With whole weights, or ones up to 1, their order cannot matter."""
        parts = on_grid(self.ballot * weights[:, None]).T
        return np.column_stack([np.bincount(self.game, p, len(self.questions)) for p in parts])

    def relative(self, weight: Column) -> Floats:
        """Each weight as a part of the largest on its question."""
        weights = numbers("weight", weight).astype(np.float64)
        check_lengths(question=self.game, weight=weights)
        refuse("weight", weights, (weights < 0) | np.isinf(weights), "must be finite, from 0 up")
        largest = np.full(len(self.questions), np.finfo(np.float64).tiny)
        np.maximum.at(largest, self.game, np.nan_to_num(weights))
        return np.asarray(weights / largest[self.game])


def _flags(negated: Column) -> Floats:
    flags = np.asarray(negated, dtype=np.float64)
    refuse("negated", flags, ~np.isin(flags, (0, 1)), "must be true or false")
    return flags
