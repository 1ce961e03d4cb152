"""Our own layout of fixtures, under our headings or a spreadsheet's own."""

from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from crowdsurvey.exchange import cells, dates
from crowdsurvey.exchange.formats.headings import CLOCK, SCORE, Sheet, has_time, is_date
from crowdsurvey.exchange.formats.shape import Game, Schedule, score
from crowdsurvey.exchange.jobs import Job
from crowdsurvey.exchange.matching import SeasonIndex
from crowdsurvey.exchange.refusals import BadCell, NoHeader, Refusal, quoted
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


def _result(text: str) -> dict[str, Any]:
    """Both scores in one cell, or the reason why there are none."""
    if match := SCORE.fullmatch(text):
        return {"home_score": score(match[1]), "away_score": score(match[2])}
    if cells.word_key(text) in ("v", "vs"):
        return {}
    with suppress(BadCell):
        return {"status": _status("postponed" if cells.word_key(text) in ("p", "pp") else text)}
    advice = " A spreadsheet may have made a date of it: format the column as text."
    raise BadCell(f"{quoted(text)} is not a score such as 2-1.{advice if is_date(text) else ''}")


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
    "score": _result,
    "winner": cells.name,
    "neutral": cells.yes_or_no,
    "home_rank": _rank,
    "away_rank": _rank,
    "home_odds": _odds,
    "draw_odds": _odds,
    "away_odds": _odds,
}
_WHEN: dict[Any, Any] = dict.fromkeys(["kickoff", "date", "time"], str)
_PARSERS = _REQUIRED | _OPTIONAL | _WHEN
_MOST_ROWS = 10_000
LAYOUT = Layout(tuple(_REQUIRED), (*_OPTIONAL, "date", "time"), _MOST_ROWS)
WITH_DATES = Layout(("week", "date", "home", "away"), ("time",), _MOST_ROWS)
"""Spreadsheets often keep the day and the time in two columns."""
ANY_HEADINGS = Layout((), (), _MOST_ROWS, least_columns=3)
_EVERY_COLUMN = Layout((), tuple(_PARSERS))


def read(table: Table, job: Job, unfit: NoHeader | None = None) -> Schedule:
    """`unfit` is why the header fits no layout as it stands."""
    table, columns = _under_our_headings(table, job, unfit)
    rows = {row: dict(zip(_PARSERS, values, strict=True)) for row, *values in table.rows(_PARSERS)}
    starts = {row: _day_and_clock(*map(values.pop, _WHEN)) for row, values in rows.items()}
    column = "kickoff" if "kickoff" in columns else "date"
    days = ((row, day) for row, (day, _) in starts.items())
    order = job.options.date_order or dates.date_order(days, column)
    zone = ZoneInfo(job.options.time_zone) if job.options.time_zone else None
    index = None if column in columns else SeasonIndex(job.season)
    games = []
    for row, values in rows.items():
        with table.faults.at(row, column if column in columns else ""):
            if index:
                kickoff = _stored_kickoff(index, values)
            else:
                kickoff = dates.day_and_time(*starts[row], order)
            if zone and not kickoff.tzinfo:
                kickoff = dates.instant(kickoff, zone).astimezone(zone)
            result = values.pop("score") or {}
            if any(values[field] not in (None, value) for field, value in result.items()):
                raise BadCell("Other columns give another result.", "score")
            values["week"] = values["week"] or ""
            games.append(Game(row, kickoff=kickoff, **values | result))
    if "week" not in columns:
        table.notes.append("The file has no weeks, so they follow from the dates.")
    return Schedule(games, notes=table.notes)


def _under_our_headings(
    table: Table, job: Job, unfit: NoHeader | None
) -> tuple[Table, dict[str, int]]:
    """The table as if it had our headings, and where each of our columns stands in the file."""
    sheet, told = Sheet(table.header, list(table.cells())), job.options.columns or {}
    if unfit and any(map(is_date, filter(None, map(cells.clean, sheet.header)))):
        raise unfit  # That is a game, which would be lost as the header.
    found = sheet.as_told(sheet.named(_EVERY_COLUMN), told, _EVERY_COLUMN)
    dated = "kickoff" in found or "date" in found
    only_results = (
        job.season.pk and "week" in found and {"score", "home_score", "status"} & {*found}
    )
    has_weeks = "week" in found or "week" in told
    if not ({"home", "away"} <= {*found} and has_weeks and (dated or only_results)):
        doubt = unfit or Refusal("The file needs a date, a home team and an away team.")
        answerable = told or dated or sheet.holding(is_date, found)
        raise sheet.question(str(doubt), found) if answerable else doubt
    if dated and "time" not in told and (times := sheet.unread_times(found)):
        doubt_of_time = f"The dates have no time of day. Is it in {quoted(sheet.names[times[0]])}?"
        raise sheet.question(doubt_of_time, found)
    table.positions = found
    table.note_unread_columns()
    needed = ["week", "kickoff" if "kickoff" in found else "date", "home", "away"]
    required = tuple(column for column in needed if column in found)
    layout = Layout(required, tuple(c for c in found if c not in required), _MOST_ROWS)
    places = [found[column] for column in layout.required + layout.optional]
    rows = ((number, [row[at] for at in places]) for number, row in sheet.rows)
    return Table.of(layout, rows, table.notes, table.faults), found


def _stored_kickoff(index: SeasonIndex, values: dict[str, Any]) -> datetime:
    fixture = index.match(values["week"], values["home"], values["away"]).fixture
    if fixture.pk is None:
        raise BadCell(f"{fixture.week} has no game {fixture}. To add it, give its kick-off.")
    return fixture.kickoff


def _day_and_clock(
    kickoff: str | None, date: str | None, time: str | None
) -> tuple[str, str | None]:
    if kickoff and date and CLOCK.fullmatch(kickoff):
        return date, kickoff
    day = kickoff or date or ""
    # A time of its own outranks the time column.
    return day, None if has_time(day) or (time or "").upper() in ("TBA", "TBC", "TBD") else time
