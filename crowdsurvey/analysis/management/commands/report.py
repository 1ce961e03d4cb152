from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from crowdsurvey.analysis.arguments import add_selection, read_selection
from crowdsurvey.analysis.report import season_report
from crowdsurvey.commands import Command as BaseCommand
from crowdsurvey.commands import find_season
from crowdsurvey.provenance.sealing import settle


class Command(BaseCommand):
    help = "Write a season's leaderboard, figures and tables as one self-contained HTML file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("season", help="the season's slug")
        parser.add_argument("out", type=Path, metavar="OUT.html")
        add_selection(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        season, out = find_season(options["season"]), options["out"]
        if out.suffix.lower() not in (".html", ".htm"):
            raise CommandError(f"The report is an HTML file, so its name must end in .html: {out}")
        settle(season)
        selection = read_selection(season, options)
        report = season_report(selection)
        try:
            out.write_text(report, encoding="utf-8")
        except OSError as error:
            raise CommandError(f"Cannot write {out}: {error.strerror}.") from error
        self.stdout.write(f"Wrote {out}: {selection.span}, the crowd “{selection.crowd}”.")
