"""Joining columns of text into lines.

Arrow's own join pays for every cell. Most of our columns hold few distinct texts, so neighbours
are joined once for each combination, and a line is then copied from a few long pieces.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

_ROWS_A_COMBINATION = 8
"""With fewer, it is quicker to leave two columns apart."""


@dataclass(frozen=True)
class _Piece:
    texts: Any
    codes: NDArray[np.int32]
    """Each row's position in `texts`."""


def lines(
    columns: Sequence[Any], separator: str = "", *, start: str = "", end: str = "", blank: str = ""
) -> Any:
    """Each row's texts, with `blank` for a missing one. A column may be dictionary-encoded."""
    rows = len(columns[0])
    zeros = np.zeros(rows, np.int32)
    opening, between, closing, empty = (
        _Piece(pa.array([text], pa.string()), zeros) for text in (start, separator, end, blank)
    )
    parts = [opening] if start else []
    for at, column in enumerate(columns):
        parts += [between] if at and separator else []
        parts.append(empty if column.null_count == rows else _piece(column, blank))
    parts += [closing] if end else []

    pieces = parts[:1]
    for part in parts[1:]:
        pieces[-1:] = _combined(pieces[-1], part, rows // _ROWS_A_COMBINATION)
    return _laid_out(pieces)


def _piece(column: Any, blank: str) -> _Piece:
    if not pa.types.is_dictionary(column.type):
        return _Piece(_filled(column, blank), np.arange(len(column), dtype=np.int32))
    texts, codes = _filled(column.dictionary, blank), column.indices
    if codes.null_count:
        codes = codes.fill_null(len(texts))
        texts = pa.concat_arrays([texts, pa.array([blank])])
    return _Piece(texts, codes.to_numpy().astype(np.int32, copy=False))


def _filled(texts: Any, blank: str) -> Any:
    return texts.fill_null(blank) if texts.null_count else texts


def _combined(left: _Piece, right: _Piece, most: int) -> list[_Piece]:
    """One piece, if it needs no more than `most` texts, or else both as they are."""
    many, more = len(left.texts), len(right.texts)
    if max(many, more) > most:
        return [left, right]
    if more == 1:
        ones, others, codes = left.texts, right.texts[0], left.codes
    elif many == more and np.array_equal(left.codes, right.codes):
        ones, others, codes = left.texts, right.texts, left.codes
    elif many * more <= most:
        first, second = np.divmod(np.arange(many * more), more)
        ones, others = left.texts.take(first), right.texts.take(second)
        codes = left.codes * more + right.codes
    else:
        return [left, right]
    return [_Piece(pc.binary_join_element_wise(ones, others, ""), codes)]


def _laid_out(pieces: list[_Piece]) -> Any:
    """Taking the pieces row by row leaves whole lines end to end."""
    rows, first = len(pieces[0].codes), 0
    order = np.empty((rows, len(pieces)), np.int32)
    for at, piece in enumerate(pieces):
        order[:, at] = piece.codes + first
        first += len(piece.texts)
    taken = pa.concat_arrays([piece.texts for piece in pieces]).take(order.ravel())
    _, offsets, content = taken.buffers()
    bounds = np.frombuffer(offsets, np.int32, order.size + 1)[:: len(pieces)].copy()
    return pa.StringArray.from_buffers(rows, pa.py_buffer(bounds), content)
