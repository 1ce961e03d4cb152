"""When a post was written, however its source spells that."""

import re
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from crowdsurvey.exchange import cells, dates
from crowdsurvey.exchange.refusals import BadCell, Question, quoted
from crowdsurvey.seasons.models import YEARS

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_X = re.compile(rf"\w\w\w ({'|'.join(_MONTHS)}) (\d\d) (\d\d:\d\d:\d\d) ([+-]\d{{4}}) (\d{{4}})")
_UNIX = re.compile(r"(\d{9,10})((?:\d{3}){0,3})(?:\.(\d+))?")
"""Seconds, then the further digits of milliseconds, microseconds or nanoseconds."""


class Clock:
    def __init__(self, time_zone: str, date_order: str | None) -> None:
        self._zone = ZoneInfo(time_zone)
        self._order = date_order
        self.zoneless = 0
        """How many times named no zone."""

    def span(self, value: object) -> tuple[datetime, datetime]:
        """The first and last instant that the value can mean, which differ for a bare date."""
        if isinstance(value, datetime):
            return value, value
        text = str(value)
        try:
            moment = datetime.fromisoformat(text)
            if moment.tzinfo is UTC and moment.year in YEARS:
                return moment, moment
        except ValueError:
            pass
        text = cells.clean(text)
        moment = self._parse(text)
        if moment.tzinfo is None:
            self.zoneless += 1
            if moment.time() == time() and ":" not in text:
                last = moment + timedelta(days=1, seconds=-1)
                return dates.instant(moment, self._zone), dates.instant(last, self._zone)
        moment = dates.instant(moment, self._zone)
        return moment, moment

    def _parse(self, text: str) -> datetime:
        if not text or text == "None":
            raise BadCell("It is empty.")
        if match := _UNIX.fullmatch(text):
            fraction = f"{match[2]}{match[3] or ''}"[:6].ljust(6, "0")
            moment = EPOCH + timedelta(seconds=int(match[1]), microseconds=int(fraction))
            if moment.year not in YEARS:
                raise BadCell(f"{quoted(text)} is not a time before the year {YEARS[-1]}.")
            return moment
        if match := _X.fullmatch(text):  # The general parser would take a hundred times as long.
            month, day, clock, offset, year = match.groups()
            text = f"{year}-{_MONTHS.index(month) + 1:02}-{day}T{clock}{offset}"
        try:
            return dates.moment(text, self._order or dates.date_order([(0, text)], ""))
        except Question:
            cause = "could have the day or the month first. Write it as 2026-09-13T16:25:00Z."
            raise BadCell(f"{quoted(text)} {cause}") from None
