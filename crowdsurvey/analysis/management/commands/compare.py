from typing import Any

from django.core.management import CommandError, CommandParser

from crowdsurvey.analysis.arguments import add_selection, read_selection
from crowdsurvey.analysis.figure import NothingToShow
from crowdsurvey.analysis.figures import comparison
from crowdsurvey.analysis.forms import OptionsForm
from crowdsurvey.commands import ReportCommand
from crowdsurvey.forecasts.gaps import label
from crowdsurvey.forecasts.refresh import refresh
from crowdsurvey.seasons.models import Season


class Command(ReportCommand):
    help = "Test the gap between two forecasters on the games that both forecast."
    columns = ["measure", "games", "one", "other", "difference", "low", "high", "p_value"]

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "one", nargs="?", help="METHOD or METHOD@CROWD; the plan's, else surprisingly_popular"
        )
        parser.add_argument("other", nargs="?", help="likewise; the plan's rival, else majority")
        add_selection(parser)

    def rows(self, season: Season, options: dict[str, Any]) -> list[dict[str, Any]]:
        refresh(season)
        form = OptionsForm(comparison.FIGURE, read_selection(season, options), options)
        try:
            gap = comparison.chosen_gap(form.selection())
        except NothingToShow as lack:
            raise CommandError(lack) from lack
        if options["format"] == "table":
            one, other = label(gap.one.forecaster), label(gap.other.forecaster)
            self.stdout.write(f"One: {one}\nOther: {other}\n{gap.sentence}\n\n")
        rows = []
        for measure, each in gap.differences.items():
            scores = [getattr(shared, measure) for shared in gap.shared]
            ends = each.interval or (None, None)
            values = [measure, each.games, *scores, each.mean, *ends, each.p_value]
            rows.append(dict(zip(self.columns, values, strict=True)))
        return rows
