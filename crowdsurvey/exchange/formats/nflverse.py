"""nflverse's games.csv, which holds every NFL season."""

from collections import defaultdict
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from aggregation import InputError, decimal_odds
from crowdsurvey.exchange import cells, dates
from crowdsurvey.exchange.formats.shape import Game, Schedule, score, starting_year
from crowdsurvey.exchange.jobs import Job
from crowdsurvey.exchange.refusals import BadCell, Question, Refusal, quoted
from crowdsurvey.exchange.tables import Layout, Table

EASTERN = ZoneInfo("America/New_York")
"""The file's clock, wherever a game is played."""


def _odds(text: str) -> float:
    try:
        return float(decimal_odds(cells.number(text, -100_000, 100_000)))
    except InputError as error:
        raise BadCell(f"{quoted(text)} is not a moneyline: {error.cause}.") from error


_REQUIRED: dict[Any, Any] = {
    "season": partial(cells.whole, low=1920, high=2200),
    "gameday": str,
    "week": cells.week,
    "home_team": cells.name,
    "away_team": cells.name,
}
_OPTIONAL: dict[Any, Any] = {
    "gametime": str,
    "home_score": score,
    "away_score": score,
    "location": cells.yes_or_no,
    "home_moneyline": _odds,
    "away_moneyline": _odds,
}
LAYOUT = Layout(tuple(_REQUIRED), tuple(_OPTIONAL))
_FIELDS = ["home_score", "away_score", "neutral", "home_odds", "away_odds"]


def read(table: Table, job: Job) -> Schedule:
    rows = list(table.rows(_REQUIRED | _OPTIONAL))
    days = ((row, day) for row, _, day, *_ in rows)
    order = job.options.date_order or dates.date_order(days, "gameday")
    seasons: dict[int, list[Game]] = defaultdict(list)
    for row, year, day, week, home, away, time, *rest in rows:
        with table.faults.at(row, "gameday"):
            kickoff = dates.day_and_time(day, time, order)
            details = dict(zip(_FIELDS, rest, strict=True))
            game = Game(row, week, dates.instant(kickoff, EASTERN), home, away, **details)
            seasons[year].append(game)
    table.faults.refuse_if_any()
    year = _chosen_year(sorted(seasons), job)
    earlier = [seasons[other] for other in sorted(seasons) if other < year]
    return Schedule(seasons[year], "nfl", earlier, table.notes)


def _chosen_year(years: list[int], job: Job) -> int:
    first = job.season.fixtures.first() if job.season.pk else None
    own = first and starting_year(first.kickoff)
    year = job.options.year or own or (years[0] if len(years) == 1 else None)
    held = f"the seasons {years[0]} to {years[-1]}" if years[1:] else f"the season {years[0]}"
    if year is None:
        raise Question(f"The file holds {held}. Which one is to be imported?", "year")
    if own and year != own:
        raise Refusal(f"{job.season} has the games of {own}. Import {year} as another season.")
    if year not in years:
        raise Refusal(f"The file has no games of {year}. It holds {held}.")
    return year
