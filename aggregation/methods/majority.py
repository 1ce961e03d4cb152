from aggregation.answers import Answers, Totals
from aggregation.arrays import Column, fractions_of_total
from aggregation.forecasts import Forecasts
from aggregation.outcomes import Outcomes


def majority(question: Column, pick: Column, *, outcomes: Outcomes | None = None) -> Forecasts:
    """Pick what most people pick.

    The probability of outcome k is its share of the picks, n(k) / n.

    Source: Lee, Danileiko and Vi (2018), "Testing the ability of the surprisingly popular
    method to predict NFL games", Judgment and Decision Making 13(4), where it is the mode.

    >>> majority(["opener"] * 3, ["Chiefs", "Patriots", "Patriots"])
    Forecasts of 1 question
    question  pick      confidence  size
    opener    Patriots  0.667       3
    """
    return by_count(Answers(question, pick, outcomes).totals().picked())


def by_count(totals: Totals) -> Forecasts:
    probability = fractions_of_total(totals.count)
    return Forecasts(totals.question, probability, totals.size, totals.outcomes)
