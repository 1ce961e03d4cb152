"""How good forecasts turned out to be."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from aggregation.arrays import Array, Booleans, Column, Floats, Table
from aggregation.columns import check_lengths, is_missing, numbers, probabilities, refuse
from aggregation.errors import InputError, brief
from aggregation.forecasts import Forecasts, likeliest

# Unanimous crowds are sometimes wrong, and one infinite loss would hide every other game.
_LOG_CLIP = (0.01, 0.99)


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """A value for each game, and totals. A mean over no games is NaN."""

    credit: Floats
    """1 for a right pick and 0 for a wrong one. A tie shares 1 among the tied outcomes."""
    tied: Booleans
    squared_error: Floats
    """Half the sum over outcomes of (p - y)², which for two is the home side's (p - y)²."""
    log_loss: Floats
    """-ln of the probability given to what happened, clipped to 1% and 99%."""
    points_error: Floats
    """The squared error of `home_points` against 1, 0.5 or 0."""

    def __len__(self) -> int:
        return len(self.credit)

    def __getitem__(self, games: int | slice | Sequence[int] | Array) -> "Scores":
        """The scores of the games that a mask, slice or indices select."""
        return Scores(*(np.atleast_1d(getattr(self, each.name)[games]) for each in fields(self)))

    @property
    def games(self) -> int:
        return len(self)

    @property
    def correct(self) -> float:
        return math.fsum(self.credit.tolist())

    @property
    def ties(self) -> int:
        return int(self.tied.sum())

    @property
    def accuracy(self) -> float:
        return _mean(self.credit)

    @property
    def brier(self) -> float:
        return _mean(self.squared_error)

    @property
    def log_score(self) -> float:
        """The mean log loss: lower is better."""
        return _mean(self.log_loss)

    @property
    def rmse(self) -> float:
        return math.sqrt(_mean(self.points_error))

    def __repr__(self) -> str:
        return (
            f"Scores(correct={self.correct:g}, games={self.games}, ties={self.ties}, "
            f"brier={self.brier:.4f}, log_score={self.log_score:.4f}, rmse={self.rmse:.4f})"
        )


def home_points(probability: Table) -> Floats:
    """The probability of a home win plus half that of a draw.

    >>> home_points([[0.5, 0.25, 0.25]]).tolist()
    [0.625]
    """
    rows = probabilities(probability)
    return rows @ np.linspace(1, 0, rows.shape[1])


def rmse_between(probability: Table, other: Table) -> float:
    """The root mean squared difference between two forecasters' `home_points`.

    >>> rmse_between([[0.5, 0.5]], [[0.75, 0.25]])
    0.25
    """
    one, two = home_points(probability), home_points(other)
    check_lengths(probability=one, other=two)
    return math.sqrt(_mean((one - two) ** 2))


def score(probability: Table, outcome: Column) -> Scores:
    """Score rows of probabilities (home, [draw,] away) against the indices of what happened.

    >>> score([[0.8, 0.2], [0.5, 0.5]], [0, 1])
    Scores(correct=1.5, games=2, ties=1, brier=0.1450, log_score=0.4581, rmse=0.3808)
    """
    rows, index = probabilities(probability), numbers("outcome", outcome)
    check_lengths(probability=rows, outcome=index)
    happened = index[:, None] == np.arange(rows.shape[1])
    cause = f"must be an outcome index from 0 to {rows.shape[1] - 1}"
    refuse("outcome", index, ~happened.any(axis=1), cause)
    top = likeliest(rows)
    sharers = top.sum(axis=1)
    return Scores(
        credit=top[happened] / sharers,
        tied=sharers > 1,
        squared_error=((rows - happened) ** 2).sum(axis=1) / 2,
        log_loss=-np.log(rows[happened].clip(*_LOG_CLIP)),
        points_error=(home_points(rows) - home_points(happened)) ** 2,
    )


def score_forecasts(forecasts: Forecasts, truth: Mapping[Any, Any]) -> Scores:
    """Score forecasts against a mapping from question to true label, in question order.

    A question whose truth is absent or missing is not scored.

    >>> forecasts = Forecasts(["a", "b"], [[0.8, 0.2], [0.4, 0.6]], [5, 5], ("yes", "no"))
    >>> score_forecasts(forecasts, {"a": "yes"}).correct
    1.0
    """
    if not hasattr(truth, "items"):
        raise InputError("must map each question to its true label", "truth")
    known: dict[Any, Any] = {}
    for question, label in truth.items():
        if not is_missing(label) and known.setdefault(question, label) != label:
            raise InputError(f"question {brief(question)} has two different labels", "truth")
    indices = list(range(forecasts.probability.shape[1]))
    rows, happened = [], []
    for row, question in enumerate(forecasts.question.tolist()):
        if question not in known:
            continue
        labels = indices if forecasts.outcomes is None else forecasts.outcomes[row].tolist()
        if known[question] not in labels:
            cause = f"question {brief(question)} has {brief(known[question])}"
            raise InputError(f"{cause}, not one of its outcomes {brief(labels)}", "truth")
        rows.append(row)
        happened.append(labels.index(known[question]))
    return score(forecasts.probability[rows], happened)


def _mean(values: Floats) -> float:
    return float(values.mean()) if len(values) else math.nan
