"""The xlsx export: the tidy tables and their codebook, a sheet each.

XlsxWriter makes the workbook and each sheet's frame. It takes minutes over millions of rows, so
those are spelled a column at a time and put into the frames.
"""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import IO, Any
from xml.sax.saxutils import escape

import pyarrow as pa
import pyarrow.compute as pc
from xlsxwriter import Workbook

from crowdsurvey.archive import arrow
from crowdsurvey.archive.codebook import CODEBOOK, TABLES
from crowdsurvey.archive.package import Source, new_part
from crowdsurvey.seasons.models import Season
from crowdsurvey.survey import columns, joining

SHEET_ROWS = 1_048_575
"""What Excel holds under a header. A longer table goes on in another sheet."""
_UNIX_EPOCH = 25_569
"""In Excel's count of days."""
_FRAME = re.compile(r'(.*)<row r="2".*? s="(\d+)".*(</sheetData>.*)', re.DOTALL)
_TEXT = '<c t="inlineStr"><is><t{space}>{text}</t></is></c>'
_NOT_XML = re.compile("[\0-\b\v-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
"""Excel spells these as _x0000_."""


def write_workbook(season: Season, names: Sequence[str], source: Source, file: IO[bytes]) -> None:
    about = f"{season.name}. {'Simulated data. ' * season.simulated}Times are UTC."
    meanings = [{"meaning": about}] + [
        {"sheet": name, "column": column.name, "type": column.type, "meaning": column.description}
        for name in names
        for column in TABLES[name].columns
    ]
    tables = [(TABLES[name], source(name)) for name in names]
    sheets: dict[str, list[str]] = {}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for table, batches in [*tables, (CODEBOOK, arrow.from_rows(CODEBOOK, meanings))]:
            for number, some in groupby(_numbered(batches), itemgetter(0)):
                sheets[table.name if number == 1 else f"{table.name} {number}"] = table.names
                _write_sheet(archive, sheets, (batch for _, batch in some if batch))
        frames = _frames(sheets)
        for path in frames.namelist():
            if path not in archive.namelist():
                archive.writestr(path, frames.read(path))


def _numbered(batches: Iterable[arrow.Batch]) -> Iterator[tuple[int, arrow.Batch]]:
    """Each batch, or part of one, with its sheet's number. Even an empty table has a sheet."""
    yield 1, None
    done = 0
    for batch in batches:
        while part := batch[: SHEET_ROWS - done % SHEET_ROWS]:
            yield 1 + done // SHEET_ROWS, part
            done, batch = done + len(part), batch[len(part) :]


def _frames(sheets: dict[str, list[str]]) -> zipfile.ZipFile:
    """A workbook whose sheets hold their header and, to show the style of times, one date."""
    content = io.BytesIO()
    options = {"in_memory": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}
    with Workbook(content, options) as book:
        for name, header in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(header) - 1, 19)
            sheet.write_row(0, 0, header, book.add_format({"bold": True}))
            sheet.write_datetime(1, 0, date.max)
    return zipfile.ZipFile(content)


def _write_sheet(
    archive: zipfile.ZipFile, sheets: dict[str, list[str]], batches: Iterable[arrow.Batch]
) -> None:
    """Write the last of the sheets."""
    path = f"xl/worksheets/sheet{len(sheets)}.xml"
    frame = re.sub("<dimension [^>]*>", "", _frames(sheets).read(path).decode())
    _, head, time_style, tail, _ = _FRAME.split(frame)

    def rows(batch: arrow.Batch) -> Any:
        cells = [arrow.spelled(values, partial(_cells, time_style)) for values in batch.columns]
        return joining.lines(cells, start="<row>", end="</row>", blank="<c/>")

    with new_part(archive, path) as part:
        part.write(head.encode())
        arrow.write_texts(batches, rows, part)
        part.write(tail.encode())


def _cells(time_style: str, values: Any) -> Any:
    """Text is always an inline string, so it can never run as a formula."""
    if values.type == pa.string() and arrow.is_plain(values):
        opening, closing = _TEXT.format(space="", text="|").split("|")
        return pc.binary_join_element_wise(opening, values, closing, "")
    opening = "<c><v>"
    if pa.types.is_timestamp(values.type):
        days = pc.divide(values.view(pa.int64()).cast(pa.float64(), safe=False), 86_400e6)
        values, opening = pc.add(days, _UNIX_EPOCH), f'<c s="{time_style}"><v>'
    if pa.types.is_floating(values.type):
        return pc.binary_join_element_wise(opening, values.cast(pa.string()), "</v></c>", "")
    return columns.mapped(values, _cell).dictionary_decode()


def _cell(value: str | int) -> str:
    if isinstance(value, bool):
        return f'<c t="b"><v>{value:d}</v></c>'
    if not isinstance(value, str):
        return f"<c><v>{value}</v></c>"
    text = _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", escape(value))
    space = ' xml:space="preserve"' * (text != text.strip())
    return _TEXT.format(space=space, text=text)
