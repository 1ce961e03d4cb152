"""Reading columns of labels (questions, picks, teams) as small integer codes."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from aggregation.arrays import Array, Booleans, Column, as_unsigned, objects
from aggregation.columns import as_array, check_column, is_missing
from aggregation.errors import InputError


@dataclass(frozen=True)
class Coded:
    """A column as `labels[codes]`. Some labels may be unused."""

    name: str
    codes: Array
    labels: Array

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def missing(self) -> Booleans:
        """Which labels stand for no value."""
        if self.labels.dtype == object:
            return np.fromiter(map(is_missing, self.labels), dtype=bool)
        return np.asarray(self.labels != self.labels)

    def present(self) -> list[Any]:
        """The labels that occur, missing ones aside."""
        used = np.zeros(len(self.labels), dtype=bool)
        used[self.codes] = True
        return list(self.labels[used & ~self.missing].tolist())

    def refuse_rows(self, bad: Booleans, cause: str) -> None:
        if bad.any():
            position = int(bad.argmax())
            raise InputError(cause, self.name, position, self.labels[self.codes[position]])

    def refuse_labels(self, bad: Booleans, cause: str) -> None:
        if bad.any():
            self.refuse_rows(bad[self.codes], cause)

    def complete(self) -> "Coded":
        self.refuse_labels(self.missing, "must not be missing")
        return self


def encode(name: str, values: Column) -> Coded:
    check_column(name, values)
    series: Any = values
    if hasattr(series, "factorize") and series.dtype == "category" and not series.hasnans:
        return Coded(name, series.array.codes, objects(series.array.categories))
    # pandas and Arrow hash their own strings far faster than Python can.
    if hasattr(series, "factorize") and series.dtype.kind not in "iub":
        codes, uniques = series.factorize(use_na_sentinel=False)
        return Coded(name, codes, objects(uniques))
    if hasattr(series, "to_physical") and str in map(type, series.drop_nulls().head(1)):
        arrow = series.to_arrow().dictionary_encode()
        labels = objects([*arrow.dictionary.to_pylist(), None])
        codes = arrow.indices.cast("int32").fill_null(len(labels) - 1)
        return Coded(name, codes.to_numpy(), labels)
    array = as_array(name, values)
    if array.dtype.kind in "iu" and (coded := _encode_close_integers(name, array)):
        return coded
    if array.dtype.kind in "iufbM":
        labels, codes = np.unique(array, return_inverse=True)
        return Coded(name, codes, labels)
    seen: defaultdict[Any, int] = defaultdict(count().__next__)
    try:
        codes = np.fromiter(map(seen.__getitem__, array.tolist()), np.intp, len(array))
    except TypeError as error:
        raise InputError(f"must hold labels such as text or numbers ({error})", name) from None
    return Coded(name, codes, objects(seen))


def _encode_close_integers(name: str, array: Array) -> Coded | None:
    """Integers that lie close together are their own codes, which saves a sort."""
    if not len(array):
        return None
    reach = min(len(array) + 64, np.iinfo(array.dtype).max)
    low, high = 0, int(as_unsigned(array).max())
    if high > reach:
        low, high = int(array.min()), int(array.max())
    if high - low > reach:
        return None
    labels = np.arange(high - low + 1, dtype=array.dtype) + low
    return Coded(name, array - low if low else array, labels)


def sort_order(name: str, labels: Array) -> Array:
    try:
        return np.argsort(labels, kind="stable")
    except TypeError as error:
        raise InputError(f"must hold one kind of label ({error})", name) from None


def natural(labels: Array) -> Array:
    """Plain numbers in a numeric array, whatever kind of column they came from."""
    if labels.dtype == object and set(map(type, labels)) in ({int}, {float}, {bool}):
        numeric = np.array(labels.tolist())
        if numeric.tolist() == labels.tolist():
            return numeric
    return labels
