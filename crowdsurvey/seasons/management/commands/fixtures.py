from typing import Any

from crowdsurvey.commands import ReportCommand
from crowdsurvey.seasons.models import Season


class Command(ReportCommand):
    help = "List a season's fixtures and results."
    columns = ["week", "kickoff", "home", "away", "status", "home_score", "away_score", "winner"]

    def rows(self, season: Season, options: dict[str, Any]) -> list[dict[str, Any]]:
        fixtures = season.fixtures.select_related("week", "home", "away", "winner")
        return [
            {
                "week": fixture.week.key,
                "kickoff": f"{fixture.kickoff:%Y-%m-%dT%H:%M:%SZ}",
                "home": fixture.home.name,
                "away": fixture.away.name,
                "status": fixture.status,
                "home_score": fixture.home_score,
                "away_score": fixture.away_score,
                "winner": fixture.winner and fixture.winner.name,
            }
            for fixture in fixtures.order_by("week__position", "kickoff", "pk")
        ]
