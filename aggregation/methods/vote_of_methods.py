from collections.abc import Sequence
from typing import Any

import numpy as np

from aggregation.errors import InputError, brief
from aggregation.forecasts import Forecasts
from aggregation.methods.majority import majority


def vote_of_methods(forecasts: Sequence[Forecasts]) -> Forecasts:
    """Pick what most methods pick.

    The probability of outcome k is its share of the methods that voted, and `size` is their
    number. A method that tied or has no forecast abstains; if all do, there is no forecast.

    Source: Lee, Danileiko and Vi (2018), "Testing the ability of the surprisingly popular
    method to predict NFL games", Judgment and Decision Making 13(4).

    >>> first = Forecasts([1, 2], [[0.9, 0.1], [0.5, 0.5]], size=[10, 10])
    >>> second = Forecasts([1], [[0.6, 0.4]], size=[3])
    >>> vote_of_methods([first, second])
    Forecasts of 1 question
    question  pick  confidence  size
    1         0     1.000       2
    """
    voters = [method for method in forecasts if len(method)]
    widths = {method.probability.shape[1] for method in voters or forecasts} or {2}
    if voters and len(widths) > 1:
        raise InputError("some have two outcomes and some three", "forecasts")
    vote = majority(
        [question for method in voters for question in method.question[~method.tied].tolist()],
        [choice for method in voters for choice in method.choice[~method.tied].tolist()],
        outcomes=range(max(widths)),
    )
    known = labels_by_question(voters)
    labels = [known.get(question) for question in vote.question.tolist()]
    outcomes = np.array(labels, dtype=object) if labels and all(labels) else None
    return Forecasts(vote.question, vote.probability, vote.size, outcomes)


def labels_by_question(forecasts: Sequence[Forecasts]) -> dict[Any, list[Any]]:
    """Votes are counted by index, so an index must mean the same to every method."""
    known: dict[Any, list[Any]] = {}
    for method in forecasts:
        if method.outcomes is None:
            continue
        for question, labels in zip(
            method.question.tolist(), method.outcomes.tolist(), strict=True
        ):
            if known.setdefault(question, labels) != labels:
                raise InputError(
                    f"question {brief(question)} has the outcomes {brief(known[question])} in one "
                    f"and {brief(labels)} in another; give every method the same outcomes",
                    "forecasts",
                )
    return known
