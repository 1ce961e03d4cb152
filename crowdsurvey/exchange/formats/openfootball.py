"""openfootball's football.json files. A refusal's row is the match's place in the list."""

import json
import re
from dataclasses import replace
from typing import IO, Any
from zoneinfo import ZoneInfo

from crowdsurvey.exchange import cells, dates, sources
from crowdsurvey.exchange.formats.rounds import in_weeks_of_play
from crowdsurvey.exchange.formats.shape import Game, Schedule, score, stated_zone
from crowdsurvey.exchange.jobs import Job
from crowdsurvey.exchange.refusals import BadCell, Faults, Refusal, quoted

MOST_BYTES = 10 * sources.MEGABYTE
MOST_MATCHES = 10_000
# An awarded game was not played out, so no forecast of it can be judged.
_STATUSES = {"postponed": "postponed"} | dict.fromkeys(
    ["cancelled", "canceled", "awarded", "abandoned"], "void"
)


def read(content: IO[bytes], job: Job) -> Schedule:
    name, matches = _parse(content)
    british = "Europe/London" if re.search("English|England|Scottish|Scotland", name) else None
    zone = stated_zone(job, british, "The file's times are local, and it does not name their zone.")
    games, faults = [], Faults()
    for number, match in enumerate(matches, start=1):
        with faults.at(number):
            if not isinstance(match, dict):
                raise BadCell("It is not a match.")
            games.append(_game(number, match, zone))
    faults.refuse_if_any()
    return in_weeks_of_play(Schedule(games, usual_league="football"))


def _parse(content: IO[bytes]) -> tuple[str, list[Any]]:
    if sources.size_of(content) > MOST_BYTES:
        raise Refusal(f"A JSON file can have at most {MOST_BYTES // sources.MEGABYTE} MB.")
    try:
        document = json.load(content)
    except ValueError as error:
        raise Refusal(f"The file is not valid JSON: {error}.") from None
    except RecursionError:
        raise Refusal("The JSON is nested far more deeply than a list of matches.") from None
    matches = document.get("matches") if isinstance(document, dict) else None
    if not isinstance(matches, list) or not 0 < len(matches) <= MOST_MATCHES:
        raise Refusal(f'openfootball JSON needs a list "matches", of 1 to {MOST_MATCHES:,} games.')
    return str(document.get("name")), matches


def _game(number: int, match: dict[str, Any], zone: ZoneInfo) -> Game:
    def text(key: str, *, needed: bool = True) -> str:
        value = match.get(key) or ""
        if not isinstance(value, str | int) or (needed and not cells.clean(str(value))):
            raise BadCell("It is missing, or is not text.", key)
        return cells.clean(str(value))

    order = dates.date_order([(number, text("date"))], "date")
    kickoff = dates.instant(
        dates.day_and_time(text("date"), text("time", needed=False), order), zone
    )
    teams = cells.name(text("team1")), cells.name(text("team2"))
    game = Game(number, cells.week(text("round")), kickoff.astimezone(zone), *teams)
    if status := text("status", needed=False).casefold():
        if status not in _STATUSES:
            raise BadCell(f"{quoted(status)} is none of {', '.join(_STATUSES)}.", "status")
        return replace(game, status=_STATUSES[status])
    scores = match.get("score") or {}
    scores = scores if isinstance(scores, dict) else {"ft": scores}
    full_time = _pair(scores.get("ft"))
    if full_time is None:
        if scores.keys() - {"ft", "ht"}:
            raise BadCell('It has no full-time score, "ft".', "score")
        return replace(game, status="scheduled")
    decider = _pair(scores.get("p")) or _pair(scores.get("et"))
    decided = decider and decider[0] != decider[1] and full_time[0] == full_time[1]
    winner = teams[decider[0] < decider[1]] if decider and decided else None
    return replace(game, home_score=full_time[0], away_score=full_time[1], winner=winner)


def _pair(goals: object) -> tuple[int, int] | None:
    if not goals:
        return None
    if not isinstance(goals, list) or len(goals) != 2:
        raise BadCell("A score is two numbers, such as [2, 1].", "score")
    return score(str(goals[0])), score(str(goals[1]))
