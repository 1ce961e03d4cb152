"""Reads posts."""

import re
from collections.abc import Mapping, Sequence

from extraction.predictions import Prediction, Reading


class Extractor:
    def __init__(self, teams: Mapping[str, Sequence[str]], *, league: str = "other") -> None:
        self._names = {a.lower(): name for name, more in teams.items() for a in (name, *more)}
        names = "|".join(map(re.escape, sorted(self._names, key=len, reverse=True)))
        self._pattern = re.compile(rf"\b({names})\b( will (?:win|beat))?", re.I | re.A)

    def read(self, text: str, *, repost: bool = False) -> Reading:
        kind = "retweet" if repost or text.startswith("RT @") else "strong"
        found = [(self._names[m[1].lower()], m) for m in self._pattern.finditer(text) if m[1]]
        return Reading(
            tuple(Prediction(kind, t, teams=(t,), spans=(m.span(),)) for t, m in found if m[2]),
            tuple(dict.fromkeys(team for team, _ in found)),
        )

    def read_many(self, texts: Sequence[str], reposts: Sequence[bool]) -> list[Reading]:
        return [self.read(t, repost=r) for t, r in zip(texts, reposts, strict=True)]
