"""What each layout of another tool's file yields."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from crowdsurvey.exchange.refusals import Origin

MOST_ROWS = 10_000_000

Answers = Iterator[tuple[int, dict[str, str]]]
"""A number for each answer, and its cells under the names of our own columns."""


@dataclass(frozen=True)
class Source:
    answers: Answers
    pick: Callable[[int, str], str]
    """Decodes the pick of the answer with that number."""
    origin: Origin
    notes: list[str]
