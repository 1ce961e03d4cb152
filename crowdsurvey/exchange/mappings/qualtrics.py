"""What Qualtrics puts around the answers: header rows, personal details, previews and spam."""

import csv
import io
import re
from collections import Counter
from itertools import chain, islice, repeat
from tempfile import TemporaryFile
from typing import IO

from xlsxwriter.utility import xl_col_to_name

from crowdsurvey.exchange import cells
from crowdsurvey.exchange.refusals import BadCell, NoHeader
from crowdsurvey.exchange.tables import Layout, Rows, Table, open_table
from crowdsurvey.forecasts.wording import counted

MOST_ROWS = 1_000_000
RESPONSE_ID = "ResponseId"
LAYOUT = Layout((RESPONSE_ID,), ("Status", "DistributionChannel"), MOST_ROWS)
_UNANSWERED = ("-99", "-99.0")
"""What an export can be told to write for a question that was seen and skipped."""

_TELLTALES = ["IPAddress", "RecipientEmail", "RecipientLastName", "LocationLatitude", "ResponseSet"]
_PRIVATE = re.compile(
    r"(start|end|recorded)date|ipaddress|progress|durationinseconds|finished|userlanguage"
    r"|recipient(lastname|firstname|email)|external(data)?reference|responseset|name|emailaddress"
    r"|location(latitude|longitude|accuracy)"
)
"""Every standard column, new or old, but for the three that `LAYOUT` reads."""
_DISPLAY_ORDER = re.compile(r"_DO(_\w+)?$")
"""Ends the name of a column that repeats a question's text, but holds no answers."""
_LEFT_OUT = {"spam": 8, "preview": 1, "test": 2}
"""The word in a status, and its bit in a numeric one."""
_NOUNS = {"spam": "spam response", "preview": "preview", "test": "test response"}
_GENUINE = {"", "ipaddress", "normal", "imported", "offline", "ex"}


def _private_positions(header: list[str]) -> list[int]:
    return [at for at, name in enumerate(header) if _PRIVATE.fullmatch(cells.word_key(name))]


def without_personal_data(file: IO[bytes]) -> IO[bytes]:
    """A copy with those columns emptied, if it has any. Rows and columns keep their places."""
    layouts = [Layout((name,), most_rows=MOST_ROWS) for name in _TELLTALES]
    try:
        with open_table(file, layouts) as table:
            return _emptied(table)
    except NoHeader:
        file.seek(0)
        return file


def _emptied(table: Table) -> IO[bytes]:
    text = io.TextIOWrapper(TemporaryFile(), "utf-8-sig", newline="")  # noqa: SIM115
    try:
        writer, private, last = csv.writer(text), _private_positions(table.header), 0
        for number, row in chain([(table.header_row, table.header)], table.cells()):
            for at in private if last else ():
                row[at] = ""
            writer.writerows([*repeat([], number - last - 1), row])
            last = number
        table.faults.refuse_if_any()
    except BaseException:
        text.close()
        raise
    copy = text.detach()
    copy.seek(0)
    return copy


class Export:
    """An export's questions and its genuine responses."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self.left_out: Counter[str] = Counter()
        rows = table.cells()
        top = list(islice(rows, 2))
        names = texts = table.header
        identifier = cells.clean(top[0][1][table.positions[RESPONSE_ID]])
        # The oldest exports have their texts in the header itself, under a row of V1, V2...
        if not self._is_tags(top[0][1]) and (
            self._is_tags(top[-1][1]) or re.fullmatch(r"(?!R_)\D+", identifier)
        ):
            texts = top.pop(0)[1]
        self._texts_row = texts
        self._rows = chain(top, rows)
        hidden = {*_private_positions(names), *table.positions.values()}
        hidden.remove(table.positions[RESPONSE_ID])
        names = [cells.clean(name) for name in names]
        uses = Counter(names)
        self.names = {
            at: name if uses[name] == 1 else f"{xl_col_to_name(at)} ({name[:40]})"
            for at, name in enumerate(names)
            if name and at not in hidden and not _DISPLAY_ORDER.search(name)
        }
        """The columns that a mapping may use, by position."""
        self.texts = {at: cells.clean(texts[at]) or names[at] for at in self.names}

    def _is_tags(self, row: list[str]) -> bool:
        return "ImportId" in row[self._table.positions[RESPONSE_ID]]

    def responses(self) -> Rows:
        for number, row in self._rows:
            if row == self._texts_row or self._is_tags(row):
                continue
            try:
                kind = self._kind(row)
            except BadCell:
                # The cell is not quoted: in a row that has slipped, it could be an IP address.
                cause = "This is not a known response type. Export numeric values, or in English."
                self._table.faults.add(number, "Status", cause)
                continue
            if kind:
                self.left_out[_NOUNS[kind]] += 1
            else:
                yield number, ["" if cell.strip() in _UNANSWERED else cell for cell in row]

    def _kind(self, row: list[str]) -> str | None:
        """Why the response does not count, if it does not."""
        status, channel = (
            cells.clean(row[at]) if (at := self._table.positions.get(name)) is not None else ""
            for name in LAYOUT.optional
        )
        bits = cells.whole(status, 0, 63) if cells.is_number(status) else 0
        for word, bit in _LEFT_OUT.items():
            if bits & bit or word in status.casefold() or word == channel.casefold():
                return word
        if not cells.is_number(status) and cells.word_key(status) not in _GENUINE:
            raise BadCell("")
        return None

    def notes(self) -> list[str]:
        counts = ", ".join(counted(count, noun) for noun, count in sorted(self.left_out.items()))
        notes = [f"Left out: {counts}."] if counts else []
        if "Status" not in self._table.positions:
            notes.append("The file has no column Status, so previews and spam may be in it.")
        return notes
