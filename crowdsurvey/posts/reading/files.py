"""Cutting a file into batches, which any process can then read."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import IO, Any, NamedTuple

from crowdsurvey.exchange import dates, sources
from crowdsurvey.exchange.refusals import BadCell, Refusal, Skips
from crowdsurvey.exchange.tables import Layout, open_table
from crowdsurvey.posts.reading.platforms import loads

LAYOUT = Layout(("id", "created_at", "text"), ("author", "followers", "friends"), 100_000_000)
MOST_RECORD = 10_000_000
"""Characters in a line of JSON, which may be a whole page of posts, or in a JSON document."""
BATCH_ROWS = 4000
BATCH_CHARACTERS = 2_000_000

_OPENING = re.compile(r"[\s\[{]+|\s*\[.*,\s*")
"""The first line of a document that is spread over several."""


class Batch(NamedTuple):
    """Only of what JSON can hold, since it may travel to another worker."""

    rows: list[tuple[int, Any]]
    """Each record's number, with its line of JSON or its cells."""
    columns: dict[str, int] | None
    time_zone: str
    date_order: str | None


@dataclass
class PostFile:
    file: IO[bytes]
    time_zone: str
    date_order: str | None
    progress: Callable[[float], None]
    skips: Skips = field(default_factory=Skips)
    notes: list[str] = field(default_factory=list)

    def batches(self) -> Iterator[Batch]:
        if encoding := sources.json_encoding(self.file):
            self.skips.unit = "Line"
            return self._json_batches(encoding)
        return self._table_batches()

    def _table_batches(self) -> Iterator[Batch]:
        with open_table(self.file, [LAYOUT], self.progress, self.skips) as table:
            rows, column = table.cells(), table.positions["created_at"]
            some = list(islice(rows, BATCH_ROWS))
            if self.date_order or not any(dates.needs_order(row[column]) for _, row in some):
                table.note_unread_columns()
                self.notes += table.notes
                while some:
                    yield Batch(some, table.positions, self.time_zone, self.date_order)
                    some = list(islice(rows, BATCH_ROWS))
                return
            # The date that tells the order may come last, so this pass only looks for it.
            times = ((number, row[column]) for number, row in chain(some, rows))
            self.date_order = dates.date_order(times, "created_at")
        self.skips = Skips()
        yield from self._table_batches()

    def _json_batches(self, encoding: str) -> Iterator[Batch]:
        size = sources.size_of(self.file)
        rows, length = [], 0
        # A byte that is not UTF-8 is kept as a surrogate, to spoil only its own line.
        with io.TextIOWrapper(sources.streamed(self.file), encoding, "surrogateescape") as text:
            try:
                for row in self._records(text):
                    rows.append(row)
                    length += len(row[1])
                    if len(rows) == BATCH_ROWS or length > BATCH_CHARACTERS:
                        self.progress(self.file.tell() / size)
                        yield Batch(rows, None, self.time_zone, self.date_order)
                        rows, length = [], 0
            except UnicodeError as error:
                raise Refusal(f"The file is not all {encoding} text. Save it as UTF-8.") from error
        if rows:
            yield Batch(rows, None, self.time_zone, self.date_order)

    def _records(self, text: io.TextIOWrapper) -> Iterator[tuple[int, str]]:
        number, first = 0, True
        while line := text.readline(MOST_RECORD):
            number += 1
            if len(line) == MOST_RECORD and not line.endswith("\n"):
                self.skips.add(number, "", f"It is longer than {MOST_RECORD:,} characters.")
                while (rest := text.readline(sources.BLOCK)) and not rest.endswith("\n"):
                    pass
            elif not line.isspace():
                if first and _OPENING.fullmatch(line):
                    yield number, _document(line + text.read(MOST_RECORD))
                else:
                    yield number, line
                first = False


def _document(content: str) -> str:
    advice = "Save it as JSON Lines, with a post or a page of posts on each line."
    if len(content) > MOST_RECORD:
        raise Refusal(f"The JSON document is longer than {MOST_RECORD:,} characters. {advice}")
    try:
        loads(content)
    except BadCell as fault:
        raise Refusal(f"{fault.cause} {advice}") from None
    return content
