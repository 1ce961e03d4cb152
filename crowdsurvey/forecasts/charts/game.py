"""A game as Figure 4 of Lee, Danileiko and Vi (2018) shows it, in two panels."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from crowdsurvey.forecasts.breakdowns import Side
from crowdsurvey.forecasts.charts.canvas import Look


def draw_agreement(sides: dict[str, Side], figure: Figure, look: Look) -> None:
    rows = _rows(sides, figure, look)
    for (name, side), (axes, colour) in zip(sides.items(), rows, strict=True):
        axes.bar(np.arange(5, 100, 10), side["agreement"], width=9, color=colour)
        for key, line in (("observed", "-"), ("expected", "--")):
            share = side[key]  # type: ignore[literal-required]
            if share is not None:
                label = f"{key.capitalize()} {share:.1%}"
                axes.axvline(100 * share, color=look.ink, ls=line, label=label, clip_on=False)
        _caption(axes, f"{name}: picked by {side['picks']:,}", colour)
        if side["observed"] is not None:
            tight = {"borderaxespad": 0.2, "borderpad": 0, "handlelength": 1.2, "columnspacing": 1}
            axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, fontsize=9, **tight)
    last = rows[-1][0]
    last.set(xlim=(0, 100), xlabel="Others expected to agree")
    last.xaxis.set_major_formatter(PercentFormatter())


def draw_confidence(sides: dict[str, Side], figure: Figure, look: Look) -> None:
    rows = _rows(sides, figure, look)
    for (name, side), (axes, colour) in zip(sides.items(), rows, strict=True):
        axes.bar(range(1, 6), side["confidence"], width=0.8, color=colour)
        _caption(axes, name, colour)
        axes.annotate(f"Tally {side['tally']:,}", (0, 1), (2, 4), "axes fraction", "offset points")
    last = rows[-1][0]
    last.set_xticks(range(1, 6), ["1\nGuess", "2\nLow", "3\nModerate", "4\nHigh", "5\nVery high"])
    last.tick_params(axis="x", labelsize=8 if look.narrow else 9)


def _rows(sides: dict[str, Side], figure: Figure, look: Look) -> list[tuple[Axes, str]]:
    """A row for each side, on one scale. The home side is always blue and the away side orange."""
    figure.set_size_inches(3.7 if look.narrow else 5.2, 0.5 + 1.7 * len(sides))
    rows = figure.subplots(len(sides), sharex=True, sharey=True)
    for axes in rows:
        axes.set_ylabel("People")
        axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
        axes.grid(axis="y")
    colours = look.colours[:2] if len(sides) == 2 else [look.colours[i] for i in (0, 2, 1)]
    return list(zip(rows, colours, strict=True))


def _caption(axes: Axes, text: str, colour: str) -> None:
    axes.set_title(text, color=colour, weight="bold", pad=20, fontsize=9.5, wrap=True)
