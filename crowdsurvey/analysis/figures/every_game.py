"""Whether each method was right about each game."""

import math
from functools import partial

import numpy as np

from crowdsurvey.analysis.calls import KEY, MARKS, Call, Calls
from crowdsurvey.analysis.figure import Content, Figure, Table
from crowdsurvey.analysis.method_choice import chosen_methods, method_fields
from crowdsurvey.analysis.selection import PAPER_METHODS, Selection
from crowdsurvey.forecasts.charts.canvas import Canvas, Look, shortened
from crowdsurvey.forecasts.wording import counted, games_right

PANEL_GAMES = 20
"""A longer week runs on into another panel."""
CELL, NAMES = 0.114, 1.3
"""In inches: the room for one mark, and for the methods' names."""


def build(selection: Selection) -> Content:
    calls = Calls.of(selection, chosen_methods(selection))
    names = [record.name for record in calls.records]
    week_of = np.array([game.week_id for game in selection.games])
    weekly, panels = [], []
    for week in selection.scored_weeks:
        games = np.flatnonzero(week_of == week.pk)
        scores = [record.scores[np.isin(record.game, games)] for record in calls.records]
        weekly.append([week.name, *(f"{games_right(s.correct)} / {s.games}" for s in scores)])
        right, wrong = ((calls.call[:, games] == c).sum(axis=0) for c in (Call.RIGHT, Call.WRONG))
        best_first = games[np.argsort(wrong - right, kind="stable")]
        for start in range(0, len(games), PANEL_GAMES):
            title = shortened(str(week)) + (", continued" if start else "")
            panels.append((title, calls.call[:, best_first[start : start + PANEL_GAMES]]))
    each = [
        [*calls.game_cells(index), *(MARKS[call] for call in column)]
        for index, column in enumerate(calls.call.T.tolist())
    ]
    tables = [
        Table("Games right in each week", ["Week", *names], weekly),
        Table("Every game", ["Week", "Game", "Score", *names], each, 2, KEY, folded=True),
    ]
    right, wrong = ((calls.call == call).all(axis=0).sum() for call in (Call.RIGHT, Call.WRONG))
    sentence = (
        f"Of {counted(len(each), 'game')}, all the methods shown got {right:,} right,"
        f" and all got {wrong:,} wrong."
    )
    return Content([sentence], tables, partial(draw, names, panels))


def draw(
    names: list[str], panels: list[tuple[str, np.ndarray]], canvas: Canvas, look: Look
) -> None:
    """One set of axes holds every panel, measured in marks: far quicker than a set for each."""
    wide = max(8, *(calls.shape[1] for _, calls in panels)) + 1.8
    tall = len(names) + 2.5
    across = max(1, min(len(panels), int((look.width - NAMES) / CELL / wide)))
    down = math.ceil(len(panels) / across)
    canvas.set_size_inches(max(3.7, NAMES + 0.15 + across * wide * CELL), 0.55 + down * tall * CELL)
    axes = canvas.subplots()
    marks: dict[int, list[tuple[float, float]]] = {call: [] for call in Call}
    for place, (title, calls) in enumerate(panels):
        left, top = place % across * wide, place // across * tall
        axes.text(left - 0.4, top - 1, title, size=8, weight="bold")
        for (row, column), call in np.ndenumerate(calls):
            marks[call].append((left + column, top + row))
    styles = [
        (Call.RIGHT, "Right", "o", look.colours[0], look.colours[0]),
        (Call.WRONG, "Wrong", "x", look.colours[1], look.colours[1]),
        (Call.TIED, "Tied", "o", look.muted, "none"),
    ]
    for kind, label, marker, edge, face in styles:
        x, y = np.reshape(marks[kind], (-1, 2)).T
        axes.plot(x, y, marker, mec=edge, mfc=face, ms=5, mew=1.2, label=label, clip_on=False)
    rows = [block * tall + row for block in range(down) for row in range(len(names))]
    axes.set_yticks(rows, [shortened(name) for name in names] * down, size=7.5)
    axes.set(xlim=(-0.7, across * wide - 2), ylim=(rows[-1] + 0.7, -2.2), xticks=[])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    canvas.legend(loc="outside upper right", ncols=3, fontsize=8.5, handletextpad=0.1)


FIGURE = Figure(
    "every-game",
    title="Every game by every method",
    summary="Which games did each method get right, week by week?",
    caption=(
        "A panel for each week, a row for each method and a column for each game, from the best"
        " predicted to the worst. A filled circle is a right pick, a cross a wrong one and an open"
        " circle a tie. A gap is a game that the method did not forecast."
    ),
    build=build,
    fields=partial(method_fields, preferred=PAPER_METHODS),
    in_paper="Figure 8",
)
