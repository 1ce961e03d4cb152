"""The xlsx export: the tidy tables and their codebook, a sheet each."""

from collections.abc import Iterable, Sequence
from itertools import chain, count, islice
from typing import IO, Any

from xlsxwriter import Workbook

from crowdsurvey.archive.codebook import TABLES
from crowdsurvey.archive.package import Source
from crowdsurvey.seasons.models import Season

SHEET_ROWS = 1_048_575
"""What Excel holds under a header. A longer table goes on in another sheet."""
_OPTIONS = {
    "constant_memory": True,
    "use_zip64": True,
    "remove_timezone": True,
    "default_date_format": "yyyy-mm-dd hh:mm:ss",
    "strings_to_formulas": False,
    "strings_to_urls": False,
}


def write_workbook(season: Season, names: Sequence[str], source: Source, file: IO[bytes]) -> None:
    with Workbook(file, _OPTIONS) as book:
        for name in names:
            batches = (zip(*b.to_pydict().values(), strict=True) for b in source(name))
            _add(book, name, TABLES[name].names, chain.from_iterable(batches))
        about = f"{season.name}. {'Simulated data. ' * season.simulated}Times are UTC."
        meanings = [
            (name, *vars(column).values()) for name in names for column in TABLES[name].columns
        ]
        _add(
            book,
            "codebook",
            ["sheet", "column", "type", "meaning"],
            [("", "", "", about), *meanings],
        )


def _add(book: Any, name: str, header: list[str], rows: Iterable[Sequence[Any]]) -> None:
    rows = iter(rows)
    for part in count(1):
        sheet = book.add_worksheet(name if part == 1 else f"{name} {part}")
        # Even with formulas off, the general `write` would take "{=…}" for an array formula.
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(header) - 1, 19)
        sheet.write_row(0, 0, header, book.add_format({"bold": True}))
        for number, row in enumerate(islice(rows, SHEET_ROWS), start=1):
            sheet.write_row(number, 0, row)
        if (following := next(rows, None)) is None:
            return
        rows = chain([following], rows)
