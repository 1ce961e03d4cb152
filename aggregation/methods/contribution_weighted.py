import numpy as np

from aggregation.arrays import Column, Floats, Integers
from aggregation.forecasts import Forecasts
from aggregation.methods.panel import Panel
from aggregation.methods.rounding import on_grid
from aggregation.methods.schedule import UNKNOWN, Schedule
from aggregation.outcomes import Outcomes


def contribution_weighted(
    question: Column,
    person: Column,
    pick: Column,
    *,
    schedule: Schedule,
    outcomes: Outcomes | None = None,
) -> Forecasts:
    """Count the votes of those who have made the crowd better, by how much they did.

    A person's contribution to a question is the squared error of the crowd's shares without them,
    minus that with them. Their weight is their mean contribution to the results that `schedule`
    allows, if it is positive. The probability of k is its share of the weight, and `size` is the
    number of people with any. Where there are none, there is no forecast.

    Source: Budescu and Chen (2015), "Identifying expertise to extract the wisdom of crowds",
    Management Science 61(2).

    >>> contribution_weighted(
    ...     [1, 1, 1, 2, 2, 2],
    ...     ["Ann", "Bo", "Cy"] * 2,
    ...     ["away", "home", "home"] * 2,
    ...     schedule=Schedule([1, 2], start=[0, 7], result=["away", None]),
    ... )
    Forecasts of 1 question
    question  pick  confidence  size
    2         away  1.000       1
    """
    panel = Panel(question, person, pick, outcomes, schedule)
    count, result = panel.counts(), schedule.results(panel.question, panel.outcomes)
    # Without its only member a crowd has no shares, and so no error to compare.
    telling = (result != UNKNOWN) & (count.sum(axis=1) > 1)
    total, games = np.zeros(panel.people), np.zeros(panel.people)
    probability, size = np.zeros(count.shape), np.zeros(len(count), dtype=np.int64)
    learnt = 0
    for past, coming in panel.timeline.steps():
        for row in past[learnt:][telling[past[learnt:]]]:
            people, picks = panel.answers(row)
            total[people] += _contributions(count[row], result[row])[picks]
            games[people] += 1
        learnt = len(past)
        for row in coming:
            people, picks = panel.answers(row)
            weight = on_grid(total[people] / np.maximum(games[people], 1)).clip(0)
            size[row] = np.count_nonzero(weight)
            if size[row]:
                probability[row] = np.bincount(picks, weight, panel.width) / weight.sum()
    return panel.forecasts(probability, size)


def _contributions(count: Integers, result: int) -> Floats:
    """What one person with each pick took off the crowd's error."""
    one, people = np.eye(len(count)), count.sum()
    with_them = ((count / people - one[result]) ** 2).sum()
    without = (((count - one) / (people - 1) - one[result]) ** 2).sum(axis=1)
    return on_grid(without - with_them)
