from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.core.management import CommandError, CommandParser

from crowdsurvey.commands import ReportCommand
from crowdsurvey.forecasts.leaderboard import COLUMNS, INTERVAL, Leaderboard, as_rows, leaderboard
from crowdsurvey.forecasts.refresh import refresh
from crowdsurvey.forecasts.shortlist import shortlist
from crowdsurvey.seasons.models import Season, Week


class Command(ReportCommand):
    help = "Rank a season's methods, benchmarks and experts."
    columns = COLUMNS
    not_in_the_table: Sequence[str] = ["rmse", "log_score", *INTERVAL, "coverage", "exploratory"]

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--week", help="one week's number or name")
        parser.add_argument("--crowd", help="the short leaderboard of a crowd, such as extremely")
        parser.add_argument(
            "--result",
            choices=["regulation", "final"],
            default="regulation",
            help="with final, the winner after extra time or penalties decides a level score",
        )
        parser.add_argument(
            "--common",
            default="",
            metavar="METHOD,METHOD",
            help="count only the games that all these methods forecast",
        )

    def rows(self, season: Season, options: dict[str, Any]) -> list[dict[str, Any]]:
        return as_rows(self.board(season, options))

    def board(self, season: Season, options: dict[str, Any]) -> Leaderboard:
        week = None
        if options["week"] is not None:
            week = season.weeks.filter(name__iexact=Week.tidy_name(options["week"])).first()
            if week is None:
                known = ", ".join(season.weeks.values_list("name", flat=True))
                raise CommandError(f"There is no week “{options['week']}”. The weeks are: {known}.")
        crowd, crowds = options["crowd"], list(season.crowds.values_list("slug", flat=True))
        if crowd not in (None, *crowds):
            raise CommandError(f"There is no crowd “{crowd}”. The crowds are: {', '.join(crowds)}.")
        refresh(season)
        common = [method.strip() for method in options["common"].split(",") if method.strip()]
        board = leaderboard(season, week, tie_breaks=options["result"] == "final", common=common)
        if not board.standings:
            self.stderr.write("No game with a forecast has a result yet.", style_func=str)
        return replace(board, standings=shortlist(board, crowd)) if crowd else board
