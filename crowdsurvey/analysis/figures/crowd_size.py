from functools import partial

from crowdsurvey.analysis.crowd_size import POOL, RESAMPLED, SIZES, Step, curve
from crowdsurvey.analysis.figure import Content, Figure, Table
from crowdsurvey.analysis.selection import Selection
from crowdsurvey.forecasts.charts.canvas import MARKERS, Axes, Canvas, Look
from crowdsurvey.forecasts.methods import METHODS


def build(selection: Selection) -> Content:
    steps = curve(selection)
    first, last = steps[0], steps[-1]
    methods = [key for key in RESAMPLED if all(key in step.results for step in steps)]
    sentences = [
        f"{METHODS[key].name} gets {first.results[key].accuracy:.1%} right with one person"
        + (f", and {last.results[key].accuracy:.1%} with {last.size}." if last.size > 1 else ".")
        for key in methods
    ]
    limits = (
        f"The games are always the same {len(selection.games):,}, so the bands show the luck of who"
        " answered, and not of which games were played."
    )
    names = [METHODS[key].name for key in methods]
    accuracy = Table(
        "Accuracy by crowd size",
        ["People", *names, "Weeks with so many", "Draws"],
        [
            [
                step.size,
                *(_accuracy(step, key) for key in methods),
                f"{step.full_weeks} / {first.full_weeks}",
                step.draws,
            ]
            for step in steps
        ],
        note="In brackets, the middle 80% of draws. A week with fewer ballots gives all it has.",
    )
    briers = [[step.size, *(f"{step.results[key].brier:.4f}" for key in methods)] for step in steps]
    brier = Table("Brier score by crowd size", ["People", *names], briers, folded=True)
    return Content([" ".join(sentences), limits], [accuracy, brier], partial(draw, steps, methods))


def _accuracy(step: Step, method: str) -> str:
    result = step.results[method]
    return f"{result.accuracy:.1%} ({100 * result.spread[0]:.0f}–{result.spread[1]:.0%})"


def size_axis(axes: Axes, sizes: list[int]) -> None:
    # The last size may fall just beyond a round one, and their labels would collide.
    ticks = [size for size in sizes if size * 1.3 <= sizes[-1]] + sizes[-1:]
    axes.set(xscale="log", xlabel="People a week")
    axes.set_xticks(ticks, map(str, ticks))
    axes.minorticks_off()
    axes.grid(axis="y")


def draw(steps: list[Step], methods: list[str], canvas: Canvas, look: Look) -> None:
    canvas.set_size_inches(look.width, 4)
    axes, sizes = canvas.subplots(), [step.size for step in steps]
    for key in methods:
        style, results = RESAMPLED.index(key), [step.results[key] for step in steps]
        colour = look.colours[style]
        accuracy = [100 * result.accuracy for result in results]
        axes.plot(
            sizes, accuracy, color=colour, marker=MARKERS[style], ms=4, label=METHODS[key].name
        )
        low, high = ([100 * result.spread[end] for result in results] for end in (0, 1))
        axes.fill_between(sizes, low, high, color=colour, alpha=0.12, linewidth=0)
    size_axis(axes, sizes)
    axes.set_ylabel("Games called correctly (%)")
    canvas.legend(loc="outside upper left", ncols=1 if look.narrow else 3)


FIGURE = Figure(
    "crowd-size",
    title="Crowd size",
    summary="How accurate would a smaller crowd have been?",
    caption="Each point is the mean over random crowds of that size, drawn afresh from each "
    "week's ballots without replacement. A band holds the middle 80% of them. The curve ends at "
    f"the middle week's number of ballots (at most {SIZES[-1]}, from at most {POOL:,} a week), "
    "where the draws share most of their people and fresh crowds would vary more.",
    build=build,
)
