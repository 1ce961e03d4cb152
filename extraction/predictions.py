"""What is read from a post."""

from typing import NamedTuple

DRAW = "draw"
KINDS = ("strong", "weak", "support", "third_person", "retweet", "question", "condition")

Span = tuple[int, int]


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
    spans: tuple[Span, ...] = ()
    """The matched words, as slices of the text."""


class Reading(NamedTuple):
    """A post's predictions, and the teams that it names."""

    predictions: tuple[Prediction, ...] = ()
    mentions: tuple[str, ...] = ()
