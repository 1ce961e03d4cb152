from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from aggregation.answers import Answers, Estimates, Totals
from aggregation.arrays import Array, Column, Floats, Integers, Table, fractions_of_total
from aggregation.columns import check_lengths, numbers, table
from aggregation.errors import InputError
from aggregation.forecasts import Forecasts
from aggregation.outcomes import Outcomes
from aggregation.scales import WHOLE, read_agreement, read_expected, refuse_proportions

_FLOOR = WHOLE // 200  # 0.5%
# Far above the rounding error of a score, so that no tie escapes the exact check.
_TOO_CLOSE_FOR_FLOATS = 1e-12


@dataclass(frozen=True, eq=False)
class Shares:
    question: Array
    observed: Floats
    """Questions x outcomes: the share who picked each outcome, from 0 to 1."""
    expected: Floats
    """Questions x outcomes: the mean share that people expected to pick it."""
    size: Integers
    outcomes: Array


def surprisingly_popular(
    question: Column,
    pick: Column,
    agreement: Column | None = None,
    *,
    expected: Table | None = None,
    outcomes: Outcomes | None = None,
    check_scale: bool = True,
) -> Forecasts:
    """Pick the outcome that more people choose than the crowd expected.

    People who know better often know that they are few, so their answer beats its forecast
    even when it loses the vote. An answer without its estimate is left out.

    With two outcomes, give `agreement`: the percentage of others that each person expects to
    share their pick. An outcome's probability is 0.5 + observed share - expected share, kept
    within 0 and 1. Source: Lee, Danileiko and Vi (2018), "Testing the ability of the
    surprisingly popular method to predict NFL games", Judgment and Decision Making 13(4).

    A column that never exceeds 1 is refused as probably proportions, unless `check_scale` is off.

    >>> surprisingly_popular(["opener"] * 3, ["Chiefs", "Patriots", "Patriots"], [20, 90, 85])
    Forecasts of 1 question
    question  pick    confidence  size
    opener    Chiefs  0.683       3

    With three, give `expected`: each person's percentages, in the order of `outcomes`. The
    probability of k is proportional to v(k) · Σᵢ p(i|k) / p(k|i), where v(k) is the share who
    pick k, p(i|k) is the mean share that they expect for i, at least 0.5%, and i runs over the
    outcomes that someone picked. Source: Prelec, Seung and McCoy (2017), "A solution to the
    single-question crowd wisdom problem", Nature 541.

    >>> surprisingly_popular(
    ...     ["derby"] * 10,
    ...     ["home"] * 6 + ["draw"] + ["away"] * 3,
    ...     expected=[(70, 20, 10)] * 6 + [(50, 40, 10)] + [(60, 20, 20)] * 3,
    ...     outcomes=("home", "draw", "away"),
    ... ).probability.round(3).tolist()
    [[0.233, 0.099, 0.668]]
    """
    answers, estimates = read_estimates(question, pick, agreement, expected, outcomes, check_scale)
    return by_surprise(answers.totals(shares=estimates).estimated())


def shares(
    question: Column,
    pick: Column,
    agreement: Column | None = None,
    *,
    expected: Table | None = None,
    outcomes: Outcomes | None = None,
    check_scale: bool = True,
) -> Shares:
    """The observed and expected shares behind `surprisingly_popular`.

    >>> found = shares([1, 1], ["a", "b"], [80, 40])
    >>> found.observed.tolist(), found.expected.tolist()
    ([[0.5, 0.5]], [[0.7, 0.3]])
    """
    answers, estimates = read_estimates(question, pick, agreement, expected, outcomes, check_scale)
    totals = answers.totals(shares=estimates).estimated()
    observed = fractions_of_total(totals.count)
    mean = fractions_of_total(_by_pick(totals).sum(axis=1))
    return Shares(totals.question, observed, mean, totals.size, totals.outcomes)


def read_estimates(
    question: Column,
    pick: Column,
    agreement: Column | None,
    expected: Table | None,
    outcomes: Outcomes | None,
    check_scale: bool,
) -> tuple[Answers, Estimates]:
    if agreement is not None and expected is None:
        percentages = numbers("agreement", agreement)
        if check_scale:
            refuse_proportions(percentages)
        answers = Answers(question, pick, outcomes)
        if answers.outcome_count != 2:
            raise InputError("serves two outcomes only; with three, give expected", "agreement")
        check_lengths(question=answers.question, agreement=percentages)
        return answers, Estimates(percentages, read_agreement)
    if expected is None or agreement is not None:
        raise InputError("give either agreement (two outcomes) or expected (a share for each)")
    if outcomes is None:
        raise InputError("must be given with expected, to say which column is which", "outcomes")
    answers, rows = Answers(question, pick, outcomes), table("expected", expected)
    check_lengths(question=answers.question, expected=rows)
    if len(rows) and rows.shape[1] != answers.outcome_count:
        cause = f"has {rows.shape[1]} columns for {answers.outcome_count} outcomes"
        raise InputError(cause, "expected")
    return answers, Estimates(rows.reshape(-1, answers.outcome_count), read_expected)


def by_surprise(totals: Totals) -> Forecasts:
    rule = _by_difference if _of_agreement(totals) else _by_implied_prior
    probability = rule(totals.count, _by_pick(totals))
    return Forecasts(totals.question, probability, totals.size, totals.outcomes)


def _of_agreement(totals: Totals) -> bool:
    return bool(totals.sum.shape[2] == 1)


def _by_pick(totals: Totals) -> Integers:
    """At [q, k, i], the sum of the shares that those who pick k expect for i."""
    if not _of_agreement(totals):
        return totals.sum
    other_side = totals.count[:, :, None] * WHOLE - totals.sum
    return np.where(np.eye(2, dtype=bool), totals.sum, other_side)


def _by_difference(count: Integers, estimates: Integers) -> Floats:
    surplus = count * WHOLE - estimates.sum(axis=1)
    probability: Floats = 0.5 + surplus / (count.sum(axis=1, keepdims=True) * WHOLE)
    return probability.clip(0, 1)


def _by_implied_prior(count: Integers, estimates: Integers) -> Floats:
    people = np.maximum(count, 1)[:, :, None]
    floored = np.maximum(estimates, people * _FLOOR)
    probability: Floats = _normalised_scores(count, floored / people)

    ranked = np.sort(probability, axis=1)
    close = ranked[:, -1] - ranked[:, -2] < _TOO_CLOSE_FOR_FLOATS
    means = np.frompyfunc(Fraction, 2, 1)(floored[close], people[close])
    exact = _normalised_scores(count[close].astype(object), means)
    rounded = exact.astype(np.float64)
    # A loser that rounds to the winner's float must still read as a loser.
    loses = exact < exact.max(axis=1, keepdims=True)
    below_top = np.nextafter(rounded.max(axis=1, keepdims=True), 0)
    probability[close] = np.where(loses, np.minimum(rounded, below_top), rounded)
    return probability


def _normalised_scores(count: Array, means: Array) -> Array:
    """Works on floats and on Fractions alike."""
    ratios = means / means.transpose(0, 2, 1)
    return fractions_of_total(count * np.where(count[:, None, :] > 0, ratios, 0).sum(axis=2))
