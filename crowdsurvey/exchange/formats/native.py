"""Our own layout of fixtures."""

import re
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from crowdsurvey.exchange import cells, dates
from crowdsurvey.exchange.formats.shape import Game, Schedule, score
from crowdsurvey.exchange.jobs import Job
from crowdsurvey.exchange.tables import Layout, Table
from crowdsurvey.seasons.models import Fixture

_rank = partial(cells.whole, low=1, high=9999)
_odds = partial(cells.number, low=1.001, high=1001, advice="Odds are decimal, such as 2.5.")
_status = cells.Words(
    {status: status for status in Fixture.Status.values}
    | dict.fromkeys(["cancelled", "canceled", "abandoned"], Fixture.Status.VOID.value)
    | dict.fromkeys(["finished", "played", "ft"], Fixture.Status.FINAL.value),
    "scheduled, final, postponed or void",
)
_REQUIRED: dict[Any, Any] = {
    "week": cells.week,
    "kickoff": str,
    "home": cells.name,
    "away": cells.name,
}
_OPTIONAL: dict[Any, Any] = {
    "status": _status,
    "home_score": score,
    "away_score": score,
    "winner": cells.name,
    "neutral": cells.yes_or_no,
    "home_rank": _rank,
    "away_rank": _rank,
    "home_odds": _odds,
    "draw_odds": _odds,
    "away_odds": _odds,
}
_WHEN: dict[Any, Any] = dict.fromkeys(["kickoff", "date", "time"], str)
LAYOUT = Layout(tuple(_REQUIRED), (*_OPTIONAL, "date", "time"), most_rows=10_000)
WITH_DATES = Layout(("week", "date", "home", "away"), (*_OPTIONAL, "time"), most_rows=10_000)
"""Spreadsheets often keep the day and the time in two columns."""
_CLOCK = re.compile(r"\d\d?([:.h]\d\d){0,2} ?([ap]m)?( [A-Z]+)?", re.IGNORECASE)


def read(table: Table, job: Job) -> Schedule:
    table.note_unread_columns()
    parsers = _REQUIRED | _OPTIONAL | _WHEN
    rows = {row: dict(zip(parsers, values, strict=True)) for row, *values in table.rows(parsers)}
    starts = {row: _day_and_clock(*map(values.pop, _WHEN)) for row, values in rows.items()}
    column = table.layout.required[1]
    days = ((row, day) for row, (day, _) in starts.items())
    order = job.options.date_order or dates.date_order(days, column)
    games = []
    for row, values in rows.items():
        with table.faults.at(row, column):
            kickoff = dates.day_and_time(*starts[row], order)
            if job.options.time_zone:
                kickoff = dates.instant(kickoff, ZoneInfo(job.options.time_zone))
            games.append(Game(row, kickoff=kickoff, **values))
    return Schedule(games, notes=table.notes)


def _day_and_clock(
    kickoff: str | None, date: str | None, time: str | None
) -> tuple[str, str | None]:
    if kickoff and date and _CLOCK.fullmatch(kickoff):
        return date, kickoff
    day = kickoff or date or ""
    # A time of its own outranks the time column, unless it is only a spreadsheet's midnight.
    return day, None if re.search(r"\d:\d\d", day.removesuffix(" 00:00:00")) else time
