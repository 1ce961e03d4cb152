"""What a fitted method may learn from, for each question that it forecasts."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

import numpy as np

from aggregation.arrays import Array, Column, Floats, Integers
from aggregation.columns import as_array, check_lengths, is_missing
from aggregation.errors import InputError, brief
from aggregation.labels import encode
from aggregation.times import intervals

UNKNOWN = -1


@dataclass(frozen=True, eq=False)
class Timeline:
    """A method's questions in time. All arrays hold or follow their row numbers."""

    order: Integers
    """The rows, in the order in which they finish."""
    known: Integers
    """For each row, how many of `order` it may learn from."""

    def steps(self) -> Iterator[tuple[Integers, Integers]]:
        """Rows that have finished, ever more of them, and the rows to forecast from just those."""
        for count in np.unique(self.known):
            yield self.order[:count], np.flatnonzero(self.known == count)


class Schedule:
    """When each question is played, and how it ended.

    A question is learnt from only by those that start later, at least `duration` later, and not
    before it `closes` to answers. Questions that share a `round` learn only from what had finished
    when the round's first one started. A `result` is an outcome's label, or None if there is none.

    >>> schedule = Schedule(["a", "b", "c"], start=[13, 16, 20], duration=3.5)
    >>> schedule.timeline(np.array(["a", "b", "c"])).known.tolist()
    [0, 0, 2]
    """

    def __init__(
        self,
        question: Column,
        start: Column,
        result: Column | None = None,
        *,
        duration: float | timedelta = 0,
        closes: Column | None = None,
        round: Column | None = None,
    ) -> None:
        coded = encode("question", question).complete()
        coded.refuse_labels(np.bincount(coded.codes) > 1, "appears more than once")
        self._rows = {label: row for row, label in enumerate(coded.labels[coded.codes].tolist())}
        self._result = as_array("result", [None] * len(coded) if result is None else result)
        opening = as_array("start", start)
        closing = opening if closes is None else as_array("closes", closes)
        rounds = encode("round", np.arange(len(coded)) if round is None else round).complete()
        check_lengths(
            question=coded, start=opening, result=self._result, closes=closing, round=rounds
        )
        # Read together, so that dates are put on one scale.
        times, ends = intervals(np.concatenate([opening, closing]), duration)
        starts, closed = np.array(times, dtype=np.float64).reshape(2, -1)
        over = np.maximum(ends[: len(coded)], np.nextafter(starts, np.inf))
        self._finished: Floats = np.maximum(over, closed)
        first = np.full(len(rounds.labels), np.inf)
        np.minimum.at(first, rounds.codes, starts)
        self._cutoff: Floats = first[rounds.codes]

    def timeline(self, question: Array) -> Timeline:
        rows = self._find(question)
        finished = self._finished[rows]
        order = np.argsort(finished, kind="stable")
        return Timeline(order, np.searchsorted(finished[order], self._cutoff[rows], side="right"))

    def finished(self, question: Array) -> Floats:
        """When each question can first be learnt from."""
        return self._finished[self._find(question)]

    def results(self, question: Array, outcomes: Array) -> Integers:
        """Each question's result as an index into its row of `outcomes`, or UNKNOWN."""
        rows = self._find(question)
        found = np.full(len(rows), UNKNOWN)
        results = self._result[rows].tolist()
        for place, (result, labels) in enumerate(zip(results, outcomes.tolist(), strict=True)):
            if is_missing(result):
                continue
            if result not in labels:
                cause = f"must be one of the outcomes {brief(labels)}, or None"
                raise InputError(cause, "result", int(rows[place]), result)
            found[place] = labels.index(result)
        return found

    def _find(self, question: Array) -> Integers:
        try:
            return np.array([self._rows[label] for label in question.tolist()], dtype=np.int64)
        except KeyError as error:
            raise InputError(f"lacks the question {brief(error.args[0])}", "schedule") from None
