"""The one table reader: it finds the header, then hands out parsed rows in batches."""

import csv
import difflib
import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, compress, islice
from operator import itemgetter
from typing import IO, Any, Self

from crowdsurvey.exchange import sources
from crowdsurvey.exchange.cells import clean, word_key
from crowdsurvey.exchange.refusals import BadCell, Faults, NoHeader, Refusal, Skips, quoted
from crowdsurvey.forecasts.wording import counted

MOST_COLUMNS = 500
MOST_TITLE_ROWS = 50
BATCH_ROWS = 2000
MOST_BATCH_CHARACTERS = 20_000_000
SEPARATORS = ",;\t|"
SYNONYMS = {"hometeam": "home", "awayteam": "away", "kickofftime": "time"}
SYNONYMS |= dict.fromkeys(["matchday", "matchweek", "gameweek"], "week")

Rows = Iterator[tuple[int, list[str]]]
"""Each row's number, as a spreadsheet shows it, and its cells."""
Parsers = Mapping[str | tuple[str, ...], Callable[..., Any]]
"""A parser for each column, or for several required columns that are read together."""


@dataclass(frozen=True)
class Layout:
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    most_rows: int = 50_000
    ragged: bool = False
    """Its publisher writes cells beyond the header, and they mean nothing."""
    least_columns: int = 0
    """Marks the header of a file whose columns' names are not known."""

    def positions(self, header: list[str]) -> dict[str, list[int]]:
        """Where each of the layout's columns stands in a row, if that row is the header."""
        columns = {word_key(column): column for column in self.required + self.optional}
        found: dict[str, list[int]] = {}
        for position, cell in enumerate(header[:MOST_COLUMNS]):
            key = word_key(cell)
            if column := columns.get(key) or columns.get(SYNONYMS.get(key, key)):
                found.setdefault(column, []).append(position)
        return found


@dataclass(frozen=True)
class _Header:
    """A row that may be the header of a layout."""

    number: int
    cells: list[str]
    layout: Layout

    @property
    def missing(self) -> list[str]:
        found = self.layout.positions(self.cells)
        return [column for column in self.layout.required if column not in found]

    @property
    def fits(self) -> bool:
        return self.likeness[0]

    @property
    def likeness(self) -> tuple[bool, int]:
        if self.layout.least_columns:
            filled = sum(bool(cell.strip()) for cell in self.cells)
            return filled >= self.layout.least_columns, filled
        return not self.missing, len(self.layout.required) - len(self.missing)

    def refusal(self) -> Refusal:
        if least := self.layout.least_columns:
            return NoHeader(f"The file has no header row with at least {least} columns.")
        needed = ", ".join(self.layout.required)
        if not self.likeness[1]:
            return NoHeader(f"The file has no header row with the columns {needed}.")
        lines = []
        taken = set(chain(*self.layout.positions(self.cells).values()))
        others = [clean(cell).casefold() for at, cell in enumerate(self.cells) if at not in taken]
        for column in self.missing:
            near = difflib.get_close_matches(column, others, n=1)
            advice = f" If {quoted(near[0])} is that column, rename it." if near else ""
            lines.append(f"Row {self.number}: the header has no column {column}.{advice}")
        return NoHeader("\n".join([*lines, f"The file needs the columns {needed}."]))


class _Memo(dict[Any, Any]):
    """Parses each distinct cell once, since a column seldom has many."""

    def __init__(self, columns: Sequence[str], parse: Callable[..., Any], required: bool) -> None:
        self.columns = columns
        self.parse = parse
        self.required = required
        self.failed = False

    def __missing__(self, cells: str | tuple[str, ...]) -> Any:
        if len(self) > 20_000:
            self.clear()
        written = [cells] if isinstance(cells, str) else cells
        texts = [clean(cell) for cell in written]
        value = None
        try:
            if all(texts):
                value = self.parse(*texts)
            elif self.required:
                at = texts.index("")
                blank = written[at].strip()
                cause = f"{quoted(blank)} stands for a blank." if blank else "The cell is empty."
                raise BadCell(cause, self.columns[at])
        except BadCell as fault:
            self.failed = True
            value = BadCell(fault.cause, fault.column or self.columns[0])
        self[cells] = value
        return value


class _Ration:
    """Bounds the text in a batch, since neither a row's cells nor a cell's lines have a limit."""

    def __init__(self) -> None:
        self.used = 0

    def take(self, characters: int) -> None:
        self.used += characters
        if self.used > MOST_BATCH_CHARACTERS:
            raise Refusal(
                f"The rows are too long: {BATCH_ROWS:,} of them may hold at most "
                f"{MOST_BATCH_CHARACTERS:,} characters. Delete the columns that are not needed."
            )

    def blocks(self, text: IO[str]) -> Iterator[list[str]]:
        self.used = 0
        while lines := text.readlines(io.DEFAULT_BUFFER_SIZE):
            self.take(len("".join(lines)))
            yield lines


