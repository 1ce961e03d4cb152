"""Answers, counted and summed by question and pick: the step that all crowd methods share."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from aggregation.arrays import Array, Column, Integers, blocks
from aggregation.columns import check_lengths
from aggregation.labels import Coded, encode, natural, sort_order
from aggregation.outcomes import NO_PICK, Outcomes, match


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


class Answers:
    """Checked questions and picks."""

    def __init__(self, question: Column, pick: Column, outcomes: Outcomes | None) -> None:
        self.question: Coded = encode("question", question).complete()
        picks = encode("pick", pick)
        check_lengths(question=self.question, pick=picks)
        self.index, self.outcomes = match(self.question, picks, outcomes)
        self.outcome_count: int = self.outcomes.shape[1]

    def totals(
        self, values: Array | None = None, read: Callable[[Array, int], Array] | None = None
    ) -> Totals:
        """Count the answers, and sum the whole numbers that `read` makes of `values`.

        An answer with no pick, or with a missing value, is left out of both.
        """
        width = 0 if values is None else int(np.prod(values.shape[1:]))
        # Each question has a spare last cell, where the answers that are left out collect:
        # NO_PICK, being -1, lands in the spare cell of the question before.
        shape = (len(self.question.labels), self.outcome_count + 1)
        count = np.zeros(shape[0] * shape[1], dtype=np.int64)
        sums = np.zeros((width, len(count)))
        for block in blocks(len(self.index)):
            index = self.index[block]
            cell = np.multiply(self.question.codes[block], shape[1], dtype=np.intp)
            cell += index.astype(np.intp, copy=False)
            if values is not None and read is not None:
                amounts = read(values[block], block.start).astype(np.float64, copy=False)
                amounts = amounts.reshape(len(cell), width).T
                if np.isnan(amounts[0].max()):
                    cell[np.isnan(amounts[0])] = NO_PICK
                for total, column in zip(sums, amounts, strict=True):
                    np.add.at(total, cell, column)
            np.add.at(count, cell, 1)

        counts = count.reshape(shape)[:, :-1]
        rows = np.flatnonzero(counts.any(axis=1))
        question = natural(self.question.labels[rows])
        order = sort_order("question", question)
        rows = rows[order]
        summed = sums.T.reshape(*shape, width)[rows, :-1].astype(np.int64)
        return Totals(question[order], self.outcomes[rows], counts[rows], summed)
