"""A batch's posts, checked and in one shape."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from operator import itemgetter
from typing import Any, NamedTuple

from crowdsurvey.exchange import cells
from crowdsurvey.exchange.refusals import BadCell, Refusal
from crowdsurvey.forecasts.wording import counted
from crowdsurvey.posts.reading import platforms
from crowdsurvey.posts.reading.files import LAYOUT, Batch, PostFile
from crowdsurvey.posts.reading.times import Clock
from crowdsurvey.spreadsheets import GUARDED

MOST_TEXT = 50_000
MOST_NAME = 200
MOST_FOLLOWERS = 10**12

_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,. '’]\d{3})+")


class Record(NamedTuple):
    id: str
    series: str
    written: datetime
    at: datetime
    """When it was written or, if later, last edited."""
    text: str
    repost: bool
    author: str
    followers: int | None
    friends: int | None


class Tally(NamedTuple):
    """How the reading of one batch went."""

    posts: int
    zoneless: int
    faults: list[tuple[int, str, str]]


@dataclass
class Account:
    """How the reading of a whole file went."""

    file: PostFile
    posts: int = field(default=0, init=False)
    _zoneless: int = field(default=0, init=False)

    def add(self, tally: Tally) -> None:
        posts, zoneless, faults = tally
        self.posts += posts
        self._zoneless += zoneless
        for fault in faults:
            self.file.skips.add(*fault)

    def notes(self) -> list[str]:
        """What the file's owner should know. A file with no post that can be read is refused."""
        skipped = self.file.skips.lines()
        if not self.posts:
            raise Refusal("\n".join(["The file holds no post that can be read.", *skipped]))
        notes = list(self.file.notes)
        if self._zoneless:
            times = counted(self._zoneless, "time")
            notes.append(f"Read {times} with no zone as {self.file.time_zone}.")
        return notes + skipped


def read(batch: Batch) -> tuple[list[Record], Tally]:
    rows, columns, time_zone, date_order = batch
    clock = Clock(time_zone, date_order)
    records: list[Record] = []
    faults: list[tuple[int, str, str]] = []

    def skip(number: int, fault: BadCell) -> None:
        faults.append((number, fault.column, _storable(fault.cause)))

    def from_json() -> Iterator[tuple[int, Any]]:
        for number, line in rows:
            try:
                value = platforms.loads(line)
            except BadCell as fault:
                skip(number, fault)
                continue
            for item in platforms.items(value):
                try:
                    if fields := platforms.fields(item):
                        yield number, fields
                except BadCell as fault:
                    skip(number, fault)

    for number, fields in _from_cells(rows, columns) if columns else from_json():
        try:
            records.append(_record(clock, *fields))
        except BadCell as fault:
            skip(number, fault)
    return records, Tally(len(records), clock.zoneless, faults)


def _from_cells(rows: list[tuple[int, Any]], columns: dict[str, int]) -> Iterator[tuple[int, Any]]:
    pick = itemgetter(*(columns.get(name, -1) for name in LAYOUT.required + LAYOUT.optional))
    text = columns["text"]
    for number, row in rows:
        row = [*row, None]  # What an absent column picks.
        if row[text].startswith("'"):
            row[text] = re.sub(GUARDED, r"\1", row[text])
        yield number, pick(row)


def _record(
    clock: Clock,
    post_id: Any,
    created_at: Any,
    text: Any,
    author: Any,
    followers: Any,
    friends: Any,
    edited_at: Any = None,
    repost: bool = False,
    series: str = "",
) -> Record:
    column = "id"
    try:
        if not (post_id := _name(post_id)):
            raise BadCell("It is empty.")
        column = "created_at"
        written, at = clock.span(created_at)
        if edited_at:
            column = "the time of its edit"
            at = max(at, clock.span(edited_at)[1])
        column = "text"
        if not isinstance(text, str):
            raise BadCell("It is not text.")
        if len(text) > MOST_TEXT:
            raise BadCell(f"It is longer than {MOST_TEXT:,} characters.")
        column = "author"
        author = _name(author) if author else ""
        column = "followers"
        followers = None if followers is None else _count(followers)
        column = "friends"
        friends = None if friends is None else _count(friends)
    except BadCell as fault:
        raise BadCell(fault.cause, column) from None
    return Record(post_id, series, written, at, _storable(text), repost, author, followers, friends)


def _storable(text: str) -> str:
    """PostgreSQL takes no NUL, and UTF-8 no half of an emoji."""
    text = text.replace("\0", " ")
    return text if text.isascii() else text.encode(errors="replace").decode()


def _name(value: Any) -> str:
    if not isinstance(value, str):
        if isinstance(value, dict | list | bool):
            raise BadCell("It is neither text nor a number.")
        value = "" if value is None else str(value)
    text: str = value
    if text.isascii() and text.isalnum() and len(text) <= MOST_NAME and text not in cells.BLANKS:
        return text
    return cells.name(cells.clean(_storable(text)), MOST_NAME)


def _count(value: Any) -> int | None:
    text = str(value)
    if text.isdecimal() and len(text) <= 12:
        return int(text)
    text = cells.clean(text)
    if text in ("", "-1"):  # Mastodon's word for a count that is hidden.
        return None
    digits = re.sub(r"\D", "", text) if _THOUSANDS.fullmatch(text) else text
    return cells.whole(digits, 0, MOST_FOLLOWERS)
