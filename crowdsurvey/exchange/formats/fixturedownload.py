"""fixturedownload.com's CSV and xlsx files, whose time zone is only in the file's name."""

import re
from typing import Any

from tzlocal.windows_tz import win_tz

from crowdsurvey.exchange import cells, dates
from crowdsurvey.exchange.formats.rounds import in_weeks_of_play
from crowdsurvey.exchange.formats.shape import Game, Schedule, stated_zone
from crowdsurvey.exchange.jobs import Job
from crowdsurvey.exchange.refusals import BadCell, quoted
from crowdsurvey.exchange.tables import Layout, Table
from crowdsurvey.forecasts.wording import counted

_ZONES = {cells.word_key(windows): zone for windows, zone in win_tz.items()}
_UNSET = re.compile(r"to be announced|tb[acd]|\d[A-L]+", re.IGNORECASE)


def _result(text: str) -> tuple[int, int]:
    if match := re.fullmatch(r"(\d{1,3}) ?[-–] ?(\d{1,3})", text):
        return int(match[1]), int(match[2])
    raise BadCell(f"{quoted(text)} is not a score, such as 2 - 1.")


_REQUIRED: dict[Any, Any] = {
    "Round Number": cells.week,
    "Date": str,
    "home": cells.name,
    "away": cells.name,
}
LAYOUT = Layout(tuple(_REQUIRED), ("Result",), most_rows=10_000)


def read(table: Table, job: Job) -> Schedule:
    named = [
        _ZONES.get(cells.word_key(part))
        for part in re.split(r"[-_ (]", re.sub(r"(?i)(\.(csv|xlsx|gz))+$", "", job.file_name))
    ]
    zone = stated_zone(job, next(filter(None, named), None), "The file's name has no time zone.")
    rows = list(table.rows(_REQUIRED | {"Result": _result}))
    order = dates.stated_order(((row, day) for row, _, day, *_ in rows), job.options.date_order)
    games, unset = [], 0
    for row, week, day, home, away, result in rows:
        if _UNSET.fullmatch(home) or _UNSET.fullmatch(away):
            unset += 1
            continue
        with table.faults.at(row, "Date"):
            kickoff = dates.instant(dates.moment(day, order), zone).astimezone(zone)
            goals = dict(zip(["home_score", "away_score"], result or (), strict=False))
            games.append(Game(row, week, kickoff, home, away, **goals))
    if unset:
        table.notes.append(f"Left out until the teams are known: {counted(unset, 'game')}.")
    return in_weeks_of_play(Schedule(games, notes=table.notes))
