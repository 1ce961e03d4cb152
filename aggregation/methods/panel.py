"""Picks by question and by person: the step that methods for returning people share."""

import numpy as np

from aggregation.answers import Answers
from aggregation.arrays import Array, Column, Floats, Integers, blocks
from aggregation.columns import check_lengths
from aggregation.errors import InputError, brief
from aggregation.forecasts import Forecasts
from aggregation.labels import encode
from aggregation.methods.schedule import Schedule, Timeline
from aggregation.outcomes import NO_PICK, Outcomes


class Panel:
    """Questions are numbered in the order in which they finish, so the past is always a prefix."""

    def __init__(
        self,
        question: Column,
        person: Column,
        pick: Column,
        outcomes: Outcomes | None,
        schedule: Schedule | None,
    ) -> None:
        answers, people = Answers(question, pick, outcomes), encode("person", person).complete()
        check_lengths(question=answers.question, person=people)
        given = answers.index != NO_PICK
        codes = answers.question.codes
        used = np.flatnonzero(np.bincount(codes[given]))
        rows = np.arange(len(used))
        if schedule is None:
            timeline = Timeline(rows, np.full(len(used), len(used)))
        else:
            timeline = schedule.timeline(answers.question.labels[used])
        used = used[timeline.order]

        self.timeline = Timeline(rows, timeline.known[timeline.order])
        self.question: Array = answers.question.labels[used]
        self.outcomes: Array = answers.outcomes[used]
        self.people, self.width = len(people.labels), answers.outcome_count

        # One number holds an answer's question, person and pick, so one sort orders them all.
        cells = self.people * self.width
        first_key = np.zeros(len(answers.question.labels), dtype=np.int64)
        first_key[used] = rows * self.people
        keys = first_key[codes]
        np.add(keys, people.codes, out=keys, dtype=np.int64)
        keys *= self.width
        keys += answers.index.astype(np.int8, copy=False)
        keys = keys if given.all() else keys[given]
        keys.sort()
        for block in blocks(len(keys)):
            pairs = keys[block.start : block.stop + 1] // self.width
            if len(twice := pairs[1:][pairs[1:] == pairs[:-1]]):
                row, who = divmod(int(twice[0]), self.people)
                name, asked = people.labels.tolist()[who], self.question.tolist()[row]
                raise InputError(f"{brief(name)} answers {brief(asked)} more than once", "person")

        self.bounds: Integers = np.searchsorted(keys, np.arange(len(used) + 1) * cells)
        """Question q's answers run from bounds[q] to bounds[q + 1]."""
        self.cell: Integers = np.remainder(keys, max(cells, 1), out=keys)
        """Each answer's person · width + pick."""

    def answers(self, row: int) -> tuple[Integers, Integers]:
        """Who answered one question, and what they picked."""
        return np.divmod(self.cell[self.bounds[row] : self.bounds[row + 1]], self.width)

    def counts(self) -> Integers:
        """Questions x picks."""
        rows = range(len(self.question))
        counts = [np.bincount(self.answers(row)[1], minlength=self.width) for row in rows]
        return np.array(counts, dtype=np.int64).reshape(-1, self.width)

    def forecasts(self, probability: Floats, size: Integers) -> Forecasts:
        """Of the questions that anybody had a say in."""
        keep = size > 0
        return Forecasts(self.question[keep], probability[keep], size[keep], self.outcomes[keep])
