"""A cache for work that is done many posts at a time."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Generic, TypeVar

REMEMBERED = 50_000
Answer = TypeVar("Answer")


class Memory(Generic[Answer]):
    def __init__(self) -> None:
        self._known: dict[Hashable, Answer] = {}

    def answers(
        self, keys: Mapping[int, Hashable], work_out: Callable[[list[int]], Iterable[Answer]]
    ) -> dict[int, Answer]:
        """An answer for each post's place. `work_out` is given one place for each new key."""
        known = self._known
        if len(known) > REMEMBERED:
            known.clear()
        new = {key: place for place, key in keys.items() if key not in known}
        known.update(zip(new, work_out(list(new.values())), strict=True))
        return {place: known[key] for place, key in keys.items()}
