"""Where each method falls among the individual media experts."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from django import forms

from crowdsurvey.analysis.figure import Content, Figure, Table
from crowdsurvey.analysis.method_choice import chosen_methods, method_fields
from crowdsurvey.analysis.selection import Record, Selection
from crowdsurvey.forecasts.charts.canvas import Axes, Canvas, Look, shortened
from crowdsurvey.forecasts.wording import counted, games_right

MOST_STACKS = 50


@dataclass(frozen=True)
class Field:
    """The methods, best first, and the experts, on one measure."""

    methods: list[Record]
    experts: list[Record]
    games: int
    by_count: bool

    def merit(self, record: Record) -> float:
        """Rounded so that equal records are equal whatever the order of summing."""
        return round(record.scores.correct if self.by_count else 100 * record.scores.accuracy, 8)

    def standing(self, record: Record) -> tuple[int, int, int]:
        """How many experts did worse, the same and better."""
        gaps = np.array([self.merit(expert) for expert in self.experts]) - self.merit(record)
        return int((gaps < 0).sum()), int((gaps == 0).sum()), int((gaps > 0).sum())


def fields(selection: Selection) -> dict[str, forms.Field]:
    choices = [("accuracy", "Accuracy"), ("count", "Games right")]
    measure = forms.ChoiceField(label="Compare by", choices=choices, initial="accuracy")
    return {"measure": measure, **method_fields(selection)}


def build(selection: Selection) -> Content:
    experts = list(filter(selection.covered_by, selection.experts))
    by_count = selection.options["measure"] == "count"
    field = Field(chosen_methods(selection), experts, len(selection.games), by_count)
    lead = field.methods[0]
    for records in (field.methods, field.experts):
        records.sort(key=field.merit, reverse=True)

    scores = lead.scores
    finding = (
        f"{lead.name} called {games_right(scores.correct)} of {counted(scores.games, 'game')}"
        f" correctly ({scores.accuracy:.1%})"
    )
    columns = ["Correct", "Games", "Accuracy"]
    rows = [[*_cells(record), record.scores.ties] for record in field.methods]
    method_columns = ["Method", *columns, "Ties"]
    if experts:
        worse, level, better = field.standing(lead)
        finding += (
            f": better than {worse:,} of {counted(len(experts), 'media expert')}, level with"
            f" {level:,} and behind {better:,}"
        )
        method_columns += ["Experts beaten", "Level with", "Beaten by"]
        for row, record in zip(rows, field.methods, strict=True):
            row += field.standing(record)
    sentences = [f"{finding}."]
    if missing := len(selection.experts) - len(experts):
        sentences.append(
            f"Left out for missing over a fifth of the games: {counted(missing, 'expert')}."
        )
    elif not experts:
        sentences.append("No media expert picked these games, so the methods are shown alone.")
    note = f"Methods that draw on participants use the crowd “{selection.crowd}”."
    tables = [Table("The methods", method_columns, rows, note=note)]
    if experts:
        each = [_cells(expert) for expert in experts]
        tables.append(Table("Each media expert", ["Expert", *columns], each, folded=True))
    return Content(sentences, tables, partial(draw, field))


def _cells(record: Record) -> list[object]:
    scores = record.scores
    return [record.name, games_right(scores.correct), f"{scores.games:,}", f"{scores.accuracy:.1%}"]


def draw(field: Field, canvas: Canvas, look: Look) -> None:
    heights = [1.7] * bool(field.experts) + [0.15 + 0.25 * len(field.methods)]
    canvas.set_size_inches(look.width, 0.75 + sum(heights))
    panels = canvas.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    axes, size = panels[-1], 7.5 if look.narrow else 9.5
    for row, record in enumerate(field.methods):
        on_crowd = record.forecaster.crowd_id is not None
        colour, merit = look.colours[0 if on_crowd else 1], field.merit(record)
        axes.plot(merit, row, "o" if on_crowd else "D", color=colour, ms=6 if on_crowd else 5.5)
        if field.experts:
            axes.vlines(merit, row, -0.7, color=colour, lw=0.6, alpha=0.6)
            panels[0].axvline(merit, color=colour, lw=0.6, alpha=0.6, zorder=0)
    rows = range(len(field.methods))
    axes.set_yticks(rows, [shortened(record.name) for record in field.methods])
    axes.set_ylim(len(rows) - 0.4, -0.7)
    axes.grid(axis="y")
    totals = axes.secondary_yaxis("right")
    tallies = [f"{games_right(r.scores.correct)}/{r.scores.games:,}" for r in field.methods]
    totals.set_yticks(rows, tallies)
    for each in (axes, totals):
        each.tick_params(axis="y", length=0, labelcolor=look.ink, labelsize=size)
    axes.tick_params(axis="x", labelsize=size)
    axes.locator_params(axis="x", nbins=4 if look.narrow else 8, steps=[1, 2, 5, 10])
    axes.xaxis.set_major_formatter("{x:g}" if field.by_count else "{x:g}%")
    axes.set_xlabel("Games called correctly", size=size)
    if field.experts:
        _draw_experts(field, panels[0], look)
        panels[0].tick_params(labelsize=size)
        panels[0].set_ylabel("Media experts", size=size)


def _draw_experts(field: Field, axes: Axes, look: Look) -> None:
    merits = np.array([field.merit(expert) for expert in field.experts])
    game = 1 if field.by_count else 100 / field.games
    step = game * max(1, math.ceil(np.ptp(merits) / game / MOST_STACKS))
    stacks, heights = np.unique(np.round(merits / step), return_counts=True)
    levels = np.concatenate([np.arange(height) + 1 for height in heights])
    size = min(3 if look.narrow else 6, 100 / heights.max())
    axes.plot(np.repeat(stacks * step, heights), levels, "s", color=look.muted, ms=size, mew=0)
    axes.set_ylim(0, max(heights.max(), 5) + 1)
    axes.locator_params(axis="y", nbins=4, integer=True)


FIGURE = Figure(
    "among-experts",
    title="Methods among the experts",
    summary="How many games did each method get right, and how many media experts did it beat?",
    caption=(
        "Each grey square is a media expert who picked at least four fifths of the games. Circles"
        " are methods that draw on the crowd and diamonds are benchmarks, with their games right"
        " and games forecast at the side. A tie shares one game among the tied outcomes."
    ),
    build=build,
    fields=fields,
    in_paper="Figures 3 and 7",
)
