from dataclasses import dataclass
from functools import partial

import numpy as np

import aggregation
from aggregation import CURVES
from aggregation.calibration import PARAMETERS
from crowdsurvey.analysis.calibration import Picks
from crowdsurvey.analysis.figure import Content, Figure, NothingToShow, Table
from crowdsurvey.analysis.method_choice import chosen_methods, method_fields
from crowdsurvey.analysis.selection import PAPER_METHODS, Selection
from crowdsurvey.forecasts.charts.canvas import Axes, Canvas, Look
from crowdsurvey.forecasts.wording import listed

FEW_GAMES = 50
MOST_PANELS = 15
_MEANINGS = [
    "picks are no better than a coin's, whatever the confidence",
    "accuracy rises with confidence, from chance towards certainty",
    "accuracy rises with confidence, from below chance towards certainty",
    "accuracy rises with confidence, from chance to a ceiling",
    "accuracy rises with confidence, from below chance to a ceiling",
]
_INITIALS = ["".join(word[0] for word in curve.split()) for curve in CURVES]


@dataclass(frozen=True)
class Band:
    """The picks whose stated confidence lies in one tenth of the scale."""

    tenth: int
    confidence: float
    correct: int
    games: int

    @property
    def interval(self) -> tuple[float, float]:
        return aggregation.accuracy_interval(self.correct, self.games)


@dataclass(frozen=True)
class Panel:
    name: str
    fit: aggregation.Calibration
    bands: list[Band]


def build(selection: Selection) -> Content:
    panels = [
        Panel(record.name, picks.fit(), _bands(picks))
        for record in chosen_methods(selection)
        if len((picks := Picks.of(record)).correct)
    ]
    if not panels:
        raise NothingToShow("None of these methods has picked a side in a game with a winner.")
    sentences = _findings(panels)
    if selection.season.outcome_count == 3:
        sentences.append(
            "The model takes chance to be one half, so draws are set aside: these are the games "
            "that a side won, with each forecast's home and away shares rescaled to add up to 1. "
            "It says nothing of how well draws are forecast."
        )
    if min(panel.fit.games for panel in panels) < FEW_GAMES:
        sentences.append(f"With under {FEW_GAMES} games, a curve owes much to the priors.")
    return Content(sentences, _tables(panels), partial(draw, panels))


def _bands(picks: Picks) -> list[Band]:
    tenths = np.minimum((10 * picks.confidence).round(9).astype(int), 9)
    masks = {tenth: tenths == tenth for tenth in np.unique(tenths).tolist()}
    return [
        Band(tenth, picks.confidence[mask].mean(), int(picks.correct[mask].sum()), int(mask.sum()))
        for tenth, mask in masks.items()
    ]


def _findings(panels: list[Panel]) -> list[str]:
    sentences = []
    for curve, meaning in zip(CURVES, _MEANINGS, strict=True):
        if names := [panel.name for panel in panels if panel.fit.curve == curve]:
            sentences.append(f"For {listed(names)}, the likeliest curve is {curve}: {meaning}.")
    if (surest := max(max(panel.fit.models) for panel in panels)) < 0.9:
        sentences.append(
            f"These games do not settle it: no curve has a probability above {surest:.2f}."
        )
    return sentences


def _estimate(fit: aggregation.Calibration, parameter: str) -> str:
    low, high = fit.interval(parameter)
    mean = getattr(fit, parameter)
    return f"{mean:g}" if low == high else f"{mean:.2f} ({low:.2f}–{high:.2f})"


