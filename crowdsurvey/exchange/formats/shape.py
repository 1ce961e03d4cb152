"""What every fixture format yields."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

from crowdsurvey.exchange import cells
from crowdsurvey.exchange.jobs import Job
from crowdsurvey.exchange.refusals import Question

score = partial(cells.whole, low=0, high=9999)


@dataclass(frozen=True)
class Game:
    """One game as a source gives it. None means that the source does not say."""

    row: int = field(compare=False)
    week: str
    """Empty if it is to follow from the date."""
    kickoff: datetime
    """Naive if it is in the season's zone."""
    home: str
    away: str
    status: str | None = None
    home_score: int | None = None
    away_score: int | None = None
    winner: str | None = None
    neutral: bool | None = None
    home_rank: int | None = None
    away_rank: int | None = None
    home_odds: float | None = None
    draw_odds: float | None = None
    away_odds: float | None = None


@dataclass(frozen=True)
class Schedule:
    games: list[Game]
    league: str | None = None
    """Set if the format belongs to one league."""
    earlier: list[list[Game]] = field(default_factory=list)
    """The seasons before this one, oldest first."""
    notes: list[str] = field(default_factory=list)
    usual_league: str | None = None
    """For a new season, if nobody says otherwise."""


def stated_zone(job: Job, inferred: str | None, doubt: str) -> ZoneInfo:
    """The zone of a file's times, which are never just assumed to be in the season's."""
    if name := job.options.time_zone or inferred:
        return ZoneInfo(name)
    raise Question(f"{doubt} Which zone is it?", "time_zone")


def starting_year(first_kickoff: datetime) -> int:
    """The year that names an NFL season, whose last games are played in the next February."""
    return first_kickoff.year - (first_kickoff.month <= 2)