class Table:
    def __init__(self, header: _Header, rows: Rows, notes: list[str]) -> None:
        self.layout = header.layout
        self.notes = notes
        """How the file was read, where its owner may want to know."""
        self.faults = Faults()
        self.header = header.cells
        self.header_row = header.number
        self._rows = rows
        self.ration = _Ration()
        self.positions: dict[str, int] = {}
        if len(header.cells) > MOST_COLUMNS:
            raise Refusal(f"The file has more than {MOST_COLUMNS} columns.")
        for column, positions in header.layout.positions(header.cells).items():
            if len(positions) > 1:
                raise Refusal(f"Row {header.number}: the header has two columns named {column}.")
            self.positions[column] = positions[0]

    @classmethod
    def of(cls, layout: Layout, rows: Rows, notes: list[str], faults: Faults) -> Self:
        """Rows that were made from another table, with a cell for each of the layout's columns."""
        table = cls(_Header(0, [*layout.required, *layout.optional], layout), rows, notes)
        table.faults = faults
        return table

    def note_unread_columns(self) -> None:
        """A misspelt optional column would otherwise be lost in silence."""
        read = self.positions.values()
        names = [clean(cell) for at, cell in enumerate(self.header) if at not in read]
        if any(names):
            self.notes.append(f"Columns not read: {', '.join(map(quoted, filter(None, names)))}.")

    def batches(self, parsers: Parsers) -> Iterator[list[list[Any]]]:
        """Row numbers, then a list of values for each parser. A blank optional cell is None.

        Rows with faults are left out, and the file is refused when the table is closed.
        """
        memos = []
        for key, parse in parsers.items():
            columns = [key] if isinstance(key, str) else key
            memos.append(_Memo(columns, parse, columns[0] in self.layout.required))
        for numbers, rows in self._batches():
            batch = [numbers, *(self._values(memo, rows) for memo in memos)]
            yield self._without_faults(batch) if any(memo.failed for memo in memos) else batch

    def cells(self) -> Rows:
        """Each row as it was written, with a cell for every column of the header."""
        for numbers, rows in self._batches():
            yield from zip(numbers, rows, strict=True)

    def _batches(self) -> Iterator[tuple[list[int], list[list[str]]]]:
        count = 0
        while True:
            numbers, rows = self._next_rows()
            if not rows:
                break
            count += len(rows)
            if count > self.layout.most_rows:
                raise Refusal(f"The file has more than {self.layout.most_rows:,} rows. Split it.")
            yield numbers, rows
        if not count:
            self.faults.refuse_if_any()
            raise Refusal("The file has a header but no rows.")

    def rows(self, parsers: Parsers) -> Iterator[tuple[Any, ...]]:
        """As `batches`, a row at a time."""
        for batch in self.batches(parsers):
            yield from zip(*batch, strict=True)

    def _next_rows(self) -> tuple[list[int], list[list[str]]]:
        numbers, rows = [], []
        self.ration.used = 0
        header, width = self.header, len(self.header)
        for number, row in self._rows:
            # Files that were joined together repeat their header.
            if ((not row or not row[0].strip()) and not "".join(row).strip()) or row == header:
                continue
            if len(row) != width:
                if not self.layout.ragged and "".join(row[width:]).strip():
                    cause = "It has more cells than the header. Quote any that hold the separator."
                    self.faults.add(number, "", cause)
                    continue
                row = row[:width] + [""] * (width - len(row))
            numbers.append(number)
            rows.append(row)
            if len(rows) == BATCH_ROWS:
                break
        return numbers, rows

    def _values(self, memo: _Memo, rows: list[list[str]]) -> list[Any]:
        if memo.columns[0] not in self.positions:
            return [None] * len(rows)
        cells = itemgetter(*(self.positions[column] for column in memo.columns))
        return list(map(memo.__getitem__, map(cells, rows)))

    def _without_faults(self, batch: list[list[Any]]) -> list[list[Any]]:
        sound = []
        for number, *values in zip(*batch, strict=True):
            faults = [value for value in values if isinstance(value, BadCell)]
            for fault in faults:
                self.faults.add(number, fault.column, fault.cause)
            sound.append(not faults)
        return [list(compress(values, sound)) for values in batch]


