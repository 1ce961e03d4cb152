from functools import partial

from django import forms

import aggregation
from aggregation import Difference
from aggregation.uncertainty import FEWEST_FOR_LOSSES
from crowdsurvey.analysis.figure import Content, Figure, NothingToShow, Table
from crowdsurvey.analysis.selection import Selection
from crowdsurvey.analysis.wording import number
from crowdsurvey.forecasts.charts.canvas import Canvas, Look
from crowdsurvey.forecasts.gaps import Gap, how_often, label, reference
from crowdsurvey.forecasts.leaderboard import leaderboard
from crowdsurvey.forecasts.methods import METHODS
from crowdsurvey.forecasts.names import name_of
from crowdsurvey.forecasts.plans import registration
from crowdsurvey.forecasts.shortlist import PAPER_PAIR, main_pair


def fields(selection: Selection) -> dict[str, forms.Field]:
    """A method's bare key follows the selected crowd; `key@crowd` stays on its own."""
    pair, registered = list(PAPER_PAIR), registration(selection.season)
    if registered:
        pair = [registered.plan.method, registered.plan.rival]
    methods = {key: METHODS[key].name for key in pair}
    fixed: dict[str, str] = {}
    experts: dict[str, str] = {}
    for each in selection.season.forecasters.select_related("crowd").order_by("method", "crowd"):
        (experts if each.kind == each.Kind.EXPERT else methods)[each.method] = name_of(each)
        if each.crowd:
            fixed[reference(each)] = label(each)
    if registered and registered.plan.crowd != selection.crowd:
        on_its_crowd = {key: f"{key}@{registered.plan.crowd.slug}" for key in pair}
        pair = [pinned if pinned in fixed else key for key, pinned in on_its_crowd.items()]
    groups = {"Methods": methods, "On a particular crowd": fixed, "Media experts": experts}
    choices = [(title, list(group.items())) for title, group in groups.items() if group]
    unknown = {"invalid_choice": "This season has no forecaster “%(value)s”."}
    field = partial(forms.ChoiceField, choices=choices, error_messages=unknown)
    return {
        "one": field(label="Compare", initial=pair[0]),
        "other": field(label="With", initial=pair[1]),
    }


def build(selection: Selection) -> Content:
    board = leaderboard(selection.season, weeks=selection.weeks)
    known = {reference(standing.forecaster): standing for standing in board.standings}
    one, other = (
        known.get(key) or board.find(key, selection.crowd.slug)
        for key in (selection.options["one"], selection.options["other"])
    )
    if one is None or other is None:
        raise NothingToShow("One of the two has no scored forecast for this crowd and these weeks.")
    if one is other:
        raise NothingToShow("Choose two different forecasters.")
    gap = Gap(one, other)
    if not gap.accuracy.games:
        raise NothingToShow(gap.sentence)
    (a, b), names = gap.shared, gap.names
    losses = {
        "Brier score": aggregation.compare_losses(a.squared_error, b.squared_error),
        "Log score": aggregation.compare_losses(a.log_loss, b.log_loss),
    }
    sentences = [gap.sentence, *(_loss(gap, *each) for each in losses.items())]
    pair = {standing.key: standing for standing in main_pair(board, selection.crowd.slug)}
    if {one.key, other.key} == set(pair) and (one.preregistered or other.preregistered):
        sentences.append("This is the season's pre-registered comparison.")

    measures = {"Accuracy": gap.accuracy} | losses
    values = [(f"{s.accuracy:.1%}", f"{s.brier:.4f}", f"{s.log_score:.4f}") for s in (a, b)]
    scores = Table(
        f"Scores in {gap.accuracy.games:,} shared games",
        ["Measure", *names, "Difference", "95% interval", "p"],
        [
            [measure, mine, theirs, *_cells(measure, measures[measure])]
            for measure, mine, theirs in zip(measures, *values, strict=True)
        ],
        note="Lower Brier and log scores are better. They are tested once the two differ in "
        f"{FEWEST_FOR_LOSSES} games. No p allows for other comparisons that you have looked at.",
    )
    won, lost = int((a.credit > b.credit).sum()), int((a.credit < b.credit).sum())
    split = [[f"{names[0]} did better", won], [f"{names[1]} did better", lost]]
    games = Table("Game by game", ["Picks", "Games"], [*split, ["Level", len(a) - won - lost]])
    return Content(sentences, [scores, games], partial(draw, measures, names))


def _loss(gap: Gap, measure: str, difference: Difference) -> str:
    if not difference.total:
        return f"{measure}: they are level."
    better, by = gap.names[difference.mean > 0], abs(difference.mean)
    return f"{measure}: {better} is better by {by:.2g} a game; {how_often(difference.p_value)}."


def _cells(measure: str, difference: Difference) -> list[str]:
    shown = partial(number, spec="+.1%" if measure == "Accuracy" else "+.4f")
    if difference.interval is None or difference.p_value is None:
        return [shown(difference.mean), "–", "–"]
    p_value = "< 0.001" if difference.p_value < 0.001 else f"{difference.p_value:.3f}"
    return [shown(difference.mean), " to ".join(map(shown, difference.interval)), p_value]


def draw(
    measures: dict[str, Difference], names: tuple[str, str], canvas: Canvas, look: Look
) -> None:
    canvas.set_size_inches(look.width, 3.8)
    canvas.suptitle(f"{names[0]} minus {names[1]}", x=0.01, ha="left", fontsize=10, wrap=True)
    for axes, (measure, difference) in zip(canvas.subplots(3), measures.items(), strict=True):
        scale = 100 if measure == "Accuracy" else 1
        ends = [scale * end for end in difference.interval or [difference.mean]]
        reach = 1.2 * max(map(abs, [*ends, scale * difference.mean])) or 0.01
        axes.axvline(0, color=look.muted, linewidth=1, linestyle="--")
        axes.plot(ends, [0] * len(ends), color=look.colours[0], linewidth=2.5)
        axes.plot(scale * difference.mean, 0, "o", color=look.colours[0], markersize=8)
        better = ", in points (right is better)" if scale == 100 else " (left is better)"
        axes.set(xlim=(-reach, reach), yticks=[], title=measure + better)
        axes.locator_params(axis="x", nbins=5)
        axes.spines["left"].set_visible(False)


FIGURE = Figure(
    "comparison",
    title="Compare two forecasters",
    summary="Is the gap between them more than chance?",
    caption="Differences on the games that both forecast, with 95% intervals. Where an interval "
    "crosses the dashed line, either could be the better. Accuracy has an exact test that counts "
    "ties; the other two have the paired t test.",
    build=build,
    fields=fields,
)
