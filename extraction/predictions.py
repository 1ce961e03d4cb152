"""What is read from a post."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

DRAW = "draw"
KINDS = ("strong", "weak", "support", "third_person", "retweet", "question", "condition")
OWN_FORECASTS = ("strong", "weak")

Span = tuple[int, int]
GAME_DAY = timedelta(hours=18)
"""This near to its kick-off, talk of a team is about that game unless it says otherwise."""
IN_PLAY = timedelta(hours=6)
"""For this long after kick-off, a bare score or outcome is that of the game itself."""


class Prediction(NamedTuple):
    """What a post says of one game, or of the tournament."""

    kind: str
    team: str
    """A team's name, or "draw"."""
    opponent: str | None = None
    teams: tuple[str, ...] = ()
    """Every team that it is about. For a draw, those that locate the game."""
    score: tuple[int, int] | None = None
    """The winner's first."""
    negated: bool = False
    """It says that `team` will not win, or that there will be no draw."""
    scope: str = "match"
    vague: bool = False
    """The scope is a guess, as in "Spain will win #WorldCup"."""
    faint: bool = False
    """Once the game has begun, the same words are more likely a report of it."""
    spans: tuple[Span, ...] = ()
    """The matched words, as slices of the text."""

    def settled(self, kickoffs: Sequence[datetime], at: datetime) -> "Prediction | None":
        """What it means if posted `at` that time, given its teams' kick-offs. None is a report."""
        if self.faint and any(kickoff <= at < kickoff + IN_PLAY for kickoff in kickoffs):
            return None
        if self.vague and any(abs(kickoff - at) <= GAME_DAY for kickoff in kickoffs):
            return self._replace(scope="match", vague=False)
        return self


class Reading(NamedTuple):
    """A post's predictions, and the teams that it names."""

    predictions: tuple[Prediction, ...] = ()
    mentions: tuple[str, ...] = ()


def merged(found: Iterable[Prediction]) -> list[Prediction]:
    """One prediction for each thing that is said, however often, in the order of the text."""
    merged: list[Prediction] = []
    for new in sorted(found, key=lambda p: p.spans):
        for i, old in enumerate(merged):
            if _repeats(old, new):
                merged[i] = (old if old.opponent else new)._replace(
                    kind="strong" if new.kind == "strong" else old.kind,
                    score=old.score or new.score,
                    faint=old.faint and new.faint,
                    spans=tuple(dict.fromkeys(old.spans + new.spans)),
                )
                break
        else:
            merged.append(new)
    return merged


def _repeats(old: Prediction, new: Prediction) -> bool:
    shorter, longer = sorted((set(old.teams), set(new.teams)), key=len)
    return (
        (old.team, old.negated, old.scope) == (new.team, new.negated, new.scope)
        and (old.kind == new.kind or {old.kind, new.kind} == {"strong", "weak"})
        and shorter <= longer
    )
