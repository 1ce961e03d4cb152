from dataclasses import dataclass

import numpy as np

from aggregation.arrays import Booleans, Column, Floats, Integers, fractions_of_total
from aggregation.errors import InputError, brief
from aggregation.forecasts import Forecasts
from aggregation.methods.logistic import softmax
from aggregation.methods.panel import Panel
from aggregation.methods.rounding import on_grid
from aggregation.methods.schedule import Schedule
from aggregation.outcomes import Outcomes

_SMOOTHING = 0.5


def dawid_skene(
    question: Column,
    person: Column,
    pick: Column,
    *,
    schedule: Schedule | None = None,
    outcomes: Outcomes | None = None,
    iterations: int = 10,
) -> Forecasts:
    """Learn how each person errs from how they differ from the rest, and weigh their pick by it.

    The probability of k is proportional to π(k) · Πₚ eₚ(person p's pick | k), where π is how
    often k is true and eₚ is a person's table of picks given the truth. Both are estimated by
    `iterations` rounds of expectation maximisation, starting from the shares of the vote, with
    half a count added to every cell. No result is used. The model takes people to err
    independently, so a large crowd's probabilities are close to 0 or 1.

    With a `schedule`, each question is forecast from a fit to those that had finished. `size` is
    the number of its people who answered any of them; where there are none, there is no forecast.
    Without one, a single fit to all the questions labels them all.

    Source: Dawid and Skene (1979), "Maximum likelihood estimation of observer error-rates using
    the EM algorithm", Applied Statistics 28(1).

    Cy always differs from the others, so Cy's pick counts for the other side:

    >>> dawid_skene(
    ...     [game for game in range(8) for _ in range(3)] + [8],
    ...     ["Ann", "Bo", "Cy"] * 8 + ["Cy"],
    ...     ["home", "home", "away", "away", "away", "home"] * 4 + ["home"],
    ...     schedule=Schedule(range(9), start=range(9)),
    ... ).pick[-1]
    'away'
    """
    if not isinstance(iterations, int) or iterations < 1:
        raise InputError(f"must be a whole number from 1, not {brief(iterations)}", "iterations")
    panel = Panel(question, person, pick, outcomes, schedule)
    vote = fractions_of_total(panel.counts())
    probability, size = np.zeros(vote.shape), np.zeros(len(vote), dtype=np.int64)
    for past, coming in panel.timeline.steps():
        history = _History(panel, len(past))
        cells = [panel.cell[panel.bounds[row] : panel.bounds[row + 1]] for row in coming]
        cell, starts = np.concatenate(cells), np.cumsum([0, *map(len, cells[:-1])])
        size[coming] = np.add.reduceat(history.has_record[cell], starts, dtype=np.int64)
        if size[coming].any():
            probability[coming] = history.fit(vote[past], iterations).infer(cell, starts)
    return panel.forecasts(probability, size)


@dataclass(frozen=True)
class _Model:
    """Logarithms are relative to the last outcome's, which saves a pass over the answers."""

    prior: Floats
    evidence: Floats
    """Truths x cells: what a person's pick says for each truth."""

    def infer(self, cell: Integers, starts: Integers) -> Floats:
        sums = [np.add.reduceat(evidence.take(cell), starts) for evidence in self.evidence[:-1]]
        return softmax(self.prior + np.column_stack([*sums, np.zeros(len(starts))]))


class _History:
    """The answers to a panel's first questions."""

    def __init__(self, panel: Panel, questions: int) -> None:
        self.width = panel.width
        self.starts, self.sizes = panel.bounds[:questions], np.diff(panel.bounds[: questions + 1])
        self.cell = panel.cell[: panel.bounds[questions]]
        self.uses = np.bincount(self.cell, minlength=panel.people * panel.width)
        answered = self.uses.reshape(-1, self.width).any(axis=1)
        self.has_record: Booleans = np.repeat(answered, self.width)

    def fit(self, truth: Floats, iterations: int) -> _Model:
        model = self._estimate(truth)
        for _ in range(iterations - 1):
            model = self._estimate(model.infer(self.cell, self.starts))
        return model

    def _estimate(self, truth: Floats) -> _Model:
        truth = on_grid(truth)
        counts = [
            np.bincount(self.cell, np.repeat(column, self.sizes), len(self.uses))
            for column in truth.T[:-1]
        ]
        tables = np.array([*counts, self.uses - sum(counts)]) + _SMOOTHING
        tables = tables.reshape(self.width, -1, self.width)
        logs = np.log(tables / tables.sum(axis=2, keepdims=True)).reshape(self.width, -1)
        prior = np.log(truth.sum(axis=0) + _SMOOTHING)
        return _Model(on_grid(prior - prior[-1]), on_grid(logs - logs[-1]))
