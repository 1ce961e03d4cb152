"""Dates and times as files spell them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from dateutil import parser

from crowdsurvey.exchange.refusals import BadCell, Question, quoted
from crowdsurvey.seasons.models import YEARS

DAY_FIRST = "day-first"
MONTH_FIRST = "month-first"

_NUMERIC = re.compile(r"(?<![\d:./-])(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_EXCEL_SERIAL = re.compile(r"\d{5}([.,]\d+)?")
_EXCEL_EPOCH = datetime.fromisoformat("1899-12-30")
_UNLIKE_DAYS = [datetime.fromisoformat(day) for day in ("2000-01-01", "2004-03-03")]
# Only abbreviations with one meaning in sport. People write EST all year round, so it is a place.
_ZONES = {
    "UTC": ["UTC", "GMT", "Z"],
    "America/New_York": ["ET", "EST", "EDT"],
    "America/Los_Angeles": ["PT", "PST", "PDT"],
    "Europe/London": ["BST"],
    "Europe/Paris": ["CET", "CEST"],
}


def needs_order(text: str) -> bool:
    return bool(_NUMERIC.search(text))


def date_order(cells: Iterable[tuple[int, str]], column: str) -> str:
    """Whether a column of (row, text) puts the day or the month first. Asks if nothing tells."""
    unsettled = None
    for row, text in cells:
        if match := _NUMERIC.search(text):
            first, second = int(match[1]), int(match[3])
            if max(first, second) > 12:
                return DAY_FIRST if first > 12 else MONTH_FIRST
            if first != second and not unsettled:
                unsettled = f"Row {row}, column {column}: {quoted(text)}"
    if unsettled:
        raise Question(f"{unsettled} could have the day or the month first.", "date_order")
    return DAY_FIRST


def stated_order(cells: Iterable[tuple[int, str]], chosen: str | None) -> str:
    """For a format that puts the day first, unless a spreadsheet has plainly turned it round."""
    try:
        return chosen or date_order(cells, "")
    except Question:
        return DAY_FIRST


def day_and_time(day: str, clock: str | None, order: str) -> datetime:
    start = moment(day, order)
    return moment(f"{start:%Y-%m-%d} {clock}") if clock else start


def moment(text: str, order: str = DAY_FIRST) -> datetime:
    """The date and time, naive if the text names no zone. A bare date is that day's start."""
    try:
        value = _parse(text, order)
    except (ValueError, OverflowError):
        reading = f", read {order}," if _NUMERIC.search(text) else ""
        raise BadCell(
            f"{quoted(text)}{reading} is not a full date. Write it as 2026-09-13 16:25."
        ) from None
    if value.year not in YEARS:
        raise BadCell(f"{quoted(text)} is not between the years {YEARS[0]} and {YEARS[-1]}.")
    return value


def _parse(text: str, order: str) -> datetime:
    if len(text) > 100:
        raise ValueError(text)
    if _EXCEL_SERIAL.fullmatch(text):
        return _EXCEL_EPOCH + timedelta(minutes=round(float(text.replace(",", ".")) * 1440))
    if match := _NUMERIC.search(text):
        first, mark, second, year = match.groups()
        day, month = (first, second) if order == DAY_FIRST else (second, first)
        if len(year) == 2:
            if mark == "-":
                raise BadCell(f"{quoted(text)} could start or end with the year. Write it in full.")
            year = str(parser.parserinfo().convertyear(int(year)))
        text = text.replace(match[0], f"{year}-{month:0>2}-{day:0>2}")
    text = re.sub(r"(?<= )(\d\d?)[.h](\d\d)(?= |$)", r"\1:\2", text)
    # dateutil reads UTC+2 as POSIX does, two hours behind.
    text = re.sub(r"(UTC|GMT) ?(?=[+-]\d)", "", text)
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    one, other = (parser.parse(text, default=day, tzinfos=_zone) for day in _UNLIKE_DAYS)
    if one != other:
        raise ValueError("The day, month or year is missing.")
    return one


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name is None:
        return None
    for zone, names in _ZONES.items():
        if name in names:
            return ZoneInfo(zone)
    raise BadCell(f"{quoted(name)} is not a known time zone. Give an offset, such as +05:30.")


def instant(value: datetime, zone: ZoneInfo) -> datetime:
    """The time in UTC, taking a naive one to be in `zone`."""
    if value.tzinfo is None:
        value = value.replace(tzinfo=zone)
        if value.utcoffset() != value.replace(fold=1).utcoffset() and value.time() != time():
            raise BadCell(
                f"The clocks change around {value:%Y-%m-%d %H:%M} in {zone}, so that time comes "
                "twice or never. Add its offset from UTC, such as +01:00."
            )
    return value.astimezone(UTC)
