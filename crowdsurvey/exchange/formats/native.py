"""Our own layout of fixtures."""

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
LAYOUT = Layout(tuple(_REQUIRED), tuple(_OPTIONAL), most_rows=10_000)


def read(table: Table, job: Job) -> Schedule:
    table.note_unread_columns()
    parsers = _REQUIRED | _OPTIONAL
    rows = {row: dict(zip(parsers, values, strict=True)) for row, *values in table.rows(parsers)}
    kickoffs = {row: values.pop("kickoff") for row, values in rows.items()}
    order = job.options.date_order or dates.date_order(kickoffs.items(), "kickoff")
    games = []
    for row, values in rows.items():
        with table.faults.at(row, "kickoff"):
            kickoff = dates.moment(kickoffs[row], order)
            if job.options.time_zone:
                kickoff = dates.instant(kickoff, ZoneInfo(job.options.time_zone))
            games.append(Game(row, kickoff=kickoff, **values))
    return Schedule(games, notes=table.notes)
