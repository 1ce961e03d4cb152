"""From a file as it was saved to its text or its sheets, within limits."""

import bz2
import gzip
import io
import json
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from crowdsurvey.exchange.refusals import Refusal

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MEGABYTE = 1_000_000
MOST_BYTES = 1000 * MEGABYTE
MOST_PACKING = 250
"""Real tables pack by well under this factor, and a bomb by about a thousand."""
MOST_SHEET_CELLS = 30_000_000
BLOCK = 256 * 1024
ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "cp1252"]
"""One code page only, since a few accented names are too little to tell code pages apart."""

_WIDE_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}
"""Reddit's dumps are packed with it."""
_PACKINGS: dict[str, tuple[tuple[bytes, ...], Callable[[IO[bytes]], Any]]] = {
    "gzip": ((b"\x1f\x8b",), gzip.open),
    "bz2": (tuple(b"BZh%d1AY" % level for level in range(1, 10)), bz2.open),
    "xz": ((b"\xfd7zXZ\x00",), lzma.open),
    "zstd": (
        (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"),
        lambda file: zstd.open(file, options=_WIDE_WINDOW),
    ),
}
_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_JSON = re.compile(r'\s*(\{|\[\s*[{\]]|.*\n\{")')
"""In JSON Lines, the first line may be a comment or the end of a record that was cut."""
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Za-z]+)(\d{1,12})["'][^>/]*>""")


def size_of(file: IO[bytes]) -> int:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    return size


def _starts_with(file: IO[bytes], *marks: bytes) -> bool:
    file.seek(0)
    start = file.read(8)
    file.seek(0)
    return start.startswith(marks)


def _packing(file: IO[bytes]) -> str | None:
    found = (name for name, (marks, _) in _PACKINGS.items() if _starts_with(file, *marks))
    return next(found, None)


def is_packed(file: IO[bytes]) -> bool:
    return is_workbook(file) or _packing(file) is not None


def is_workbook(file: IO[bytes]) -> bool:
    return _starts_with(file, _ZIP)


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise Refusal(f"The file holds more than {MOST_BYTES // MEGABYTE:,} MB. Split it.")


def _check_packing(size: int, packed_size: int) -> None:
    if size > max(10 * MEGABYTE, MOST_PACKING * packed_size):
        raise Refusal(f"The file unpacks to more than {MOST_PACKING} times its size.")


class _Content(io.RawIOBase):
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._packing = _packing(file)
        self._stream = _PACKINGS[self._packing][1](file) if self._packing else file
        self._size = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            block = self._stream.read(min(len(buffer), BLOCK))
        except (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
            name = f"{self._packing} file" if self._packing else "file"
            raise Refusal(f"The {name} is damaged or cut short: {error}.") from error
        self._size += len(block)
        _check_packing(self._size, self._file.tell())
        buffer[: len(block)] = block
        return len(block)


def streamed(file: IO[bytes]) -> io.BufferedReader:
    """The file's content from its start, unpacked as it is read. Closing it leaves the file."""
    return io.BufferedReader(_Content(file), BLOCK)


@contextmanager
def unpacked(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """The file's content, whether or not it is packed, to be read as often as needed."""
    check_size(size_of(file))
    if not _packing(file):
        yield file
        return
    with TemporaryFile() as content, streamed(file) as stream:
        while block := stream.read(BLOCK):
            content.write(block)
            check_size(content.tell())
        yield content


def json_encoding(file: IO[bytes]) -> str | None:
    """The content's encoding, if it starts as a JSON object or a list of them does."""
    with streamed(file) as stream:
        start = stream.read(4096)
    file.seek(0)
    encoding = json.detect_encoding(start)
    return encoding if _JSON.match(start.decode(encoding, "replace")) else None


def encoding_of(file: IO[bytes]) -> str:
    import charset_normalizer

    if _starts_with(file, _OLD_EXCEL):
        raise Refusal("This is an old or password-protected Excel file. Save it as xlsx or CSV.")
    match = charset_normalizer.from_bytes(_sample(file), cp_isolation=ENCODINGS, threshold=1).best()
    if match is None:
        raise Refusal("The file is neither text nor a workbook. Save it as UTF-8 CSV or xlsx.")
    return match.encoding


def _sample(file: IO[bytes]) -> bytes:
    """A part of the file that shows its encoding, so that a large one need not fit in memory."""
    sample = b""
    while block := file.read(BLOCK):
        if len(block) == BLOCK and b"\n" not in block and b"\r" not in block:
            raise Refusal(f"A line is longer than {BLOCK:,} bytes, so this is not a table.")
        if not sample or (sample.isascii() and not block.isascii()):
            sample = block
            while sample[-1] > 127 and len(sample) < 2 * BLOCK and (rest := file.read(2)):
                sample += rest  # Never end inside a character.
    file.seek(0)
    return sample


def sheets(file: IO[bytes]) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """Each visible sheet's name and rows, with every cell as a CSV file would give it."""
    try:
        _check_workbook(file)
        file.seek(0)
        workbook = CalamineWorkbook.from_filelike(file)
        for about in workbook.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                if sheet.start is not None:
                    rows = sheet.iter_rows(preserve_errors=True)
                    yield about.name, ([_text(cell) for cell in row] for row in rows)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise Refusal(f"The file cannot be read as an xlsx workbook: {error}.") from error


def _text(cell: object) -> str:
    if isinstance(cell, CellError):
        return cell.value
    # Spreadsheets show 15 digits; the rest is binary noise, as in 0.1 + 0.2.
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def _check_workbook(file: IO[bytes]) -> None:
    """A sheet is loaded as a full grid, so one far-off cell in a tiny file could fill memory."""
    packed_size = size_of(file)
    with zipfile.ZipFile(file) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise Refusal("This zip file is not an xlsx workbook. Import a CSV or xlsx file.")
        size = sum(part.file_size for part in archive.infolist())
        check_size(size)
        _check_packing(size, packed_size)
        for part in archive.infolist():
            with archive.open(part) as stream:
                if _grid_size(stream) > MOST_SHEET_CELLS:
                    raise Refusal(
                        f"A sheet spans more than {MOST_SHEET_CELLS:,} cells. "
                        "Delete stray cells far from the table, or save it as CSV."
                    )


def _grid_size(xml: IO[bytes]) -> int:
    width = height = 0
    tail = b""
    while block := xml.read(BLOCK):
        if cells := _FILLED_CELL.findall(tail + block):
            columns, rows = zip(*cells, strict=True)
            width = max(width, *map(_column_number, set(columns)))
            height = max(height, *map(int, set(rows)))
        tail = block[-200:]
    return width * height


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters.upper()[:-9:-1]))
