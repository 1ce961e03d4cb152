"""For each pair of methods, the games that both, one or neither got right."""

import textwrap
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

import aggregation
from crowdsurvey.analysis.figure import Content, Figure, Table
from crowdsurvey.analysis.method_choice import chosen_methods, method_fields
from crowdsurvey.analysis.selection import PAPER_METHODS, Record, Selection
from crowdsurvey.forecasts.charts.canvas import Axes, Canvas, Look, shortened
from crowdsurvey.forecasts.wording import counted, listed

MOST_METHODS = 7


@dataclass(frozen=True)
class Pair:
    first: Record
    second: Record
    counts: NDArray[np.int64]

    @classmethod
    def of(cls, first: Record, second: Record) -> "Pair":
        ours, theirs = np.isin(first.game, second.game), np.isin(second.game, first.game)
        return cls(first, second, aggregation.overlap(first.scores[ours], second.scores[theirs]))

    @property
    def games(self) -> int:
        return int(self.counts.sum())

    @property
    def alike(self) -> float:
        return int(self.counts.trace()) / self.games

    def __str__(self) -> str:
        games = counted(self.games, "game")
        return f"{self.first.name} and {self.second.name} ({self.counts.trace():,} of {games})"


def build(selection: Selection) -> Content:
    records = chosen_methods(selection, least=2)
    pairs = [Pair.of(*two) for two in combinations(records, 2)]
    ranked = sorted((pair for pair in pairs if pair.games), key=lambda pair: pair.alike)
    sentences = []
    if len(ranked) > 1 and ranked[0].alike < ranked[-1].alike:
        sentences = [
            f"Counting the games that both got right or both got wrong, the most alike are"
            f" {ranked[-1]}, and the least alike {ranked[0]}."
        ]
    if ties := [f"{each.scores.ties:,} for {each.name}" for each in records if each.scores.ties]:
        sentences.append(
            f"Ties count as wrong here: {listed(ties)}. The leaderboard gives them part of a game,"
            " so judge which method is better there."
        )
    rows = [
        [pair.first.name, pair.second.name, *pair.counts.ravel().tolist(), pair.games]
        for pair in pairs
    ]
    columns = ["First", "Second", "Both right", "Only first", "Only second", "Neither", "Games"]
    table = Table("Games by who got them right", columns, rows, labels=2)
    return Content(sentences, [table], partial(draw, records, pairs))


def draw(records: list[Record], pairs: list[Pair], canvas: Canvas, look: Look) -> None:
    across = len(records) - 1
    width = min(look.width, 1.2 + 1.8 * across)
    canvas.set_size_inches(width, 0.97 * width)
    grid = canvas.subplots(across, across, squeeze=False)
    size = min(9.5, 2.8 + 4.2 * width / across)
    for axes in grid.flat:
        axes.set_axis_off()
    for pair in pairs:
        row, column = records.index(pair.first), records.index(pair.second) - 1
        axes = grid[row, column]
        _draw_pair(pair, axes, look, size)
        axes.tick_params(length=0, labelsize=size - 1, labelbottom=False, labelleft=False)
        if row == 0:
            axes.tick_params(labeltop=True)
            axes.set_title(_name(pair.second), loc="center", size=size, weight="bold")
        if column == across - 1:
            axes.tick_params(labelright=True)
            axes.yaxis.set_label_position("right")
            axes.set_ylabel(_name(pair.first), size=size, weight="bold", color=look.ink)


def _name(record: Record) -> str:
    return textwrap.fill(shortened(record.name), 13)


def _draw_pair(pair: Pair, axes: Axes, look: Look, size: float) -> None:
    axes.set_axis_on()
    axes.spines[:].set_visible(True)
    for (row, column), count in np.ndenumerate(pair.counts):
        side = 0.74 * np.sqrt(count / max(pair.games, 1))
        colour = look.colours[row] if row == column else look.muted
        axes.bar(column, side, side, row + 0.12 - side / 2, color=colour)
        axes.text(column, row - 0.35, f"{count:,}", ha="center", va="center", size=size - 0.5)
    for divide in (axes.axhline, axes.axvline):
        divide(0.5, color=look.line, lw=0.8)
    axes.set(xlim=(-0.5, 1.5), ylim=(1.5, -0.5), aspect="equal")
    axes.set_xticks([0, 1], ["right", "wrong"])
    axes.set_yticks([0, 1], ["right", "wrong"], rotation=90, va="center")


FIGURE = Figure(
    "overlap",
    title="Overlap between methods",
    summary="Do two methods get the same games right?",
    caption=(
        "A panel for each pair of methods, over the games that both forecast. Its rows are the"
        " games that the method at the side got right and wrong, and its columns those of the"
        " method at the top. A square's area follows its share of the games."
    ),
    build=build,
    fields=partial(method_fields, preferred=PAPER_METHODS, most=MOST_METHODS),
    in_paper="Figure 5",
)
