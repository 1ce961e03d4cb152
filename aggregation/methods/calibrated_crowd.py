import numpy as np

from aggregation.answers import Answers
from aggregation.arrays import Column, Table
from aggregation.columns import check_lengths, refuse, table
from aggregation.errors import InputError
from aggregation.forecasts import Forecasts
from aggregation.labels import encode, natural
from aggregation.methods.logistic import leanings, smoothed_logs, walk_forward
from aggregation.methods.schedule import Schedule
from aggregation.methods.surprisingly_popular import shares
from aggregation.outcomes import Outcomes

# Each prior's mean and standard deviation. People who share most of what they know vote far more
# one-sidedly than the odds, so the log shares count for well under 1.
_SHARE = 0.3, 0.15
_SURPRISE = 0.5, 0.5
_LEANING = 0.2


def calibrated_crowd(
    question: Column,
    pick: Column,
    agreement: Column | None = None,
    *,
    schedule: Schedule,
    expected: Table | None = None,
    outcomes: Outcomes | None = None,
    check_scale: bool = True,
) -> Forecasts:
    """Turn a crowd's vote into probabilities that earlier results have calibrated.

    The probability of k is proportional to exp(a · ln s(k) + b · d(k) + c(k)). Here s(k) is its
    share of the picks with one vote added to each outcome, and d(k) is its surprise: the observed
    share minus the expected, or 0 where nobody gave an estimate. The weights are the posterior
    mode given the results that `schedule` allows, under the priors a ~ N(0.3, 0.15²),
    b ~ N(0.5, 0.5²) and c(k) - c(i) ~ N(0, 0.2²). So the first question has a forecast too.

    Source: the recalibration of Platt (1999), "Probabilistic outputs for support vector
    machines", applied to the shares of `surprisingly_popular`.

    >>> calibrated_crowd(
    ...     ["opener"] * 3,
    ...     ["Chiefs", "Patriots", "Patriots"],
    ...     [40, 70, 70],
    ...     schedule=Schedule(["opener"], start=[0]),
    ... )
    Forecasts of 1 question
    question  pick      confidence  size
    opener    Patriots  0.530       3
    """
    totals = Answers(question, pick, outcomes).totals().picked()
    surprise = np.zeros(totals.count.shape)
    if agreement is not None or expected is not None:
        found = shares(
            question, pick, agreement, expected=expected, outcomes=outcomes, check_scale=check_scale
        )
        surprise[np.searchsorted(totals.question, found.question)] = found.observed - found.expected
    return calibrated_counts(
        totals.question, totals.count, surprise, schedule=schedule, outcomes=totals.outcomes
    )


def calibrated_counts(
    question: Column,
    count: Table,
    surprise: Table,
    *,
    schedule: Schedule,
    outcomes: Table | None = None,
) -> Forecasts:
    """`calibrated_crowd` from answers already counted: a row a question, a column an outcome.

    >>> calibrated_counts([1], [[8, 0]], [[0, 0]], schedule=Schedule([1], start=[0]))
    Forecasts of 1 question
    question  pick  confidence  size
    1         0     0.659       8
    """
    coded = encode("question", question).complete()
    counts, gaps = table("count", count), table("surprise", surprise)
    check_lengths(question=coded, count=counts)
    if gaps.shape != counts.shape:
        raise InputError(f"has shape {gaps.shape}, but count has {counts.shape}", "surprise")
    refuse("count", counts, ~(np.isfinite(counts) & (counts >= 0)), "each must be 0 or more")
    refuse("surprise", gaps, ~(np.abs(gaps) <= 1), "each must be from -1 to 1")

    questions, logs = natural(coded.labels[coded.codes]), smoothed_logs(counts)
    features = np.dstack([_SHARE[1] * logs, _SURPRISE[1] * gaps, leanings(logs, _LEANING)])
    labels = np.arange(logs.shape[1]) if outcomes is None else np.asarray(outcomes, dtype=object)
    probability = walk_forward(
        _SHARE[0] * logs + _SURPRISE[0] * gaps,
        features,
        schedule.timeline(questions),
        schedule.results(questions, np.broadcast_to(labels, logs.shape)),
    )
    return Forecasts(questions, probability, counts.sum(axis=1), outcomes)
