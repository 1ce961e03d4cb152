"""The codebook's tables as Arrow batches, and as CSV text both ways."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from crowdsurvey import spreadsheets
from crowdsurvey.archive.codebook import Table

Batch = Any
"""A `pyarrow.RecordBatch`."""

_TYPES = {
    "string": pa.string(),
    "integer": pa.int64(),
    "number": pa.float64(),
    "boolean": pa.bool_(),
    "datetime": pa.timestamp("us", "UTC"),
}


def schema(table: Table) -> Any:
    return pa.schema([(column.name, _TYPES[column.type]) for column in table.columns])


def batched(table: Table, rows: Iterable[Mapping[str, Any]]) -> Iterator[Batch]:
    rows = iter(rows)
    while some := list(islice(rows, 5000)):
        # Empty text is missing, as a CSV file would have it.
        columns = [
            [None if (cell := row[name]) == "" else cell for row in some] for name in table.names
        ]
        yield pa.record_batch(columns, schema=schema(table))


def write_csv(table: Table, batches: Iterable[Batch], file: IO[bytes]) -> None:
    """Text that a spreadsheet would run as a formula gets a leading quote."""
    file.write(f"{','.join(table.names)}\n".encode())
    for batch in batches:
        columns = list(batch.columns)
        for at, column in enumerate(table.columns):
            if column.type == "datetime":
                columns[at] = pc.strftime(columns[at], "%Y-%m-%dT%H:%M:%SZ")
            elif column.type == "string":
                columns[at] = _replaced(columns[at], f"({spreadsheets.NEEDS_GUARD})", r"'\1")
        text = pa.BufferOutputStream()
        csv.write_csv(
            pa.record_batch(columns, table.names), text, csv.WriteOptions(include_header=False)
        )
        file.write(text.getvalue())


def read_csv(table: Table, file: IO[bytes]) -> Iterator[Batch]:
    """The inverse of `write_csv`."""
    reader = csv.open_csv(
        file,
        csv.ReadOptions(use_threads=False, block_size=4 << 20),
        csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=True),
        csv.ConvertOptions(
            column_types=schema(table),
            include_columns=table.names,
            null_values=[""],
            strings_can_be_null=True,
        ),
    )
    for batch in reader:
        columns = [
            _replaced(values, spreadsheets.GUARDED, r"\1") if column.type == "string" else values
            for column, values in zip(table.columns, batch.columns, strict=True)
        ]
        yield pa.record_batch(columns, schema=schema(table))


def _replaced(texts: Any, pattern: str, replacement: str) -> Any:
    """Most columns hold few distinct texts and need no change, which is quick to find out."""
    if not pc.any(pc.match_substring_regex(pc.unique(texts), pattern)).as_py():
        return texts
    return pc.replace_substring_regex(texts, pattern, replacement, max_replacements=1)
