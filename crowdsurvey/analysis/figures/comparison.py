from functools import partial
from itertools import permutations

from django import forms

from aggregation import Difference
from aggregation.uncertainty import FEWEST_FOR_LOSSES
from crowdsurvey.analysis.figure import Content, Figure, NothingToShow, Table
from crowdsurvey.analysis.selection import Selection
from crowdsurvey.forecasts.charts.canvas import Canvas, Look, shortened
from crowdsurvey.forecasts.gaps import Gap, how_often, label, reference
from crowdsurvey.forecasts.leaderboard import leaderboard
from crowdsurvey.forecasts.methods import METHODS
from crowdsurvey.forecasts.names import name_of
from crowdsurvey.forecasts.plans import registration
from crowdsurvey.forecasts.shortlist import PAPER_PAIR
from crowdsurvey.forecasts.wording import games_right, listed, number

MEASURES = {"accuracy": "Accuracy", "brier": "Brier score", "log_score": "Log score"}


def fields(selection: Selection) -> dict[str, forms.Field]:
    """A method's bare key follows the selected crowd; `key@crowd` stays on its own."""
    pair, registered = list(PAPER_PAIR), registration(selection.season)
    if registered:
        pair = [registered.plan.method, registered.plan.rival]
    elif len(headline := selection.headline) > 1 and not set(pair) <= set(headline):
        pair = headline[:2]
    methods = {key: METHODS[key].name for key in pair if key in METHODS}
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


def chosen_gap(selection: Selection) -> Gap:
    board = leaderboard(selection.season, weeks=selection.weeks)
    known = {reference(standing.forecaster): standing for standing in board.standings}
    one, other = (
        known.get(key) or board.find(key, selection.crowd.slug)
        for key in (selection.options["one"], selection.options["other"])
    )
    if one is None or other is None:
        which = "first" if one is None else "second"
        raise NothingToShow(f"The {which} has no scored forecast for this crowd and these weeks.")
    if one is other:
        raise NothingToShow("Choose two different forecasters.")
    gap = Gap(one, other)
    if not gap.accuracy.games:
        raise NothingToShow(gap.sentence)
    return gap


def build(selection: Selection) -> Content:
    gap = chosen_gap(selection)
    (a, b), names = gap.shared, gap.names
    measures = {MEASURES[key]: difference for key, difference in gap.differences.items()}
    sentences = [_with_p(gap.sentence, gap.accuracy), _loss(gap, "brier"), _loss(gap, "log_score")]
    if crowds := {gap.one.forecaster.crowd, gap.other.forecaster.crowd} - {None, selection.crowd}:
        others = listed(sorted(f"“{crowd}”" for crowd in crowds))
        sentences.append(f"This draws on {others}, whichever crowd is selected.")
    if gap.one.is_expert or gap.other.is_expert:
        sentences.append(
            "An expert's pick counts as a certainty, which the Brier and log scores punish. Judge"
            " experts by accuracy."
        )
    registered = registration(selection.season)
    if registered and any(
        ours.preregistered and registered.is_rival(theirs.forecaster)
        for ours, theirs in permutations([gap.one, gap.other])
    ):
        sentences.append("This is the season's pre-registered comparison.")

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
    gains = [gain[gain > 0] for gain in (a.credit - b.credit, b.credit - a.credit)]
    split = [
        [f"{name} did better", len(gain), games_right(gain.sum())]
        for name, gain in zip(names, gains, strict=True)
    ]
    games = Table(
        "Game by game",
        ["Picks", "Games", "Gain"],
        [*split, ["Level", len(a) - sum(map(len, gains)), "0"]],
        note="A right pick gains a whole game on a wrong one. Against a tie the gain is a part.",
    )
    return Content(sentences, [scores, games], partial(draw, measures, names))


def _loss(gap: Gap, key: str) -> str:
    difference = gap.differences[key]
    if not difference.total:
        return f"{MEASURES[key]}: they are level."
    better, by = gap.names[difference.mean > 0], abs(difference.mean)
    finding = f"{better} is better by {by:.2g} a game; {how_often(difference.p_value)}."
    return _with_p(f"{MEASURES[key]}: {finding}", difference)


def _p(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"


def _with_p(sentence: str, difference: Difference) -> str:
    if (value := difference.p_value) is None:
        return sentence
    stated = f"p {'' if value < 0.001 else '= '}{_p(value)}".replace(" ", "\N{NO-BREAK SPACE}")
    return f"{sentence.removesuffix('.')} ({stated})."


def _cells(measure: str, difference: Difference) -> list[str]:
    scale, spec, unit = (100, "+.1f", " points") if measure == "Accuracy" else (1, "+.4f", "")
    mean = number(scale * difference.mean, spec) + unit
    if difference.interval is None or difference.p_value is None:
        return [mean, "–", "–"]
    ends = " to ".join(number(scale * end, spec) for end in difference.interval)
    return [mean, ends, _p(difference.p_value)]


def draw(
    measures: dict[str, Difference], names: tuple[str, str], canvas: Canvas, look: Look
) -> None:
    canvas.set_size_inches(look.width, 4.4)
    canvas.suptitle(f"{names[0]} minus {names[1]}", x=0.01, ha="left", fontsize=10, wrap=True)
    for axes, (measure, difference) in zip(canvas.subplots(3), measures.items(), strict=True):
        scale = 100 if measure == "Accuracy" else 1
        ends = [scale * end for end in difference.interval or [difference.mean]]
        reach = 1.2 * max(map(abs, [*ends, scale * difference.mean])) or 0.01
        axes.axvline(0, color=look.muted, linewidth=1, linestyle="--")
        axes.plot(ends, [0] * len(ends), color=look.colours[0], linewidth=2.5)
        axes.plot(scale * difference.mean, 0, "o", color=look.colours[0], markersize=8)
        title = f"{measure}, in points" if scale == 100 else measure
        axes.set(xlim=(-reach, reach), yticks=[], title=title)
        favoured = shortened(names[0 if scale == 100 else 1])
        axes.set_xlabel(f"Favours {favoured} →", loc="right", size=8.5)
        axes.locator_params(axis="x", nbins=5)
        axes.spines["left"].set_visible(False)


FIGURE = Figure(
    "comparison",
    title="Compare two forecasters",
    summary="Does one beat the other, or is the gap between them chance?",
    caption="Differences on the games that both forecast, with 95% intervals. Where an interval "
    "crosses the dashed line, either could be the better. Accuracy has an exact test that counts "
    "ties; the other two have the paired t test.",
    build=build,
    fields=fields,
)
