from functools import partial
from operator import itemgetter

from django import forms
from django.db.models import Max

import aggregation
from crowdsurvey.analysis.crowd_size import RESAMPLED, curve
from crowdsurvey.analysis.figure import Content, Figure, NothingToShow, Table
from crowdsurvey.analysis.figures.crowd_size import size_axis
from crowdsurvey.analysis.selection import Selection
from crowdsurvey.forecasts.charts.canvas import Canvas, Look
from crowdsurvey.forecasts.methods import METHODS
from crowdsurvey.forecasts.models import Forecast
from crowdsurvey.forecasts.wording import counted, number
from crowdsurvey.survey import crowds
from crowdsurvey.survey.models import Crowd


def _names(selection: Selection) -> dict[str, str]:
    benchmarks = {k: r.name for k, r in selection.methods.items() if not r.forecaster.crowd_id}
    return {key: METHODS[key].name for key in RESAMPLED} | benchmarks


def fields(selection: Selection) -> dict[str, forms.Field]:
    names = list(_names(selection).items())
    return {
        "method": forms.ChoiceField(choices=names[: len(RESAMPLED)], initial=RESAMPLED[0]),
        "rival": forms.ChoiceField(label="Against", choices=names, initial=RESAMPLED[1]),
        "edge": forms.FloatField(
            label="Edge (points)",
            min_value=0.1,
            max_value=50,
            initial=3,
            error_messages=dict.fromkeys(
                ["invalid", "min_value", "max_value"],
                "The edge is in percentage points of accuracy: a number from 0.1 to 50.",
            ),
        ),
        "power": forms.TypedChoiceField(
            choices=[(each, f"{each}%") for each in (50, 80, 90, 95)], coerce=int, initial=80
        ),
    }


def build(selection: Selection) -> Content:
    method, rival, edge, power = itemgetter("method", "rival", "edge", "power")(selection.options)
    if method == rival:
        raise NothingToShow("Choose two different forecasters.")
    name, rival_name = (_names(selection)[key] for key in (method, rival))
    steps = [s for s in curve(selection) if method in s.results]
    gaps = {s.size: gap for s in steps if (gap := s.results[method].against.get(rival))}
    if not gaps:
        raise NothingToShow(f"{name} and {rival_name} have no scored game in common here.")

    needed, rows = {}, []
    for size, (seen, disagreement) in gaps.items():
        cost = ["–", "–"]
        if games := aggregation.games_needed(edge / 100, disagreement, power / 100):
            needed[size], cost = games, [f"{games:,}", f"{games * size:,}"]
        rows.append([size, *cost, number(100 * seen, "+.1f"), f"{disagreement:.1%}"])
    table = Table(
        "What a study would take",
        ["People a week", "Games", "Answers", "Edge seen (points)", "Disagreement"],
        rows,
        note="Disagreement is the share of games that only one of the two gets right; half a "
        "game's difference counts a quarter. A dash means that it is smaller than the edge.",
    )
    if not needed:
        seldom = f"{name} and {rival_name} disagree too seldom for an edge of {edge:g} points."
        return Content([f"{seldom} Try a smaller one."], [table])
    size, scored = max(needed), len(selection.games)
    sentences = [
        f"If {name} is truly {edge:g} point{'' if edge == 1 else 's'} more accurate than "
        f"{rival_name}, a study with {counted(size, 'person', 'people')} a week needs "
        f"about {needed[size]:,} games to show it {power} times in 100. That is "
        f"{needed[size] / scored:,.1f} times the {scored:,} scored here.",
        *_recruits(selection, size),
        "The number of people changes how often the two disagree, and what edge there is to find; "
        "it cannot stand in for games. The edges seen below carry the luck of these games, so do "
        "not plan on the largest.",
    ]
    return Content(sentences, [table], partial(draw, needed, scored))


def _recruits(selection: Selection, size: int) -> list[str]:
    """Nobody can be recruited straight into a crowd that is chosen by its own answers."""
    everyone = selection.season.crowds.get(slug=crowds.EVERYONE)
    ours, whole = _ballots(selection, selection.crowd), _ballots(selection, everyone)
    if not 0 < ours < whole:
        return []
    return [
        f"Those are people in the crowd “{selection.crowd}”, which gave about {ours:,} of"
        f" {whole:,} ballots. At that rate, recruit about {round(size * whole / ours):,} a week."
    ]


def _ballots(selection: Selection, crowd: Crowd) -> int:
    """As many as gave the best-answered game of each week, which needs no ballot to be read."""
    voters = Forecast.objects.filter(
        forecaster__method="majority",
        forecaster__crowd=crowd,
        fixture__week__in=selection.scored_weeks,
    )
    return sum(size for _, size in voters.values_list("fixture__week").annotate(Max("size")))


def draw(needed: dict[int, int], scored: int, canvas: Canvas, look: Look) -> None:
    canvas.set_size_inches(look.width, 3.4)
    axes = canvas.subplots()
    axes.plot(list(needed), list(needed.values()), "o-", color=look.colours[0], label="Needed")
    axes.axhline(scored, color=look.muted, linestyle="--", linewidth=1, label="Scored here")
    size_axis(axes, list(needed))
    axes.set(ylabel="Games", ylim=(0, 1.1 * max(scored, *needed.values())))
    axes.yaxis.set_major_formatter("{x:,.0f}")
    canvas.legend(loc="outside upper left", ncols=2)


FIGURE = Figure(
    "planner",
    title="Study planner",
    summary="How many people and games does it take to detect an edge?",
    caption="For the exact two-sided test of accuracy at 5%. How often the two disagree comes from "
    "resampling this season's ballots, so it holds for similar people and games, and for crowds "
    "no larger than this one.",
    build=build,
    fields=fields,
)
