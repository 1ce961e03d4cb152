"""The codebook's tables as Arrow batches, and as CSV text both ways."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv, parquet

from crowdsurvey import spreadsheets
from crowdsurvey.archive.codebook import LONG, Table
from crowdsurvey.archive.threads import behind
from crowdsurvey.survey import columns, joining
from crowdsurvey.survey.columns import Batch as Batch

_TYPES = {
    "string": pa.string(),
    "integer": pa.int64(),
    "number": pa.float64(),
    "boolean": pa.bool_(),
    "datetime": pa.timestamp("us", "UTC"),
}


def schema(table: Table) -> Any:
    return pa.schema([(column.name, _TYPES[column.type]) for column in table.columns])


def from_columns(table: Table, parts: Iterable[Mapping[str, Any]]) -> Iterator[Batch]:
    """Text may stay dictionary-encoded, which is quicker to write."""
    for part in parts:
        cells = []
        for field in schema(table):
            values = part[field.name]
            if not pa.types.is_dictionary(values.type):
                values = values.cast(field.type)
            cells.append(_by_text(values, _blank_as_missing))
        yield pa.record_batch(cells, table.names)


def from_rows(table: Table, rows: Iterable[Mapping[str, Any]]) -> Iterator[Batch]:
    rows = iter(rows)
    while some := list(islice(rows, columns.ROWS_AT_ONCE)):
        yield from from_columns(table, [pa.RecordBatch.from_pylist(some, schema(table))])


def write_csv(table: Table, batches: Iterable[Batch], file: IO[bytes]) -> None:
    """Text that a spreadsheet would run as a formula gets a leading quote."""
    file.write(f"{','.join(table.names)}\n".encode())
    write_texts(batches, csv_lines, file)


def write_texts(batches: Iterable[Batch], spell: Callable[[Batch], Any], file: IO[bytes]) -> None:
    """Write, end to end, the texts that `spell` joins for each batch."""
    list(behind(lambda texts: file.write(_content(texts)), behind(spell, batches)))


def write_parquet(
    table: Table, batches: Iterable[Batch], file: IO[bytes], about: dict[str, str]
) -> None:
    with parquet.ParquetWriter(file, schema(table).with_metadata(about)) as writer:
        list(behind(lambda batch: writer.write_batch(batch.cast(schema(table))), batches))


def csv_lines(batch: Batch) -> Any:
    return joining.lines([spelled(values, _csv_cells) for values in batch.columns], ",", end="\n")


def _csv_cells(values: Any) -> Any:
    """Arrow's own writer spells and quotes every cell afresh, which takes many times as long."""
    if pa.types.is_timestamp(values.type):
        return columns.stamps(values)
    return _quoted(values) if values.type == pa.string() else values.cast(pa.string())


def spelled(values: Any, spell: Callable[[Any], Any]) -> Any:
    """The column as text. `spell` takes a column too, but is spared most repeated values."""
    if values.null_count == len(values):
        return pa.nulls(len(values), pa.string())
    if values.type == pa.string() or pa.types.is_timestamp(values.type):
        return spell(values)
    coded = values if pa.types.is_dictionary(values.type) else values.dictionary_encode()
    return pa.DictionaryArray.from_arrays(coded.indices, spell(coded.dictionary), safe=False)


def _quoted(texts: Any) -> Any:
    if not is_plain(texts):
        guarded = _replaced(texts, f"({spreadsheets.NEEDS_GUARD})", r"'\1")
        texts = pc.replace_substring(guarded, '"', '""')
    return pc.binary_join_element_wise('"', texts, '"', "")


def is_plain(texts: Any) -> bool:
    """Names and hashes of letters and digits alone are most of an export, and need no escaping."""
    return bool(_content(texts).to_pybytes().isalnum())


def _content(texts: Any) -> Any:
    """The bytes of all the texts, end to end."""
    _, offsets, content = texts.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(texts) + 1, 4 * texts.offset)
    return content[bounds[0] : bounds[-1]]


def _by_text(values: Any, change: Callable[[Any], Any]) -> Any:
    """The column with its texts changed, if it holds text."""
    if pa.types.is_dictionary(values.type):
        return pa.DictionaryArray.from_arrays(values.indices, _by_text(values.dictionary, change))
    return change(values) if values.type == pa.string() else values


def _blank_as_missing(texts: Any) -> Any:
    """As a CSV file would have it."""
    blank = pc.equal(texts, "")
    return pc.if_else(blank, None, texts) if blank.true_count else texts


def read_csv(table: Table, file: IO[bytes]) -> Iterator[Batch]:
    """The inverse of `write_csv`."""
    # A block must hold the longest row, and Arrow reads some thirty blocks ahead.
    block = 1 << 19 if table.name in LONG else 4 << 20
    reader = csv.open_csv(
        file,
        csv.ReadOptions(use_threads=False, block_size=block),
        csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=True),
        csv.ConvertOptions(
            column_types=schema(table),
            include_columns=table.names,
            null_values=[""],
            strings_can_be_null=True,
        ),
    )
    for batch in reader:
        cells = [
            _replaced(values, spreadsheets.GUARDED, r"\1") if column.type == "string" else values
            for column, values in zip(table.columns, batch.columns, strict=True)
        ]
        whole = pa.record_batch(cells, schema=schema(table))
        yield from columns.in_parts([whole], columns.ROWS_AT_ONCE)


def _replaced(texts: Any, pattern: str, replacement: str) -> Any:
    """Most columns hold few distinct texts and need no change, which is quick to find out."""
    if not pc.match_substring_regex(pc.unique(texts), pattern).true_count:
        return texts
    return pc.replace_substring_regex(texts, pattern, replacement, max_replacements=1)
