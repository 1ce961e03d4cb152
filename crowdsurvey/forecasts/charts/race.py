import numpy as np

from crowdsurvey.forecasts.charts.canvas import MARKERS, Canvas, Look
from crowdsurvey.forecasts.leaderboard import Leaderboard
from crowdsurvey.forecasts.race import RUNNERS, race


def draw_race(board: Leaderboard, crowd: str, figure: Canvas, look: Look) -> None:
    figure.set_size_inches((3.7, 4.6) if look.narrow else (10.5, 4))
    axes = figure.subplots()
    for runner in race(board, crowd):
        style = RUNNERS.index(runner.standing.forecaster.method)
        axes.plot(
            np.array(runner.accuracy, dtype=float),
            label=f"{runner.standing.name}  {runner.standing.scores.accuracy:.1%}",
            color=look.colours[style],
            marker=MARKERS[style],
            markersize=5,
            linewidth=2.4 if style == 0 else 1.3,
            zorder=3 if style == 0 else 2,
        )
    step = 1 + len(board.weeks) // (9 if look.narrow else 24)
    names = [week.name for week in board.weeks]
    slanted = {"rotation": 30, "ha": "right"} if max(map(len, names), default=0) > 3 else {}
    axes.set_xticks(range(0, len(names), step), names[::step], **slanted)  # type: ignore[arg-type]
    axes.set(xlabel="Week", ylabel="Games called correctly so far")
    axes.yaxis.set_major_formatter("{x:.0%}")
    axes.locator_params(axis="y", nbins=6, steps=[1, 2, 5, 10])
    axes.grid(axis="y")
    if axes.lines:
        figure.legend(loc="outside upper left" if look.narrow else "outside right upper")
