"""The figures. Each has a page, SVG and PDF downloads and a section of the season report.

To add one, write a module here that defines `FIGURE`, and add a line to `FIGURES`:

    def build(selection: Selection) -> Content:
        record = selection.methods.get("elo")
        if record is None:
            raise NothingToShow("Elo has forecast none of these games.")
        table = Table("Elo", ["Method", "Correct"], [[record.name, f"{record.scores.correct:g}"]])
        return Content(["A finding, in words."], [table], partial(draw, record))

    def draw(record: Record, canvas: Canvas, look: Look) -> None:
        canvas.set_size_inches(look.width, 3)
        canvas.subplots().plot(record.scores.credit.cumsum(), color=look.colours[0])

    FIGURE = Figure("elo", title="…", summary="…", caption="…", build=build)

A `Selection` gives the scored `games` and their `outcomes`, and a `Record` of probabilities for
each of its `methods` and `experts`. `build` is called only when there is a scored game.

`fields=lambda selection: {"rival": forms.ChoiceField(..., initial="elo")}` adds to the page's form.
The values arrive in `selection.options`; the report uses the initial ones.

These modules load with the web server, so they import Matplotlib only inside `draw`, and take the
types `Canvas` and `Axes` from `charts.canvas`. Tell series apart by more than colour.
"""

from crowdsurvey.analysis.figure import Figure
from crowdsurvey.analysis.figures import (
    among_experts,
    calibration,
    comparison,
    crowd_size,
    disagreements,
    evaluation,
    every_game,
    knowledge,
    overlap,
    planner,
)

FIGURES: list[Figure] = [
    # In the order of the index and the report.
    comparison.FIGURE,
    knowledge.FIGURE,
    among_experts.FIGURE,
    disagreements.FIGURE,
    overlap.FIGURE,
    calibration.FIGURE,
    evaluation.FIGURE,
    crowd_size.FIGURE,
    planner.FIGURE,
    every_game.FIGURE,
]
