from dataclasses import dataclass

from aggregation.answers import Answers, Totals
from aggregation.arrays import Array, Column, Integers, fractions_of_total
from aggregation.columns import numbers
from aggregation.forecasts import Forecasts
from aggregation.outcomes import Outcomes


@dataclass(frozen=True, eq=False)
class Tallies:
    question: Array
    tally: Integers
    """Questions x outcomes: the sum of the ratings of those who picked each outcome."""
    size: Integers
    outcomes: Array


def tallies(
    question: Column, pick: Column, confidence: Column, *, outcomes: Outcomes | None = None
) -> Tallies:
    """The sums of confidence ratings that `confidence_weighted` compares.

    >>> tallies([1, 1, 1], ["a", "b", "b"], [5, 1, 2]).tally.tolist()
    [[5, 3]]
    """
    totals = Answers(question, pick, outcomes).totals(numbers("confidence", confidence)).rated()
    return Tallies(totals.question, totals.sum[:, :, 0], totals.size, totals.outcomes)


def confidence_weighted(
    question: Column, pick: Column, confidence: Column, *, outcomes: Outcomes | None = None
) -> Forecasts:
    """Let each pick count as many times as its confidence rating, from 1 to 5.

    The probability of outcome k is the sum of its ratings over the sum of all ratings.
    An answer without a rating is left out.

    Source: Lee, Danileiko and Vi (2018), "Testing the ability of the surprisingly popular
    method to predict NFL games", Judgment and Decision Making 13(4).

    >>> confidence_weighted(["opener"] * 3, ["Chiefs", "Patriots", "Patriots"], [5, 1, 2])
    Forecasts of 1 question
    question  pick    confidence  size
    opener    Chiefs  0.625       3
    """
    answers = Answers(question, pick, outcomes)
    return by_tally(answers.totals(numbers("confidence", confidence)).rated())


def by_tally(totals: Totals) -> Forecasts:
    probability = fractions_of_total(totals.sum[:, :, 0])
    return Forecasts(totals.question, probability, totals.size, totals.outcomes)
