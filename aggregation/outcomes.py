"""Matching picks to outcomes."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np

from aggregation.arrays import Array, objects
from aggregation.columns import OUTCOME_COUNTS, check_lengths, is_column, is_missing
from aggregation.errors import InputError, brief
from aggregation.labels import Coded, encode, sort_order

Outcomes: TypeAlias = Iterable[Any]
"""Two or three entries, each a label or a column that gives the label for every answer."""

NO_PICK = -1
_UNKNOWN = -2


def match(question: Coded, pick: Coded, outcomes: Outcomes | None) -> tuple[Array, Array]:
    """Each answer's outcome index or NO_PICK, and a row of labels for each question code."""
    if outcomes is None:
        outcomes = _infer(pick)
    if not is_column(outcomes) or len(entries := list(outcomes)) not in OUTCOME_COUNTS:
        cause = f"must list 2 or 3 labels or columns in order, not {brief(outcomes)}"
        raise InputError(cause, "outcomes")
    if any(map(is_column, entries)):
        return _match_columns(question, pick, entries)
    labels = np.broadcast_to(objects(entries), (len(question.labels), len(entries)))
    return _match_labels(pick, entries), labels


def _infer(pick: Coded) -> list[Any]:
    found = objects(pick.present())
    if all(isinstance(label, bool) for label in found):
        return [False, True]
    if len(found) not in OUTCOME_COUNTS:
        raise InputError(
            f"cannot be told from the picks {brief(found.tolist())}; pass labels, as in "
            'outcomes=("home", "away"), or columns, as in outcomes=(df["home"], df["away"])',
            "outcomes",
        )
    return list(found[sort_order("pick", found)])


def _match_labels(pick: Coded, labels: list[Any]) -> Array:
    if any(map(is_missing, labels)) or len(set(labels)) < len(labels):
        raise InputError(f"must all be given and differ, unlike {brief(labels)}", "outcomes")
    index = _look_up(pick, {label: place for place, label in enumerate(labels)})
    pick.refuse_labels(index == _UNKNOWN, f"must be one of the outcomes {brief(labels)}")
    if np.array_equal(index, np.arange(len(index))):
        return pick.codes
    return index.astype(np.int8).take(pick.codes)


def _match_columns(question: Coded, pick: Coded, entries: list[Any]) -> tuple[Array, Array]:
    known: dict[Any, int] = {}
    sides = np.full((len(entries), len(question.labels)), _UNKNOWN)
    for place, entry in enumerate(entries):
        name = f"outcomes[{place}]"
        if is_column(entry):
            column = encode(name, entry).complete()
            check_lengths(**{"question": question, name: column})
        else:
            column = Coded(name, np.zeros(len(question), np.intp), objects([entry])).complete()
        ids = [known.setdefault(label, len(known)) for label in column.labels.tolist()]
        side = np.array(ids, dtype=np.intp).take(column.codes)
        # Written backwards, so that a question's first row is the one the rest must match.
        sides[place, question.codes[::-1]] = side[::-1]
        column.refuse_rows(
            sides[place].take(question.codes) != side,
            "differs from an earlier row of the same question",
        )
        repeated = (sides[:place] == sides[place]).any(axis=0) & (sides[place] != _UNKNOWN)
        if repeated.any():
            column.refuse_rows(repeated[question.codes], "repeats another outcome of its question")

    picked = _look_up(pick, known).take(pick.codes)
    index = np.full(len(pick), NO_PICK, dtype=np.int8)
    for place, side in enumerate(sides):
        index += (side.take(question.codes) == picked) * np.int8(place - NO_PICK)
    pick.refuse_rows(
        (index == NO_PICK) & (picked != NO_PICK), "must be one of its question's outcomes"
    )
    return index, objects(known)[np.maximum(sides.T, 0)]


def _look_up(pick: Coded, places: dict[Any, int]) -> Array:
    labels = pick.labels.tolist()
    found = [NO_PICK if is_missing(label) else places.get(label, _UNKNOWN) for label in labels]
    return np.array(found, dtype=np.intp)
