import numpy as np

from aggregation.answers import Answers
from aggregation.arrays import Column, Floats, Table, fractions_of_total
from aggregation.columns import numbers, table
from aggregation.methods.rounding import on_grid
from aggregation.methods.surprisingly_popular import shares
from aggregation.outcomes import NO_PICK, Outcomes

_FLOOR = 0.01


def truth_serum(
    question: Column,
    pick: Column,
    agreement: Column | None = None,
    *,
    expected: Table | None = None,
    outcomes: Outcomes | None = None,
    check_scale: bool = True,
) -> Floats:
    """Score each answer with no result, in a way that rewards saying what one believes.

    An answer for k scores ln(x(k) / g(k)) + Σⱼ x(j) · ln(y(j) / x(j)). Here x is the observed
    shares, y is the shares that the person expects, raised to 1% and scaled to sum to 1, and g is
    the geometric mean of everybody's y. The first term pays for a surprisingly common pick, and
    the second for a good estimate. A question's scores sum to 0.

    The arguments are those of `surprisingly_popular`. Scores are in the order of the answers; one
    without a pick or an estimate is NaN, and affects no other.

    Source: Prelec (2004), "A Bayesian truth serum for subjective data", Science 306.

    >>> truth_serum([1, 1, 1], ["Chiefs", "Patriots", "Patriots"], [20, 90, 85]).round(2).tolist()
    [0.79, -0.44, -0.35]
    """
    # Called for its checks, so that both methods take and refuse the same input.
    shares(question, pick, agreement, expected=expected, outcomes=outcomes, check_scale=check_scale)
    answers = Answers(question, pick, outcomes)
    width, index = answers.outcome_count, answers.index.astype(np.intp)
    if expected is not None:
        percent = table("expected", expected).reshape(-1, width)
    else:
        own = numbers("agreement", agreement)[:, None].astype(np.float64)  # type: ignore[arg-type]
        percent = np.where(index[:, None] == np.arange(width), own, 100 - own)

    usable = (index != NO_PICK) & ~np.isnan(percent[:, 0])
    _, row, size = np.unique(
        answers.question.codes[usable], return_inverse=True, return_counts=True
    )
    picked = row, index[usable]
    logs = np.log(fractions_of_total(np.maximum(percent[usable] / 100, _FLOOR)))
    count, summed = np.zeros((2, len(size), width))
    np.add.at(count, picked, 1)
    np.add.at(summed, row, on_grid(logs))
    observed = count / size[:, None]
    log_observed = np.log(np.where(count > 0, observed, 1))  # An unpicked outcome's term is 0.

    information = (log_observed - summed / size[:, None])[picked]
    prediction = (observed[row] * (logs - log_observed[row])).sum(axis=1)
    scores = np.full(len(index), np.nan)
    scores[usable] = information + prediction
    return scores
