"""Reads posts for one season's teams."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any

from extraction import network
from extraction.names import LEAGUES
from extraction.parser import Parser
from extraction.predictions import OWN_FORECASTS, Prediction, Reading, merged
from extraction.revision import Reviser

MAX_LENGTH = 2_000
"""How many characters of a post are read."""
_BATCH = 4_000
_REPOST = re.compile(r"\bRT:? ?@\w|\bRT \w+ ?[:\"“]")
_FORECASTS = (*OWN_FORECASTS, "third_person")


class Extractor:
    """Finds predictions about `teams`, which maps each team's name to its aliases.

    >>> extractor = Extractor({"Spain": [], "Brazil": []}, league="football")
    >>> [found] = extractor.read("España will beat BRA 2-1").predictions
    >>> found.kind, found.team, found.opponent, found.score
    ('strong', 'Spain', 'Brazil', (2, 1))

    Without `learned`, the rules stand alone. It remembers words as it reads, so each thread needs
    one of its own.
    """

    def __init__(
        self, teams: Mapping[str, Sequence[str]], *, league: str = "other", learned: bool = True
    ) -> None:
        if league not in LEAGUES:
            raise ValueError(f"The league is {league!r}, but must be one of {', '.join(LEAGUES)}.")
        self._teams = {name: tuple(aliases) for name, aliases in teams.items()}
        self._again = partial(Extractor, league=league, learned=learned)
        weights = network.trained() if learned else None
        self._parser = Parser(teams, league, weights["word_names"].tolist() if weights else ())
        self._reviser = Reviser(self._parser, weights) if weights else None

    def __reduce__(self) -> tuple[Any, ...]:
        return self._again, (self._teams,)

    def read(self, text: str, *, repost: bool = False) -> Reading:
        return self.read_many([text], [repost])[0]

    def read_many(
        self, texts: Sequence[str], reposts: Sequence[bool], *, spans: bool = True
    ) -> list[Reading]:
        """The same as `read` for each post, and several times quicker. More so without `spans`."""
        if len(texts) != len(reposts):
            raise ValueError(f"There are {len(texts)} texts but {len(reposts)} repost flags.")
        readings = []
        for start in range(0, len(texts), _BATCH):
            batch = slice(start, start + _BATCH)
            openings = [text[:MAX_LENGTH] for text in texts[batch]]
            readings += self._read_batch(openings, reposts[batch], spans)
        return readings

    def _read_batch(self, texts: list[str], reposts: Sequence[bool], spans: bool) -> list[Reading]:
        scan, posts = self._parser.parse(texts)
        own = {
            i: post
            for i, post in posts.items()
            if not (reposts[i] or ("RT" in texts[i] and _REPOST.search(texts[i])))
        }
        # The network knows only an author's own words.
        revised = self._reviser.revise(scan, own) if self._reviser else {}
        readings = [Reading()] * len(texts)
        for i, post in posts.items():
            readings[i], found = post.cast.reading, revised.get(i, post.found)
            if found and i not in own:
                found = merged(p._replace(kind="retweet") for p in found if p.kind in _FORECASTS)
            if found:
                locate = scan.locator(i) if spans else None
                located = (
                    Prediction(*p[:-1], tuple(map(locate, p.spans)) if locate else ())
                    for p in found
                )
                teams = chain(post.cast.mentions, *(p.teams for p in found))
                readings[i] = Reading(tuple(located), tuple(dict.fromkeys(teams)))
        return readings
