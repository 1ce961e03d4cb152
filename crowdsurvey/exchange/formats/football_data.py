"""football-data.co.uk's files of results and of upcoming games. They give no rounds."""

from dataclasses import replace
from datetime import datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from crowdsurvey.exchange import cells, dates
from crowdsurvey.exchange.formats.rounds import derive_weeks
from crowdsurvey.exchange.formats.shape import Game, Schedule, score
from crowdsurvey.exchange.jobs import Job
from crowdsurvey.exchange.refusals import BadCell, Question, Refusal, counted, quoted
from crowdsurvey.exchange.tables import Layout, Table
from crowdsurvey.seasons.clubs import other_spellings
from crowdsurvey.seasons.models import Fixture
from crowdsurvey.seasons.teams import TeamIndex

LONDON = ZoneInfo("Europe/London")
"""The files' clock, wherever a game is played."""
SAME_GAME = timedelta(days=3)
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
    stored = (
        list(job.season.fixtures.select_related("week", "home", "away")) if job.season.pk else []
    )
    teams = TeamIndex({team for fixture in stored for team in (fixture.home, fixture.away)})
    for games in divisions.values():
        games[:] = [
            replace(g, home=_known(teams, g.home), away=_known(teams, g.away)) for g in games
        ]
    games = _chosen(divisions, teams if stored else None, job, table.notes)
    taken = set(job.season.weeks.values_list("name", flat=True)) if job.season.pk else set()
    return Schedule(_with_weeks(games, stored, taken), notes=table.notes, usual_league="football")


def _known(teams: TeamIndex, name: str) -> str:
    return next(
        (team.name for n in [name, *other_spellings(name)] if (team := teams.find(n))), name
    )


def _chosen(
    divisions: dict[str, list[Game]], teams: TeamIndex | None, job: Job, notes: list[str]
) -> list[Game]:
    """The file of upcoming games mixes divisions, and between rounds it may lack the season's."""
    held, wanted = ", ".join(divisions), (job.options.division or "").casefold()
    if teams:
        kept = [name for name, games in divisions.items() if any(teams.find(g.home) for g in games)]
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


def _with_weeks(games: list[Game], stored: list[Fixture], taken: set[str]) -> list[Game]:
    """A game that the season already has keeps its week, so reading a file again moves nothing."""
    others = [
        Game(0, old.week.name, old.kickoff.astimezone(LONDON), old.home.name, old.away.name)
        for old in stored
    ]
    by_teams: dict[tuple[str, str], list[Game]] = {}
    for other in others:
        by_teams.setdefault((other.home, other.away), []).append(other)
    known, new = [], []
    for game in games:
        meetings = by_teams.get((game.home, game.away), [])
        twin = next((m for m in meetings if abs(m.kickoff - game.kickoff) <= SAME_GAME), None)
        if twin:
            known.append(
                replace(game, week=twin.week, kickoff=_best_time(game.kickoff, twin.kickoff))
            )
        else:
            new.append(game)
    return known + derive_weeks([*others, *new], taken)


def _best_time(given: datetime, stored: datetime) -> datetime:
    """Older files have only the day, which must not replace a known time."""
    return stored if given.time() == time() and given.date() == stored.date() else given
