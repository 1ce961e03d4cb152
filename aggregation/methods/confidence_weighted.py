from dataclasses import dataclass

from aggregation.answers import Answers
from aggregation.arrays import Array, Column, Integers, fractions_of_total
from aggregation.columns import check_lengths, numbers
from aggregation.forecasts import Forecasts
from aggregation.outcomes import Outcomes
from aggregation.scales import read_confidence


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
    answers = Answers(question, pick, outcomes)
    ratings = numbers("confidence", confidence)
    check_lengths(question=answers.question, confidence=ratings)
    totals = answers.totals(ratings, read_confidence)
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
    sums = tallies(question, pick, confidence, outcomes=outcomes)
    return Forecasts(sums.question, fractions_of_total(sums.tally), sums.size, sums.outcomes)
