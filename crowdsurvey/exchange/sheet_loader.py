"""A program that turns the workbook on its standard input into a file of rows for each sheet.

The library loads a whole sheet, with a copy of a shared text for each cell, and aborts when memory
runs out. So it runs apart from its caller, under a cap.
"""

import json
import resource
import sys
from contextlib import suppress
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

UNREADABLE = 3


def _text(cell: object) -> str:
    if isinstance(cell, CellError):
        return cell.value
    # Spreadsheets show 15 digits; the rest is binary noise, as in 0.1 + 0.2.
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def _load(folder: Path) -> None:
    """Each file is JSON Lines: the sheet's name, then its rows."""
    workbook = CalamineWorkbook.from_filelike(sys.stdin.buffer)
    for number, about in enumerate(workbook.sheets_metadata):
        if about.visible == SheetVisibleEnum.Visible:
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            if sheet.start is not None:
                with (folder / f"{number:06}").open("w") as file:
                    print(json.dumps(about.name), file=file)
                    for row in sheet.iter_rows(preserve_errors=True):
                        print(json.dumps([_text(cell) for cell in row]), file=file)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # A lower cap is in force already.
        resource.setrlimit(resource.RLIMIT_DATA, (int(sys.argv[2]),) * 2)
    try:
        _load(Path(sys.argv[1]))
    except CalamineError as error:
        print(error)
        sys.exit(UNREADABLE)
