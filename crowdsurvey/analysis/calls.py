"""What each of several methods said of each game, and whether it was right."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from django.urls import reverse
from numpy.typing import NDArray

import aggregation
from crowdsurvey.analysis.figure import Link
from crowdsurvey.analysis.selection import Record, Selection


class Call(IntEnum):
    RIGHT = 0
    TIED = 1
    WRONG = 2
    NONE = 3


MARKS = {Call.RIGHT: "✓", Call.TIED: "Tie", Call.WRONG: "✗", Call.NONE: "–"}
KEY = "✓ is right and ✗ wrong. A dash is no forecast. Scores give the home side first."


@dataclass(frozen=True)
class Calls:
    """Arrays of methods x the selection's games."""

    selection: Selection
    records: list[Record]
    call: NDArray[np.int64]
    pick: NDArray[np.int64]
    """An outcome's index or `TIE`; meaningless where there is no forecast."""

    @classmethod
    def of(cls, selection: Selection, records: list[Record]) -> "Calls":
        call = np.full((len(records), len(selection.games)), Call.NONE, dtype=np.int64)
        pick = np.zeros_like(call)
        for row, record in enumerate(records):
            pick[row, record.game] = choice = aggregation.choose(record.probability)
            cases = [choice == aggregation.TIE, choice == record.outcome]
            call[row, record.game] = np.select(cases, [Call.TIED, Call.RIGHT], Call.WRONG)
        return cls(selection, records, call, pick)

    def game_cells(self, index: int) -> list[object]:
        """A game's week, its name as a link to its page, and its score."""
        season, game = self.selection.season, self.selection.games[index]
        url = f"{reverse('game', args=[season.slug, game.pk])}?crowd={self.selection.crowd.slug}"
        return [game.week.name, Link(str(game), url), game.result]
