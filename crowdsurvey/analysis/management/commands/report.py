import re
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from crowdsurvey.analysis.forms import SelectionForm
from crowdsurvey.analysis.report import season_report
from crowdsurvey.commands import Command as BaseCommand
from crowdsurvey.commands import find_season
from crowdsurvey.provenance.sealing import settle
from crowdsurvey.seasons.models import Season, Week


def _ends(season: Season, text: str) -> dict[str, str]:
    """The first and last week of “3-9” or “3”. A name may hold a dash, as Semi-final does."""
    names = {name.casefold(): name for name in season.weeks.values_list("name", flat=True)}
    splits = [(text[: dash.start()], text[dash.end() :]) for dash in re.finditer("[-–]", text)]
    for ends in [(text, text), *splits]:
        first, last = (names.get(Week.tidy_name(end).casefold()) for end in ends)
        if first and last:
            return {"first": first, "last": last}
    known = ", ".join(names.values()) or "none"
    raise CommandError(f"“{text}” is not a week or a range such as 1-8. The weeks are: {known}.")


class Command(BaseCommand):
    help = "Write a season's leaderboard, figures and tables as one self-contained HTML file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("season", help="the season's slug")
        parser.add_argument("out", type=Path, metavar="OUT.html")
        parser.add_argument("--crowd", help="a crowd's short name, such as extremely or all")
        parser.add_argument("--weeks", metavar="A-B", help="a range of weeks, or one week")

    def handle(self, *args: Any, **options: Any) -> None:
        season, out = find_season(options["season"]), options["out"]
        if out.suffix.lower() not in (".html", ".htm"):
            raise CommandError(f"The report is an HTML file, so its name must end in .html: {out}")
        settle(season)
        ends = _ends(season, options["weeks"]) if options["weeks"] else {}
        selection = SelectionForm(season, {"crowd": options["crowd"], **ends}).selection()
        report = season_report(selection)
        try:
            out.write_text(report, encoding="utf-8")
        except OSError as error:
            raise CommandError(f"Cannot write {out}: {error.strerror}.") from error
        self.stdout.write(f"Wrote {out}: {selection.span}, the crowd “{selection.crowd}”.")
