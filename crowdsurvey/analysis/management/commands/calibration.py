from typing import Any

from aggregation import CURVES
from crowdsurvey.analysis.calibration import COLUMNS, calibrations
from crowdsurvey.commands import ReportCommand
from crowdsurvey.forecasts.refresh import refresh
from crowdsurvey.seasons.models import Season

CURVE_COLUMNS = [f"p_{curve.replace(' ', '_')}" for curve in CURVES]


class Command(ReportCommand):
    help = "Fit five calibration curves to each of a season's methods and benchmarks."

    def rows(self, season: Season, options: dict[str, Any]) -> list[dict[str, Any]]:
        refresh(season)
        rows = calibrations(season)
        if not rows:
            self.stderr.write("No game with a pick has a winner yet.", style_func=str)
        elif season.outcome_count == 3:
            self.stderr.write("Draws are set aside: this is home against away.", style_func=str)
        self.columns = COLUMNS
        if options["format"] == "csv":  # A cell holds one number.
            self.columns = [*(name for name in COLUMNS if name != "models"), *CURVE_COLUMNS]
            return [row | dict(zip(CURVE_COLUMNS, row["models"], strict=True)) for row in rows]
        if options["format"] == "table":
            return [row | {"models": " ".join(f"{p:.2f}" for p in row["models"])} for row in rows]
        return rows