def _tables(panels: list[Panel]) -> list[Table]:
    curves = Table(
        "The probability of each curve",
        ["Method", "Games", *(curve.capitalize() for curve in CURVES)],
        [[p.name, p.fit.games, *(f"{each:.2f}" for each in p.fit.models)] for p in panels],
        note="Deterministic: full confidence is always right. Probabilistic: accuracy has a "
        "ceiling. Shifted: low confidence does worse than chance. Tied forecasts are left out.",
    )
    parameters = Table(
        "The likeliest curve",
        ["Method", "Ceiling α", "Growth β", "Shift δ", "Centre μ", "Spread σ"],
        [[p.name, *(_estimate(p.fit, name) for name in PARAMETERS)] for p in panels],
        note="Posterior means, with 95% intervals. A perfectly calibrated method has α = 1, β = 1 "
        "and δ = 0; μ and σ describe its confidence. The scale of surprisingly popular's "
        "confidence is a convention, so its β does not compare with the others'.",
    )
    observed = Table(
        "Accuracy by stated confidence",
        ["Method", "Confidence", "Correct", "Accuracy", "95% interval"],
        [
            [
                panel.name,
                f"{10 * band.tenth}–{10 * band.tenth + 10}%",
                f"{band.correct} / {band.games}",
                f"{band.correct / band.games:.0%}",
                "{:.0%} to {:.0%}".format(*band.interval),
            ]
            for panel in panels
            for band in panel.bands
        ],
        labels=2,
        folded=True,
    )
    return [curves, parameters, observed]


def draw(panels: list[Panel], canvas: Canvas, look: Look) -> None:
    columns = min(len(panels), 1 if look.narrow else 3)
    rows = -(-len(panels) // columns)
    canvas.set_size_inches(look.width, 2.7 * rows)
    for place, panel in enumerate(panels):
        axes = canvas.add_subplot(rows, columns, place + 1)
        _draw_curve(axes, panel, look)
        _draw_models(axes.inset_axes((0.58, 0.1, 0.4, 0.2)), panel.fit, look)
        if place % columns == 0:
            axes.set_ylabel("Accuracy")


def _draw_curve(axes: Axes, panel: Panel, look: Look) -> None:
    fit, confidence = panel.fit, 0.5 + 0.5 * np.sin(np.linspace(0, np.pi / 2, 40))
    axes.plot([0.5, 1], [0.5, 1], color=look.muted, linestyle="--", linewidth=0.8)
    curves = fit.accuracy(confidence)[::25].T
    axes.plot(confidence, curves, color=look.colours[0], alpha=0.22, linewidth=0.8)
    for band in panel.bands:
        axes.plot([band.confidence] * 2, band.interval, color=look.ink, linewidth=0.7)
        axes.plot(band.confidence, band.correct / band.games, "o", color=look.ink, markersize=3.5)
    shift = f"δ {fit.delta:.2f}  " if fit.delta else ""
    values = f"α {fit.alpha:.2f}  β {fit.beta:.2f}\n{shift}μ {fit.mu:.2f}  σ {fit.sigma:.2f}"
    axes.text(0.03, 0.03, values, transform=axes.transAxes, fontsize=7, color=look.muted)
    axes.set(title=panel.name, xlabel="Confidence", xlim=(0.49, 1.01), ylim=(0, 1.03))
    axes.set(xticks=[0.5, 0.75, 1], yticks=[0, 0.25, 0.5, 0.75, 1])
    axes.tick_params(labelsize=8)


def _draw_models(axes: Axes, fit: aggregation.Calibration, look: Look) -> None:
    best = CURVES.index(fit.curve)
    colours = [look.colours[1] if curve == fit.curve else look.muted for curve in CURVES]
    axes.bar(range(len(CURVES)), fit.models, color=colours, tick_label=_INITIALS)
    axes.set(ylim=(0, 1), yticks=[], facecolor="none")
    axes.spines["left"].set_visible(False)
    axes.tick_params(labelsize=7, length=0, pad=2)
    axes.get_xticklabels()[best].set(fontweight="bold", color=look.ink)


FIGURE = Figure(
    "calibration",
    title="Calibration",
    summary="When a method is more confident, is it more often right?",
    caption="Lines are draws from the likeliest curve; the dashed one is perfect calibration. Dots "
    "are the observed accuracy by stated confidence, with 95% intervals. The bars give each "
    "curve's probability: chance (c), deterministic (d), shifted deterministic (sd), "
    "probabilistic (p) and shifted probabilistic (sp).",
    build=build,
    fields=partial(method_fields, preferred=PAPER_METHODS, most=MOST_PANELS),
    in_paper="Figure 6",
)
