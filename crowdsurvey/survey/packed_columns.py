"""Having the database pack each column of numbers or times into one value, for Arrow to unpack.

The driver makes a Python object of each cell, and holds the interpreter while it does. This makes
one of each column, and other threads can run meanwhile. Every value arrives exactly.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from django.db import connection
from pyarrow import csv

_BLANK = 2**63 - 1
"""As eight bytes, this is past any key, an infinite time, and a NaN that no sum gives."""


def can_hold(kind: Any) -> bool:
    return bool(kind in (pa.int64(), pa.float64()) or pa.types.is_timestamp(kind))


def fetch(cursor: Any, sql: str, values: Sequence[Any], schema: Any) -> Any:
    """The query's rows, in any order, as a record batch. The schema names its columns."""
    if connection.vendor == "postgresql":
        pack, unpack = _as_bytes, _from_bytes
    else:
        pack, unpack = _as_lines, _from_lines
    packed = ", ".join(pack(connection.ops.quote_name(each.name), each.type) for each in schema)
    cursor.execute(f"SELECT {packed} FROM ({sql}) AS found", values)
    row = cursor.fetchone()
    if row[0] is None:
        return pa.RecordBatch.from_pylist([], schema)
    return pa.record_batch(list(map(unpack, row, schema.types)), schema=schema)


def _as_bytes(column: str, kind: Any) -> str:
    send = "int8send"
    if pa.types.is_floating(kind):
        send = "float8send"
    elif pa.types.is_timestamp(kind):
        send = "timestamptz_send"
    return f"string_agg(coalesce({send}({column}), int8send({_BLANK})), NULL)"


def _from_bytes(packed: bytes, kind: Any) -> Any:
    cells = np.frombuffer(packed, ">i8").astype(np.int64)
    known = cells != _BLANK
    if pa.types.is_timestamp(kind):
        cells += np.datetime64("2000-01-01", "us").astype(np.int64)  # PostgreSQL counts from then.
    buffers = np.packbits(known, bitorder="little"), cells
    return pa.Array.from_buffers(kind, len(cells), list(map(pa.py_buffer, buffers)))


def _as_lines(column: str, kind: Any) -> str:
    spelled = column
    if pa.types.is_floating(kind):
        # `float_repr` calls Python, which most of our numbers do not need to be spelled exactly.
        whole, thousandths = f"CAST({column} AS INT)", f"CAST({column} * 1000 + 0.5 AS INT)"
        spelled = f"""CASE
            WHEN {column} IS NULL THEN NULL
            WHEN {column} = {whole} THEN {whole}
            WHEN {column} = {thousandths} / 1000.0 THEN {thousandths} || 'e-3'
            ELSE float_repr({column}) END"""
    return f"CAST(group_concat(ifnull({spelled}, '-'), '\n') AS BLOB)"


def _from_lines(packed: bytes, kind: Any) -> Any:
    if not packed.strip(b"-\n"):
        return pa.nulls(packed.count(b"-"), kind)
    spelled = pa.timestamp("us") if pa.types.is_timestamp(kind) else kind
    table = csv.read_csv(
        pa.py_buffer(packed),
        csv.ReadOptions(use_threads=False, column_names=["cell"]),
        convert_options=csv.ConvertOptions(column_types={"cell": spelled}, null_values=["-"]),
    )
    return table["cell"].combine_chunks().view(kind)
