"""Accuracy, confidence and meta-knowledge at each level of self-rated knowledge."""

import math
from functools import partial

import numpy as np
from django import forms

import aggregation
from crowdsurvey.analysis.figure import Content, Figure, NothingToShow, Table
from crowdsurvey.analysis.knowledge_groups import (
    UNRATED,
    Group,
    People,
    knowledge_groups,
    media_experts,
)
from crowdsurvey.analysis.selection import Selection
from crowdsurvey.analysis.week_summaries import BINS
from crowdsurvey.forecasts.charts.canvas import Axes, Canvas, Look
from crowdsurvey.forecasts.wording import counted, number
from crowdsurvey.survey.crowds import EVERYONE
from crowdsurvey.survey.models import Confidence

ACCURACY_BINS = 50


def fields(selection: Selection) -> dict[str, forms.Field]:
    choices = [("everyone", "All, in the crowd or not"), ("crowd", "Only the crowd")]
    return {"people": forms.ChoiceField(choices=choices, initial="everyone")}


def build(selection: Selection) -> Content:
    crowd = selection.crowd
    if selection.options["people"] == "everyone":
        crowd = selection.season.crowds.get(slug=EVERYONE)
    groups, experts = knowledge_groups(selection, crowd), media_experts(selection)
    if not groups:
        raise NothingToShow(f"Nobody in the crowd “{crowd}” answered these games.")
    tables = [_accuracy(experts, groups), _confidence(groups), _meta_knowledge(groups)]
    tables += [_distribution(experts, groups), _estimates(groups)]
    answers = counted(int(sum(group.picks.sum() for group in groups)), "answer")
    who = "all participants" if crowd.slug == EVERYONE else f"the crowd “{crowd}”"
    sentences = [f"This covers the {answers} that {who} gave to scored games."]
    # Those who gave no level are in the tables, but are no level to compare with the others.
    levels = [group for group in groups if group.name != UNRATED] or groups
    return Content(sentences + _findings(experts, levels), tables, partial(draw, experts, levels))


def _findings(experts: People, groups: list[Group]) -> list[str]:
    ranked = sorted(groups, key=lambda group: group.accuracy.mean())
    means = [f"{group.accuracy.mean():.1%} ({group.name.lower()})" for group in ranked]
    accuracy = f"runs from {means[0]} to {means[-1]}" if len(means) > 1 else f"is {means[0]}"
    media = f"; the media experts' is {experts.accuracy.mean():.1%}" if len(experts) else ""
    sentences = [f"People's mean accuracy {accuracy}{media}."]
    if known := sorted(r for group in groups if not math.isnan(r := group.correlation)):
        low, high = number(known[0], ".2f"), number(known[-1], ".2f")
        span = low if low == high else f"{low} to {high}, depending on the group"
        sentences.append(f"Estimated and actual agreement correlate at r = {span}.")
    return sentences


def _accuracy(experts: People, groups: list[Group]) -> Table:
    columns = ["Group", "People", "Picks", "Mean accuracy", "SD"]
    rows = []
    for people in [experts, *groups] if len(experts) else groups:
        spread = people.accuracy.std(ddof=1) if len(people) > 1 else math.nan
        row = [people.name, f"{len(people):,}", f"{people.picks.sum():,.0f}"]
        row += [f"{people.accuracy.mean():.1%}", number(spread, ".1%")]
        if len(experts):
            for welch in (False, True):
                log = aggregation.log_bayes_factor(experts.accuracy, people.accuracy, welch=welch)
                row.append("–" if people is experts else number(log, ".1f"))
        rows.append(row)
    note = "Somebody who returns counts once in each level that they gave themselves."
    if len(experts):
        columns += ["Log Bayes factor", "With Welch's t"]
        note += (
            " The Bayes factor compares a group's mean with the media experts' in a two-sided JZS"
            " t-test (Cauchy scale √2/2; Rouder et al., 2009). Its natural log is above 0 where"
            " the data favour a difference. The test assumes equal variances, which is doubtful"
            " where experts pick many more games each than participants do. The last column"
            " allows for that by putting Welch's t in the same formula, an approximation."
        )
    return Table("Accuracy by knowledge", columns, rows, note=note)


