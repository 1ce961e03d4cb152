"""From a file as it was saved to its text or its sheets, within limits."""

import bz2
import gzip
import io
import json
import lzma
import re
import signal
import subprocess
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any

from crowdsurvey import zips
from crowdsurvey.exchange import sheet_loader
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
MOST_SHEET_MEMORY = 100
"""Bytes of memory for each byte of a workbook."""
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
_TIDY_UP = "Delete stray cells far from the table, or save it as CSV."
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
        except MemoryError:
            raise Refusal(f"The {self._packing} file asks for too much memory to unpack.") from None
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
    sample = _sample(file)
    # Almost any bytes pass for UTF-16, but a table in it has a zero beside each separator.
    possible = [name for name in ENCODINGS if b"\0" in sample or "16" not in name]
    match = charset_normalizer.from_bytes(sample, cp_isolation=possible, threshold=1).best()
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


def sheets(file: IO[bytes], stack: ExitStack) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """Each visible sheet's name and rows, with every cell as a CSV file would give it.

    The rows can be read until `stack` is closed.
    """
    folder = Path(stack.enter_context(TemporaryDirectory()))
    try:
        _check_workbook(file)
        _load_sheets(file, folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise Refusal(f"The file cannot be read as an xlsx workbook: {error}.") from error
    for path in sorted(folder.iterdir()):
        lines = stack.enter_context(path.open())
        yield json.loads(next(lines)), map(json.loads, lines)


def _load_sheets(file: IO[bytes], folder: Path) -> None:
    memory = 200 * MEGABYTE + MOST_SHEET_MEMORY * size_of(file)
    command = [sys.executable, "-P", sheet_loader.__file__, str(folder), str(memory)]
    done = subprocess.run(command, input=file.read(), capture_output=True)
    if done.returncode == sheet_loader.UNREADABLE:
        raise zipfile.BadZipFile(done.stdout.decode(errors="replace").strip())
    if done.returncode == -signal.SIGABRT or b"MemoryError" in done.stderr:
        raise Refusal(f"The workbook needs far more memory than its size suggests. {_TIDY_UP}")
    if done.returncode:
        raise RuntimeError(done.stderr.decode(errors="replace").strip().rpartition("\n")[2])


def _check_workbook(file: IO[bytes]) -> None:
    """A sheet is loaded as a full grid, so one far-off cell in a tiny file could fill memory."""
    packed_size = size_of(file)
    with zipfile.ZipFile(file) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise Refusal("This zip file is not an xlsx workbook. Import a CSV or xlsx file.")
        size = zips.unpacked_size(archive)
        check_size(size)
        _check_packing(size, packed_size)
        for part in archive.infolist():
            with archive.open(part) as stream:
                if _grid_size(stream) > MOST_SHEET_CELLS:
                    raise Refusal(f"A sheet spans more than {MOST_SHEET_CELLS:,} cells. {_TIDY_UP}")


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
