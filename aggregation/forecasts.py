"""What a method says of each question."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from aggregation.arrays import Array, Booleans, Column, Floats, Integers, Table
from aggregation.columns import check_lengths, numbers, probabilities, refuse
from aggregation.errors import InputError
from aggregation.labels import encode, natural, sort_order

TIE = -1
_ROWS_SHOWN = 10


def likeliest(probability: Floats) -> Booleans:
    """Marks the outcomes that share each row's highest probability."""
    top: Booleans = probability == probability.max(axis=1, keepdims=True)
    return top


def choose(probability: Table) -> Integers:
    """The index of each row's likeliest outcome, or TIE where several are exactly level.

    >>> choose([[0.3, 0.7], [0.5, 0.5]]).tolist()
    [1, -1]
    """
    top = likeliest(probabilities(probability))
    return np.where(top.sum(axis=1) == 1, top.argmax(axis=1), TIE)


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Forecasts:
    """One forecast for each question, sorted by question. The arrays are read-only.

    >>> Forecasts(question=[8, 3], probability=[[0.5, 0.5], [0.2, 0.8]], size=[4, 10])
    Forecasts of 2 questions
    question  pick   confidence  size
    3         1      0.800       10
    8         (tie)  0.500       4
    """

    question: Array
    probability: Floats
    """Questions x outcomes. The highest in a row are equal exactly when the method tied."""
    size: Integers
    """How many answers each forecast used."""
    outcomes: Array | None
    """Questions x outcomes: the labels of `probability`, or None if they have only indices."""

    def __init__(
        self, question: Column, probability: Table, size: Column, outcomes: Table | None = None
    ) -> None:
        coded = encode("question", question).complete()
        rows, sizes = probabilities(probability), numbers("size", size)
        check_lengths(question=coded, probability=rows, size=sizes)
        whole = np.isfinite(sizes) & (sizes >= 0) & (np.floor(sizes) == sizes)
        refuse("size", sizes, ~whole, "must be a count")
        coded.refuse_labels(np.bincount(coded.codes) > 1, "appears more than once")
        labels = natural(coded.labels[coded.codes])
        order = sort_order("question", labels)
        fields = {
            "question": labels,
            "probability": rows,
            "size": sizes.astype(np.int64),
            "outcomes": None if outcomes is None else _label_table(outcomes, rows),
        }
        for name, array in fields.items():
            object.__setattr__(self, name, None if array is None else _read_only(array[order]))

    def __len__(self) -> int:
        return len(self.question)

    @cached_property
    def choice(self) -> Integers:
        """The index of the outcome picked, or TIE."""
        return _read_only(choose(self.probability))

    @property
    def tied(self) -> Booleans:
        return np.asarray(self.choice == TIE)

    @property
    def confidence(self) -> Floats:
        """The highest probability."""
        return np.asarray(self.probability.max(axis=1))

    @property
    def pick(self) -> Array:
        """The label of the outcome picked, or None for a tie."""
        if self.outcomes is None:
            picks = self.choice.astype(object)
        else:
            picks = self.outcomes[np.arange(len(self)), self.choice]
        picks[self.tied] = None
        return picks

    def to_dict(self) -> dict[str, list[Any]]:
        """Columns for `pandas.DataFrame` or `polars.DataFrame`."""
        names = ("question", "pick", "confidence", "tied", "size")
        columns = {name: getattr(self, name).tolist() for name in names}
        if self.question.dtype.kind == "M":  # Nanoseconds would come out as integers.
            columns["question"] = self.question.astype("datetime64[us]").tolist()
        for index, probability in enumerate(self.probability.T):
            columns[f"probability_{index}"] = probability.tolist()
        return columns

    def __repr__(self) -> str:
        rows = [("question", "pick", "confidence", "size")]
        shown = (self.question[:_ROWS_SHOWN], self.pick, self.confidence, self.size)
        for question, pick, confidence, size in zip(*shown, strict=False):
            label = "(tie)" if pick is None else str(pick)
            rows.append((str(question), label, f"{confidence:.3f}", str(size)))
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [f"Forecasts of {len(self)} question{'' if len(self) == 1 else 's'}"]
        lines += ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        if len(self) > _ROWS_SHOWN:
            lines.append(f"... and {len(self) - _ROWS_SHOWN} more")
        return "\n".join(lines)


def _label_table(outcomes: Table, probability: Floats) -> Array:
    labels = np.asarray(outcomes, dtype=object)
    if labels.shape not in (probability.shape, probability.shape[1:]):
        cause = f"has shape {labels.shape}, but probability has {probability.shape}"
        raise InputError(cause, "outcomes")
    return np.broadcast_to(labels, probability.shape)


def _read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array
