from typing import Any

from django.core.management import CommandParser

from crowdsurvey.forecasts.evaluation import COLUMNS, as_rows, evaluate
from crowdsurvey.forecasts.management.commands import leaderboard
from crowdsurvey.seasons.models import Season


class Command(leaderboard.Command):
    help = "Give each forecaster's RMSE against results and the market, and its betting returns."
    columns = COLUMNS
    not_in_the_table = ()

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--odds",
            choices=["fair", "offered"],
            default="fair",
            help="bet at odds with the bookmaker's margin taken out, or as they were offered",
        )

    def rows(self, season: Season, options: dict[str, Any]) -> list[dict[str, Any]]:
        standings = self.board(season, options).standings
        return as_rows(evaluate(season, standings, fair=options["odds"] == "fair"))
