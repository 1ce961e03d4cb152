from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from crowdsurvey import commands
from crowdsurvey.archive.opening import open_package
from crowdsurvey.archive.restoring import restore
from crowdsurvey.forecasts.refresh import refresh
from crowdsurvey.seasons.audit import COMMAND_LINE


class Command(commands.Command):
    help = "Make a new season from an exported data package."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("season", help="a slug for the new season")
        parser.add_argument("file", type=Path, help="a .zip written by export")

    def handle(self, *args: Any, **options: Any) -> None:
        with commands.progress_bar() as progress, open_package(Path(options["file"])) as package:
            progress("Reading", 0)
            season = restore(package, options["season"], COMMAND_LINE)
            progress("Forecasting", 0.7)
            refresh(season)
        counts = f"{package.rows['fixtures']:,} games and {package.rows['answers']:,} answers"
        self.stdout.write(f"Imported {season} as {season.slug}: {counts}.")
