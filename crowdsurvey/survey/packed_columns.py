"""Having the database pack each column into one value, for Arrow to unpack.

The driver makes a Python object of each cell, and needs the interpreter for each row. Here only
texts become objects, and other threads run while the database works. Every value arrives exactly.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
from django.db import connection
from pyarrow import csv

_BLANK = 2**63 - 1
"""As eight bytes, this is past any key, an infinite time, and a NaN that no sum gives."""


def fetch(cursor: Any, sql: str, values: Sequence[Any], schema: Any) -> Any:
    """The query's rows, in any order, as a record batch. The schema names its columns."""
    packed = [_pack(connection.ops.quote_name(each.name), each.type) for each in schema]
    cursor.execute(f"SELECT count(*), {', '.join(packed)} FROM ({sql}) AS found", values)
    count, *row = cursor.fetchone()
    if not count:
        return pa.RecordBatch.from_pylist([], schema)
    return pa.record_batch(list(map(_unpack, row, schema.types)), schema=schema)


def _pack(column: str, kind: Any) -> str:
    postgresql = connection.vendor == "postgresql"
    if kind == pa.string():
        text = f"CAST({column} AS TEXT)"
        return f"to_json(array_agg({text}))::text" if postgresql else f"json_group_array({text})"
    if kind == pa.bool_():
        return _pack(f"CAST({column} AS INT)", pa.int64())
    return _as_bytes(column, kind) if postgresql else _as_lines(column, kind)


def _unpack(packed: Any, kind: Any) -> Any:
    if kind == pa.string():
        return pa.array(orjson.loads(packed), kind)
    if kind == pa.bool_():
        return _unpack(packed, pa.int64()).cast(kind)
    return (_from_bytes if connection.vendor == "postgresql" else _from_lines)(packed, kind)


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