def _confidence(groups: list[Group]) -> Table:
    rows = [
        [group.name]
        + [
            f"{right / rated:.1%} of {rated:,}" if rated else "–"
            for right, rated in zip(group.rated_right, group.rated, strict=True)
        ]
        for group in groups
    ]
    columns = [f"{level} {level.label.removesuffix(' confidence')}" for level in Confidence]
    return Table("Picks that were right, by confidence", ["Group", *columns], rows)


def _meta_knowledge(groups: list[Group]) -> Table:
    rows = []
    for group in groups:
        count, estimated, actual = group.moments.sum(axis=0)[:3]
        means = [f"{total / count:.1f}%" if count else "–" for total in (estimated, actual)]
        rows.append([group.name, f"{count:,.0f}", *means, number(group.correlation, ".2f")])
    columns = ["Group", "Estimates", "Mean estimate", "Mean actual", "Correlation"]
    note = "Actual agreement is the share of all the other participants who made the same pick."
    return Table("Estimated and actual agreement", columns, rows, note=note)


def _spread(people: People) -> np.ndarray:
    """How many people are nearest to each multiple of 2%."""
    nearest = np.floor(ACCURACY_BINS * people.correct / people.picks + 0.5).astype(int)
    return np.bincount(nearest, minlength=ACCURACY_BINS + 1)


def _distribution(experts: People, groups: list[Group]) -> Table:
    shown = [experts, *groups] if len(experts) else groups
    rows = [
        [f"{place / ACCURACY_BINS:.0%}", *(f"{count:,}" for count in counts)]
        for place, counts in enumerate(zip(*map(_spread, shown), strict=True))
        if any(counts)
    ]
    columns = ["Accuracy", *(people.name for people in shown)]
    return Table("People by accuracy, to the nearest 2%", columns, rows, folded=True)


def _estimates(groups: list[Group]) -> Table:
    rows = []
    for index in range(BINS):
        sums = [group.moments[index] for group in groups]
        cells = [f"{row[2] / row[0]:.1f}% ({row[0]:,.0f})" if row[0] else "–" for row in sums]
        rows.append([f"{10 * index}–{100 if index == BINS - 1 else 10 * index + 9}%", *cells])
    columns = ["Estimate", *(group.name for group in groups)]
    title, note = "Mean actual agreement, by estimate", "The number of estimates is in brackets."
    return Table(title, columns, rows, note=note, folded=True)


def draw(experts: People, groups: list[Group], canvas: Canvas, look: Look) -> None:
    shown = [experts, *groups] if len(experts) else groups
    heights = [1 if isinstance(people, Group) else 0.5 for people in shown]
    canvas.set_size_inches(look.width, 0.7 + (1.2 if look.narrow else 1.45) * sum(heights))
    grid = canvas.subplots(
        len(shown), 3, squeeze=False, height_ratios=heights, width_ratios=[1.5, 1, 1]
    )
    most = max(_spread(people).max() for people in shown)
    for people, row in zip(shown, grid, strict=True):
        for axes in row:
            axes.tick_params(labelsize=6.5 if look.narrow else 8.5, length=2, pad=2)
        _draw_accuracy(people, most, row[0], look)
        if isinstance(people, Group):
            _draw_confidence(people, row[1], look)
            _draw_agreement(people, row[2], look)
        else:
            for axes in row[1:]:
                axes.set_axis_off()
    for axes in grid[-len(groups) : -1, 1]:
        axes.sharey(grid[-1, 1])
    grid[-1, 1].autoscale(axis="y")
    labels = ["A person's accuracy", "Confidence", "Estimated agreement"]
    for axes, label in zip(grid[-1], labels, strict=True):
        axes.set_xlabel(label.replace(" a", "\na") if look.narrow else label, size=_small(look))


