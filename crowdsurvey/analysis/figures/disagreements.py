"""The games on which methods part ways, with the most surprising of them drawn in full."""

from functools import partial

import numpy as np

from crowdsurvey.analysis.calls import KEY, MARKS, Call, Calls
from crowdsurvey.analysis.figure import Content, Figure, Table
from crowdsurvey.analysis.method_choice import chosen_methods, method_fields
from crowdsurvey.analysis.selection import PAPER_METHODS, Selection
from crowdsurvey.forecasts.charts.game import Game, draw_games
from crowdsurvey.forecasts.models import Breakdown
from crowdsurvey.forecasts.wording import counted, games_right
from crowdsurvey.seasons.templatetags.display import percent

SIDES_DRAWN = 6
"""As many rows as fill a printed page: three games of two outcomes, or two of three."""


def build(selection: Selection) -> Content:
    calls = Calls.of(selection, chosen_methods(selection, least=2))
    picks = np.ma.masked_where(calls.call == Call.NONE, calls.pick)
    split = np.flatnonzero((picks.min(axis=0) != picks.max(axis=0)).filled(False))
    compared = counted(int((picks.count(axis=0) > 1).sum()), "game")
    if not len(split):
        sentence = f"The methods disagree on none of the {compared} that they share."
        return Content([sentence], [])

    scores = [(each.name, each.scores[np.isin(each.game, split)]) for each in calls.records]
    totals = [[name, games_right(s.correct), s.games, s.ties] for name, s in scores]
    rows = [
        calls.game_cells(index) + [_said(calls, row, index) for row in range(len(scores))]
        for index in split.tolist()
    ]
    columns = ["Week", "Game", "Score", *(name for name, _ in scores)]
    tables = [
        Table("Who was right where they disagree", ["Method", "Correct", "Games", "Ties"], totals),
        Table("The games on which they disagree", columns, rows, len(columns), KEY),
    ]
    sentence = f"The methods disagree on {len(split):,} of {compared}. A tie differs from any pick."
    examples = _examples(selection, split)
    if examples:
        tables.insert(0, _example_table(examples))
    draw = partial(draw_games, examples) if examples else None
    return Content([sentence], tables, draw)


def _said(calls: Calls, row: int, index: int) -> str:
    call = Call(calls.call[row, index])
    if call in (Call.TIED, Call.NONE):
        return MARKS[call]
    outcome = calls.selection.season.outcomes[calls.pick[row, index]]
    return f"{MARKS[call]}\N{NO-BREAK SPACE}{calls.selection.games[index].side(outcome)}"


def _examples(selection: Selection, split: np.ndarray) -> list[Game]:
    """Chosen by the answers alone, so that they flatter no method."""
    fixtures = [selection.games[index] for index in split]
    breakdowns = Breakdown.objects.filter(crowd=selection.crowd, fixture__in=fixtures)
    ranked = sorted(breakdowns.order_by("fixture"), key=_surprise, reverse=True)
    drawn = ranked[: SIDES_DRAWN // selection.season.outcome_count]
    return [Game.of(selection.season, breakdown) for breakdown in drawn]


def _surprise(breakdown: Breakdown) -> float:
    gaps = [abs((side["observed"] or 0) - (side["expected"] or 0)) for side in breakdown.sides]
    return float(max(gaps))


def _example_table(examples: list[Game]) -> Table:
    rows = [
        [
            game.fixture.week.name,
            name,
            f"{side['picks']:,}",
            percent(side["observed"], 1),
            percent(side["expected"], 1),
            f"{side['tally']:,}",
        ]
        for game in examples
        for name, side in game.sides.items()
    ]
    columns = ["Week", "Side", "Picks", "Observed", "Expected", "Confidence tally"]
    return Table("The games drawn above", columns, rows, labels=2)


FIGURE = Figure(
    "disagreements",
    title="Where the methods disagree",
    summary="On which games do the methods pick different sides, and why?",
    caption=(
        "Of the games on which the methods disagree, those where the crowd's picks were furthest"
        " from its own expectation, whatever the result. For each, first: a side's backers by the"
        " share of others they expected to agree. Between two outcomes, the surprisingly popular"
        " one has an observed share of the picks (solid line) above its expected share (dashed)."
        " Second: the same people by confidence. The confidence-weighted pick has the largest"
        " tally. A tick marks a right pick and a cross a wrong one."
    ),
    build=build,
    fields=partial(method_fields, preferred=PAPER_METHODS[:3]),
    in_paper="Figures 1 and 4",
)
