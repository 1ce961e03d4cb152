from dataclasses import replace
from typing import Any

from django.core.management import CommandParser

from crowdsurvey.exchange.commands import ImportCommand
from crowdsurvey.exchange.dates import DAY_FIRST, MONTH_FIRST
from crowdsurvey.exchange.jobs import Options
from crowdsurvey.seasons.leagues import LEAGUES
from crowdsurvey.seasons.models import Season


class Command(ImportCommand):
    help = "Import fixtures, odds and results, and create the season if it is new."
    kind = "fixtures"

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--year", type=int, help="the year in which an NFL season starts")
        parser.add_argument(
            "--league",
            choices=list(LEAGUES),
            help="a new season's league (default: nfl for NFL teams, or else football)",
        )
        parser.add_argument(
            "--date-order", choices=[DAY_FIRST, MONTH_FIRST], help="how to read 03/04/2026"
        )
        parser.add_argument(
            "--time-zone", help="the zone of times that name none, and of a new season"
        )
        parser.add_argument(
            "--column",
            action="append",
            default=[],
            metavar="OURS=YOURS",
            help="what the file calls a column, such as home=Hosts; repeat it for each",
        )
        parser.add_argument(
            "--division", default="all", help="one of a football-data file's, such as E0"
        )

    def given(self, season: Season, options: dict[str, Any]) -> Options:
        pairs = (text.partition("=") for text in options["column"])
        columns = {ours.strip().casefold(): theirs for ours, _, theirs in pairs}
        return replace(super().given(season, options), columns=columns or None)

    def season(self, slug: str) -> Season:
        return Season.objects.filter(slug=slug).first() or Season(slug=slug)
