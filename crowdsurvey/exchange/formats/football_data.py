"""football-data.co.uk's files of results and of upcoming games. They give no rounds."""

from dataclasses import replace
from typing import Any
from zoneinfo import ZoneInfo

from crowdsurvey.exchange import cells, dates
from crowdsurvey.exchange.formats.shape import Game, Schedule, score
from crowdsurvey.exchange.jobs import Job
from crowdsurvey.exchange.refusals import BadCell, Question, Refusal, quoted
from crowdsurvey.exchange.tables import Layout, Table
from crowdsurvey.forecasts.wording import counted
from crowdsurvey.seasons.clubs import find_club
from crowdsurvey.seasons.teams import TeamIndex

LONDON = ZoneInfo("Europe/London")
"""The files' clock, wherever a game is played."""
# The market's average where the file has it, and otherwise single bookmakers.
_BOOKMAKERS = ["Avg", "BbAv", "B365", "PS", "WH", "BW", "IW", "LB", "VC", "GB", "SB"]
_ODDS = [f"{bookmaker}{side}" for bookmaker in _BOOKMAKERS for side in "HDA"]


def _price(text: str) -> float:
    """0 if it cannot be read. Gaps are written in many ways, and the next bookmaker fills them."""
    try:
        return cells.number(text, 1.001, 1001)
    except BadCell:
        return 0


_REQUIRED: dict[Any, Any] = {"Div": cells.name, "Date": str, "home": cells.name, "away": cells.name}
_OPTIONAL: dict[Any, Any] = {"Time": str, "FTHG": score, "FTAG": score} | dict.fromkeys(
    _ODDS, _price
)
LAYOUT = Layout(tuple(_REQUIRED), tuple(_OPTIONAL), most_rows=10_000, ragged=True)


def read(table: Table, job: Job) -> Schedule:
    rows = list(table.rows(_REQUIRED | _OPTIONAL))
    order = dates.stated_order(((row, day) for row, _, day, *_ in rows), job.options.date_order)
    divisions: dict[str, list[Game]] = {}
    unread = []
    for row, division, day, home, away, clock, home_score, away_score, *prices in rows:
        with table.faults.at(row, "Date"):
            kickoff = dates.instant(dates.day_and_time(day, clock, order), LONDON).astimezone(
                LONDON
            )
            offers = (prices[start : start + 3] for start in range(0, len(prices), 3))
            odds = next(filter(all, offers), [None] * 3)
            if 0 in prices and odds[0] is None:
                unread.append(f"row {row}, column {_ODDS[prices.index(0)]}")
            game = Game(row, "", kickoff, home, away, home_score=home_score, away_score=away_score)
            game = replace(game, home_odds=odds[0], draw_odds=odds[1], away_odds=odds[2])
            divisions.setdefault(division, []).append(game)
    table.faults.refuse_if_any()
    if unread:
        games_without = counted(len(unread), "game")
        table.notes.append(f"The odds of {games_without} cannot be read, first in {unread[0]}.")
    stored = job.season.fixtures.select_related("home", "away") if job.season.pk else []
    teams = TeamIndex({team for fixture in stored for team in (fixture.home, fixture.away)})
    games = _chosen(divisions, teams if stored else None, job, table.notes)
    return Schedule(games, notes=table.notes, usual_league="football")


def _chosen(
    divisions: dict[str, list[Game]], teams: TeamIndex | None, job: Job, notes: list[str]
) -> list[Game]:
    """The file of upcoming games mixes divisions, and between rounds it may lack the season's."""
    held, wanted = ", ".join(divisions), (job.options.division or "").casefold()
    if teams:
        kept = [
            name
            for name, games in divisions.items()
            if any(find_club(teams, g.home) for g in games)
        ]
        if not kept:
            notes.append(f"None of the season's teams is in the file, which holds {held}.")
    elif wanted in ("", "all"):
        kept = list(divisions)
        if len(kept) > 1 and not wanted:
            raise Question(f"The file holds the divisions {held}. Which is wanted?", "division")
        if len(kept) > 1:
            notes.append(f"The season mixes the divisions {held}. --division picks one.")
    else:
        kept = [name for name in divisions if name.casefold() == wanted]
        if not kept:
            raise Refusal(f"The file has no division {quoted(wanted)}. It holds {held}.")
    return [game for name in kept for game in divisions[name]]