@contextmanager
def open_table(
    file: IO[bytes],
    layouts: Sequence[Layout],
    progress: Callable[[float], None] = lambda done: None,
    skips: Skips | None = None,
) -> Iterator[Table]:
    """The table in a CSV or xlsx file, under the first header that fits one of the layouts.

    With `skips`, broken rows are noted there and left out, and do not refuse the file.
    """
    with sources.unpacked(file) as content, ExitStack() as stack:
        if sources.is_workbook(content):
            table = _sheet_table(content, layouts, stack)
        else:
            errors = "replace" if skips else "strict"
            text = io.TextIOWrapper(content, sources.encoding_of(content), errors, newline="")
            stack.callback(text.detach)
            table = _text_table(content, text, layouts, progress, skips)
        table.faults = skips or table.faults
        yield table
        table.faults.refuse_if_any()


def _best_header(rows: Rows, layouts: Sequence[Layout]) -> _Header:
    """Leaves `rows` just below the header, if there is one."""
    best = _Header(0, [], layouts[0])
    for number, cells in islice(rows, MOST_TITLE_ROWS):
        headers = [_Header(number, cells, layout) for layout in layouts]
        best = max(best, *headers, key=lambda header: header.likeness)
        if best.fits:
            break
    return best


def _sheet_table(file: IO[bytes], layouts: Sequence[Layout], stack: ExitStack) -> Table:
    best = _Header(0, [], layouts[0])
    tables = {}
    for name, cells in sources.sheets(file, stack):
        rows = enumerate(cells, 1)
        header = _best_header(rows, layouts)
        best = max(best, header, key=lambda header: header.likeness)
        if header.fits:
            tables[name] = Table(header, rows, [])
        if len(tables) > 1:
            first, second = map(quoted, tables)
            raise Refusal(f"The sheets {first} and {second} both fit. Save each as its own file.")
    if not tables:
        raise best.refusal()
    return tables.popitem()[1]


def _csv_cause(error: csv.Error) -> str:
    return f"A quotation mark is left open or misplaced ({error})."


def _recovering(
    parse: Callable[[Iterator[str]], Iterator[list[str]]], lines: Iterator[str], skips: Skips
) -> Iterator[list[str]]:
    """Rows, with a blank for a broken one. The lines that an open quote swallowed are not lost."""
    taken: list[str] = []

    def noted(source: Iterator[str]) -> Iterator[str]:
        for line in source:
            taken.append(line)
            yield line

    again: list[str] = []
    number = fresh_from = 0
    while True:
        returned = iter(again)
        try:
            for row in parse(noted(chain(returned, lines))):
                number += 1
                fresh_from -= len(taken)
                taken.clear()
                yield row
            return
        except csv.Error as error:
            number += 1
            # A line is given back only once, or a file of open quotes would take quadratic time.
            lost = max(1, min(fresh_from, len(taken)))
            more = f" It took the next {counted(lost - 1, 'line')} with it." if lost > 1 else ""
            skips.add(number, "", _csv_cause(error) + more)
            again = taken[lost:] + list(returned)
            fresh_from = len(again)
            taken.clear()
            yield []


def _text_table(
    file: IO[bytes],
    text: io.TextIOWrapper,
    layouts: Sequence[Layout],
    progress: Callable[[float], None],
    skips: Skips | None,
) -> Table:
    if not (size := sources.size_of(file)):
        raise Refusal("The file is empty.")
    ration = _Ration()

    def rows(separator: str, strict: bool) -> Rows:
        number = 0
        try:
            text.seek(0)
            first = text.readline().removeprefix("\ufeff")
            # Excel hides its `sep=` line, so that line has no row number.
            rest = chain.from_iterable(ration.blocks(text))
            lines = chain([] if first.lstrip('"').startswith("sep=") else [first], rest)
            parse = partial(csv.reader, delimiter=separator, skipinitialspace=True, strict=strict)
            reader = _recovering(parse, lines, skips) if strict and skips else parse(lines)
            for number, row in enumerate(reader, 1):
                yield number, row
                if not number % BATCH_ROWS:
                    progress(file.tell() / size)
                    if number > 2 * max(layout.most_rows for layout in layouts) + 2**20:
                        raise Refusal("The file has too many blank or broken rows.")
        except csv.Error as error:
            if strict:
                raise Refusal(f"Row {number + 1}: {_csv_cause(error)}") from error
        except UnicodeError as error:
            cause = f"The file is not all {text.encoding} text. Save it as UTF-8."
            raise Refusal(f"After row {number}: {cause}") from error

    headers = {mark: _best_header(rows(mark, strict=False), layouts) for mark in SEPARATORS}
    separator = max(headers, key=lambda mark: headers[mark].likeness)
    header = headers[separator]
    if not header.fits:
        raise header.refusal()
    notes = []
    if text.encoding == "cp1252":
        notes.append("The text was read as Western European. If names look wrong, save as UTF-8.")
    table = Table(header, islice(rows(separator, strict=True), header.number, None), notes)
    table.ration = ration
    return table
