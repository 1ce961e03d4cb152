"""What every fixture format yields."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from crowdsurvey.exchange import cells

score = partial(cells.whole, low=0, high=9999)


@dataclass(frozen=True)
class Game:
    """One game as a source gives it. None means that the source does not say."""

    row: int = field(compare=False)
    week: str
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


def starting_year(first_kickoff: datetime) -> int:
    """The year that names an NFL season, whose last games are played in the next February."""
    return first_kickoff.year - (first_kickoff.month <= 2)