def _small(look: Look) -> float:
    return 7 if look.narrow else 9


def _draw_accuracy(people: People, most: int, axes: Axes, look: Look) -> None:
    colour = look.colours[0 if isinstance(people, Group) else 1]
    centres = np.linspace(0, 100, ACCURACY_BINS + 1)
    counts = _spread(people)
    axes.bar(centres[counts > 0], counts[counts > 0], width=1.7, color=colour)
    mean = 100 * people.accuracy.mean()
    axes.axvline(mean, color=look.ink, lw=1, ls="--")
    axes.annotate(
        f"n = {len(people):,}" + ("" if look.narrow else f"\nmean {mean:.1f}%"),
        (0.02 if mean >= 50 else 0.98, 1),
        xycoords="axes fraction",
        ha="left" if mean >= 50 else "right",
        va="top",
        size=_small(look) - 0.5,
    )
    axes.set_title(people.name, weight="bold", size=_small(look) + 0.5)
    top = most if isinstance(people, Group) else counts.max()
    axes.set(xlim=(-3, 103), ylim=(0, 1.05 * top), xticks=[0, 50, 100])
    axes.locator_params(axis="y", nbins=3, integer=True, min_n_ticks=1)
    axes.xaxis.set_major_formatter("{x:.0f}%")
    axes.set_ylabel("People", size=_small(look))


def _draw_confidence(group: Group, axes: Axes, look: Look) -> None:
    accuracy = 100 * group.rated_right / np.where(group.rated, group.rated, np.nan)
    axes.plot(Confidence.values, accuracy, "o-", color=look.colours[0], ms=3.5, clip_on=False)
    axes.set(xlim=(0.6, 5.4), xticks=Confidence.values)
    axes.set_ylabel("Picks right", size=_small(look))
    axes.yaxis.set_major_formatter("{x:g}%")
    axes.locator_params(axis="y", nbins=5, steps=[1, 2, 5, 10])
    axes.grid(axis="y")


def _draw_agreement(group: Group, axes: Axes, look: Look) -> None:
    estimated, actual = np.nonzero(group.agreement)
    area = group.agreement[estimated, actual] / max(group.agreement.max(), 1)
    largest = 12 if look.narrow else 45
    axes.plot([0, 100], [0, 100], color=look.muted, lw=0.7, ls=":")
    squares = (10 * estimated + 5, 10 * actual + 5, largest * area)
    axes.scatter(*squares, marker="s", color=look.colours[0], alpha=0.6, lw=0)
    count, estimates, actuals = group.moments[group.moments[:, 0] > 0, :3].T
    axes.plot(estimates / count, actuals / count, color=look.ink, lw=1.2)
    axes.set_title(f"r = {number(group.correlation, '.2f')}", loc="right", size=_small(look))
    axes.set(xlim=(0, 100), ylim=(0, 100), xticks=[0, 50, 100], yticks=[0, 50, 100])
    axes.set_ylabel("Actual" if look.narrow else "Actual agreement", size=_small(look))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:.0f}" if look.narrow else "{x:.0f}%")


FIGURE = Figure(
    "knowledge",
    title="Accuracy by knowledge",
    summary="Do people who say they know more pick better, and know what others will pick?",
    caption=(
        "A row for each level of self-rated knowledge, under any media experts who picked at least"
        " four fifths of the games. Left: people by the share of their picks that were right; the"
        " dashed line is their mean. Middle: the share of picks that were right, from a guess (1)"
        " to very high confidence (5). Right: the share of others who actually agreed with a pick,"
        " against the person's estimate. Within a panel, a square's area follows its number of"
        " answers; the solid line joins the means, and a perfect estimate lies on the dotted one."
    ),
    build=build,
    fields=fields,
    in_paper="Figure 2",
)
