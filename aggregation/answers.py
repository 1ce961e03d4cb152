"""Answers, counted and summed by question and pick: the step that all crowd methods share."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from operator import call, iadd, length_hint

import numpy as np

from aggregation.arrays import Array, Column, Integers
from aggregation.columns import check_lengths
from aggregation.labels import Coded, encode, natural, sort_order
from aggregation.outcomes import Outcomes, match
from aggregation.scales import Reading, read_confidence, steps_per_unit
from aggregation.threads import at_once, runs_of_blocks

_ONE_ANSWER = 1 << 33
"""Counts ride in the high bits of the sums of ratings, which saves a third of the work.

Both are exact up to a billion answers to one question.
"""


@dataclass(frozen=True)
class Totals:
    """A row for each question with a usable answer, in sorted order."""

    question: Array
    outcomes: Array
    count: Integers
    """Questions x picks."""
    sum: Integers
    """Questions x picks x columns summed."""

    @property
    def size(self) -> Integers:
        size: Integers = self.count.sum(axis=1)
        return size


@dataclass(frozen=True)
class Estimates:
    """What people expect of the others, and the reader of its scale."""

    values: Array
    read: Callable[[Array, int], Reading]


@dataclass(frozen=True)
class Sums:
    """The totals of all answers, of those with a rating, and of those with an estimate."""

    picked: Callable[[], Totals]
    rated: Callable[[], Totals]
    estimated: Callable[[], Totals]


class Answers:
    """Checked questions and picks."""

    def __init__(self, question: Column, pick: Column, outcomes: Outcomes | None) -> None:
        readers = [lambda: encode("question", question).complete(), lambda: encode("pick", pick)]
        questions, picks = at_once(call, readers, rows=length_hint(question))
        self.question: Coded = questions
        check_lengths(question=self.question, pick=picks)
        self.index, self.outcomes = match(self.question, picks, outcomes)
        self.outcome_count: int = self.outcomes.shape[1]

    def totals(self, confidence: Array | None = None, shares: Estimates | None = None) -> Sums:
        """Count the answers and sum the columns given, in one pass.

        An answer with no pick is left out. One that lacks a value is left out of that value's sum.
        """
        if confidence is not None:
            check_lengths(question=self.question, confidence=confidence)
        rows = len(self.index)
        parts = at_once(partial(self._sum, confidence, shares), runs_of_blocks(rows), rows=rows)
        packed, unrated, unestimated, steps = map(partial(reduce, iadd), zip(*parts, strict=True))
        if shares:
            steps *= steps_per_unit(shares.values)
        count, tally = np.divmod(packed, _ONE_ANSWER)
        return Sums(
            picked=lambda: self._by_question(count, steps[:0]),
            rated=lambda: self._by_question(count - unrated, tally[None]),
            estimated=lambda: self._by_question(count - unestimated, steps),
        )

    def _sum(
        self, confidence: Array | None, shares: Estimates | None, blocks: list[slice]
    ) -> tuple[Array, ...]:
        # Each question has a spare last cell, where the answers without a pick collect:
        # NO_PICK, being -1, lands in the spare cell of the question before.
        stride = self.outcome_count + 1
        cells = len(self.question.labels) * stride
        packed, unrated, unestimated = np.zeros((3, cells), dtype=np.int64)
        steps = np.zeros((0, cells))
        if shares:
            width = math.prod(shares.values.shape[1:])
            steps = np.zeros((width, cells), float if shares.values.dtype.kind == "f" else np.int64)
        for block in blocks:
            cell = np.multiply(self.question.codes[block], stride, dtype=np.intp)
            cell += self.index[block].astype(np.intp, copy=False)
            ratings: Array | int = 0
            if confidence is not None:
                ratings, missing = read_confidence(confidence[block], block.start)
                np.add.at(unrated, cell[missing], 1)
            np.add.at(packed, cell, ratings + _ONE_ANSWER)
            if shares:
                amounts, missing = shares.read(shares.values[block], block.start)
                np.add.at(unestimated, cell[missing], 1)
                for total, column in zip(steps, amounts.reshape(len(cell), -1).T, strict=True):
                    np.add.at(total, cell, column)
        return packed, unrated, unestimated, steps

    def _by_question(self, count: Integers, sums: Array) -> Totals:
        shape = (len(self.question.labels), self.outcome_count + 1)
        counts = count.reshape(shape)[:, :-1]
        rows = np.flatnonzero(counts.any(axis=1))
        question = natural(self.question.labels[rows])
        order = sort_order("question", question)
        rows = rows[order]
        summed = sums.T.reshape(*shape, len(sums))[rows, :-1].astype(np.int64)
        return Totals(question[order], self.outcomes[rows], counts[rows], summed)
