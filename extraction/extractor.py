"""Reads posts for one season's teams."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain, compress
from typing import Any

from extraction.cast import Cast
from extraction.clauses import Post
from extraction.grammar import grammar
from extraction.lexicon import Lexicon
from extraction.names import LEAGUES, Names
from extraction.predictions import Prediction, Reading
from extraction.scanning import Scanner

MAX_LENGTH = 2_000
"""How many characters of a post are read."""
_BATCH = 2_000
_REMEMBERED = 50_000
_REPOST = re.compile(r"\bRT:? ?@\w|\bRT \w+ ?[:\"“]")
_FORECASTS = ("strong", "weak", "third_person")


class Extractor:
    """Finds predictions about `teams`, which maps each team's name to its aliases.

    >>> extractor = Extractor({"Spain": [], "Brazil": []}, league="football")
    >>> [found] = extractor.read("España will beat BRA 2-1").predictions
    >>> found.kind, found.team, found.opponent, found.score
    ('strong', 'Spain', 'Brazil', (2, 1))

    It learns words as it reads, so each thread needs one of its own.
    """

    def __init__(self, teams: Mapping[str, Sequence[str]], *, league: str = "other") -> None:
        if league not in LEAGUES:
            raise ValueError(f"The league is {league!r}, but must be one of {', '.join(LEAGUES)}.")
        self._teams = {name: tuple(aliases) for name, aliases in teams.items()}
        self._league = league
        self._grammar = grammar()
        self._lexicon = Lexicon(self._grammar, Names(teams, league))
        self._scanner = Scanner(self._grammar, self._lexicon)
        # Reposts, and posts that differ only in words that the grammar ignores, are read once.
        self._cast = lru_cache(_REMEMBERED)(self._read_cast)
        self._words = lru_cache(_REMEMBERED)(self._read_words)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Extractor, league=self._league), (self._teams,)

    def read(self, text: str, *, repost: bool = False) -> Reading:
        return self.read_many([text], [repost])[0]

    def read_many(self, texts: Sequence[str], reposts: Sequence[bool]) -> list[Reading]:
        """The same as `read` for each post, and several times quicker."""
        if len(texts) != len(reposts):
            raise ValueError(f"There are {len(texts)} texts but {len(reposts)} repost flags.")
        readings = []
        for start in range(0, len(texts), _BATCH):
            batch = slice(start, start + _BATCH)
            readings += self._read_batch([t[:MAX_LENGTH] for t in texts[batch]], reposts[batch])
        return readings

    def _read_cast(self, named: str) -> tuple[Cast, Reading]:
        cast = Cast(self._grammar, [self._lexicon.word(id_) for id_ in named])
        return cast, Reading((), cast.mentions)

    def _read_words(self, named: str, ids: str, symbols: str) -> list[Prediction]:
        if clauses := self._grammar.clauses(symbols):
            cast, _ = self._cast(named)
            post = Post(self._grammar, self._lexicon, self._league, cast, ids, symbols)
            return _merged(post.predictions(clauses))
        return []

    def _read_batch(self, texts: list[str], reposts: Sequence[bool]) -> list[Reading]:
        scan = self._scanner.scan(texts)
        readings = [reading for _, reading in map(self._cast, scan.named)]
        for i in compress(range(len(texts)), scan.named):
            found = self._words(scan.named[i], scan.ids[i], scan.symbols[i])
            if found and (reposts[i] or ("RT" in texts[i] and _REPOST.search(texts[i]))):
                found = _merged(p._replace(kind="retweet") for p in found if p.kind in _FORECASTS)
            if found:
                locate = scan.locator(i)
                located = (Prediction(*p[:-1], tuple(map(locate, p.spans))) for p in found)
                teams = chain(readings[i].mentions, *(p.teams for p in found))
                readings[i] = Reading(tuple(located), tuple(dict.fromkeys(teams)))
        return readings


def _merged(found: Iterable[Prediction]) -> list[Prediction]:
    """One prediction for each thing that is said, however often, in the order of the text."""
    merged: list[Prediction] = []
    for new in sorted(found, key=lambda p: p.spans):
        for i, old in enumerate(merged):
            if _repeats(old, new):
                merged[i] = (old if old.opponent else new)._replace(
                    kind="strong" if new.kind == "strong" else old.kind,
                    score=old.score or new.score,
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
