"""What differs from one sport to another."""

from dataclasses import dataclass
from datetime import timedelta

from aggregation import FOOTBALL_ELO, NFL_ELO, EloRules


@dataclass(frozen=True)
class League:
    name: str
    outcomes: int
    time_zone: str
    game_length: timedelta
    """A result may feed other forecasts only this long after its kick-off."""
    elo: EloRules


LEAGUES = {
    "nfl": League("NFL", 2, "America/New_York", timedelta(hours=3, minutes=30), NFL_ELO),
    "football": League("Football (soccer)", 3, "Europe/London", timedelta(hours=2), FOOTBALL_ELO),
    "other": League("Another sport", 2, "UTC", timedelta(hours=3, minutes=30), NFL_ELO),
}
