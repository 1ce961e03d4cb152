"""Turns many posts at once into strings of words and of symbols."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from ahocorasick_rs import AhoCorasick, MatchKind
from numpy.typing import NDArray

from extraction.grammar import Grammar
from extraction.lexicon import FIRST_ID, Lexicon
from extraction.predictions import Span

_LINE_BREAK = "¶"
_STRETCH = re.compile(r"\S+|\n")
_BETWEEN_POSTS = "\0"


class Scanner:
    def __init__(self, grammar: Grammar, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._slogans = grammar.members["SLOGAN"]
        self._phrases = AhoCorasick(list(lexicon.phrases), matchkind=MatchKind.LeftmostLongest)
        self._phrase_ids = _numbers("".join(lexicon.phrases.values()))
        self._tabulated = 0

    def scan(self, texts: Sequence[str]) -> "Scan":
        read = self.lexicon.__getitem__
        posts = ["".join(map(read, _stretches(text))) for text in texts]
        joined = _BETWEEN_POSTS.join(posts) + _BETWEEN_POSTS
        self._tabulate()
        ids = _numbers(joined).copy()
        kept = np.ones(len(ids), dtype=bool)
        if found := self._phrases.find_matches_as_indexes(joined):
            phrase, start, end = np.array(found).T
            ids[start] = self._phrase_ids[phrase]
            inside = np.zeros(len(ids), dtype=np.int8)
            inside[start + 1] = 1
            inside[end] -= 1
            kept = inside.cumsum() == 0
        places = np.flatnonzero(kept)
        ids = ids[places]
        named = _strings(ids[self._names_teams[ids]])
        # A name beside its flag, or a city beside its nickname, names the team once.
        team = self._team[ids]
        fresh = np.append(True, (team[1:] == 0) | (team[1:] != team[:-1]))
        ids, places = ids[fresh], places[fresh]
        return Scan(self.lexicon, texts, ids, places, _strings(self._symbol[ids]), named)

    def _tabulate(self) -> None:
        """Lay the lexicon out in arrays indexed by id. It grows as it meets games' hashtags."""
        words = self.lexicon.words
        if self._tabulated == len(words):
            return
        if not self._tabulated:
            self._symbol, self._team = np.zeros((2, FIRST_ID), dtype="<u4")
            self._names_teams = np.arange(FIRST_ID) == ord(_BETWEEN_POSTS)
            self._team_numbers: dict[tuple[str, ...], int] = {}
        new, self._tabulated = words[self._tabulated :], len(words)
        numbers = self._team_numbers
        teams = [
            numbers.setdefault(word.teams, len(numbers) + 1)
            if word.teams and word.symbol not in self._slogans
            else 0
            for word in new
        ]
        self._symbol = np.append(self._symbol, _numbers("".join(word.symbol for word in new)))
        self._team = np.append(self._team, teams)
        self._names_teams = np.append(self._names_teams, [bool(word.teams) for word in new])


class Scan:
    """A batch of posts. `symbols` and `named`, the ids of words for teams, have a string a post."""

    def __init__(
        self,
        lexicon: Lexicon,
        texts: Sequence[str],
        ids: NDArray[np.uint32],
        places: NDArray[np.intp],
        symbols: list[str],
        named: list[str],
    ) -> None:
        self._lexicon = lexicon
        self._texts = texts
        self._places = places
        self._starts = [0, *(np.flatnonzero(ids == ord(_BETWEEN_POSTS)) + 1).tolist()]
        self.ids = _strings(ids)
        self.symbols = symbols
        self.named = named

    def locate(self, post: int, ranges: Sequence[Span]) -> tuple[Span, ...]:
        """Where in a post's text each range of its symbols is."""
        text, first = self._texts[post], self._starts[post]
        stretches = _stretches(text)
        ends = list(accumulate(map(len, map(self._lexicon.__getitem__, stretches))))
        offsets = [stretch.start() for stretch in _STRETCH.finditer(text)]
        base = self._places.item(first)

        def edge(word: int, side: int) -> int:
            i = bisect_right(ends, word)
            within = list(self._lexicon.spans(stretches[i]))
            return offsets[i] + within[word - ends[i]][side]

        place = self._places.item
        return tuple(
            (edge(place(first + start) - base, 0), edge(place(first + end) - base - 1, 1))
            for start, end in ranges
        )


def _stretches(text: str) -> list[str]:
    return text.replace("\n", f" {_LINE_BREAK} ").split()


def _numbers(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), dtype="<u4")


def _strings(numbers: NDArray[np.uint32]) -> list[str]:
    return numbers.tobytes().decode("utf-32-le").split(_BETWEEN_POSTS)[:-1]
