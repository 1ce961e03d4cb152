"""A game as Figure 4 of Lee, Danileiko and Vi (2018) shows it, in two panels."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from crowdsurvey.forecasts.breakdowns import Side
from crowdsurvey.forecasts.charts.canvas import Axes, Canvas, Look, shortened
from crowdsurvey.forecasts.methods import METHODS
from crowdsurvey.forecasts.models import Breakdown
from crowdsurvey.forecasts.verdicts import Verdict, judge
from crowdsurvey.seasons.models import Fixture, Season


@dataclass(frozen=True)
class Game:
    fixture: Fixture
    sides: dict[str, Side]
    verdicts: dict[str, Verdict]
    """Of the crowd's methods, by key."""

    @classmethod
    def of(cls, season: Season, breakdown: Breakdown) -> "Game":
        fixture = breakdown.fixture
        sides = dict(zip(map(fixture.side, season.outcomes), breakdown.sides, strict=True))
        forecasts = fixture.forecasts.filter(forecaster__crowd=breakdown.crowd_id)
        verdicts = judge(season, list(forecasts.select_related("forecaster__crowd")))
        return cls(fixture, sides, {each.forecast.forecaster.method: each for each in verdicts})

    def said(self, method: str) -> str:
        """A method's pick, and whether it was right."""
        if (found := self.verdicts.get(method)) is None:
            return f"{METHODS[method].name}: no forecast"
        if found.pick is None:
            return f"{found.name}: a tie"
        mark = "" if found.credit is None else " ✓" if found.credit else " ✗"
        return f"{found.name}: {shortened(found.pick, 22)}{mark}"


Panel = Callable[[Game, Sequence[Axes], Look], None]


def agreement(game: Game, rows: Sequence[Axes], look: Look) -> None:
    for name, side, axes, colour in _sides(game, rows, look):
        axes.bar(np.arange(5, 100, 10), side["agreement"], width=9, color=colour)
        lines = [("Observed", side["observed"], "-"), ("Expected", side["expected"], "--")]
        for word, share, line in lines:
            if share is not None:
                label = f"{word} {share:.1%}"
                axes.axvline(100 * share, c=look.ink, ls=line, label=label, clip_on=False, zorder=3)
        _caption(axes, f"{name}: picked by {side['picks']:,}", colour)
        if axes.lines:
            tight = {"borderaxespad": 0.2, "borderpad": 0, "handlelength": 1.6, "columnspacing": 1}
            axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, fontsize=9, **tight)
    rows[-1].set(xlim=(0, 100), xlabel="Others expected to agree")
    rows[-1].xaxis.set_major_formatter("{x:.0f}%")


def confidence(game: Game, rows: Sequence[Axes], look: Look) -> None:
    for name, side, axes, colour in _sides(game, rows, look):
        axes.bar(range(1, 6), side["confidence"], width=0.8, color=colour)
        _caption(axes, name, colour)
        tally = f"Confidence tally {side['tally']:,}"
        axes.annotate(tally, (0, 1), (0, 4), "axes fraction", "offset points", size=9)
    labels = ["1\nGuess", "2\nLow", "3\nModerate", "4\nHigh", "5\nVery high"]
    rows[-1].set_xticks(range(1, 6), labels, size=8.5)


PANELS: dict[str, Panel] = {"agreement": agreement, "confidence": confidence}
PANEL_METHODS: dict[str, Panel] = {
    "surprisingly_popular": agreement,
    "confidence_weighted": confidence,
}


def draw_panel(panel: Panel, game: Game, canvas: Canvas, look: Look) -> None:
    canvas.set_size_inches(look.width if look.narrow else 5.2, 0.5 + 1.7 * len(game.sides))
    panel(game, canvas.subplots(len(game.sides), sharex=True, sharey=True), look)


def draw_games(games: list[Game], canvas: Canvas, look: Look) -> None:
    """Each game under its name and score, with its two panels side by side if there is room."""
    sides = len(games[0].sides)
    down, across = (2, 1) if look.narrow else (1, 2)
    height = 0.45 + down * (0.7 + sides * (1.05 if len(games) > 1 else 1.6))
    canvas.set_size_inches(look.width, len(games) * height)
    blocks = canvas.subfigures(len(games), squeeze=False, hspace=0.06)
    for game, block in zip(games, blocks.flat, strict=True):
        title = f"{game.fixture.week}: {game.fixture}, {game.fixture.result}"
        title = textwrap.fill(title, int(10 * look.width))
        block.suptitle(title, x=0.01, ha="left", size=10.5, weight="bold")
        halves = block.subfigures(down, across, squeeze=False)
        for (method, panel), half in zip(PANEL_METHODS.items(), halves.flat, strict=True):
            half.suptitle(game.said(method), x=0.01 * across, ha="left", size=9.5)
            panel(game, half.subplots(sides, sharex=True, sharey=True), look)


def _sides(game: Game, rows: Sequence[Axes], look: Look) -> Iterator[tuple[str, Side, Axes, str]]:
    """A row for each side. The home side is always blue and the away side orange."""
    colours = look.colours[:2] if len(rows) == 2 else [look.colours[i] for i in (0, 2, 1)]
    for (name, side), axes, colour in zip(game.sides.items(), rows, colours, strict=True):
        axes.set_ylabel("People")
        axes.locator_params(axis="y", nbins=3, integer=True, min_n_ticks=1)
        axes.grid(axis="y")
        yield shortened(name), side, axes, colour


def _caption(axes: Axes, text: str, colour: str) -> None:
    axes.set_title(text, color=colour, weight="bold", pad=17, fontsize=9)
