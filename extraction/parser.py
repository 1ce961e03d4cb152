"""Reads posts by the rules alone."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from extraction.cast import Cast
from extraction.clauses import Post
from extraction.grammar import NONE, Clause, Framing, grammar
from extraction.lexicon import Lexicon
from extraction.memory import REMEMBERED, Memory
from extraction.names import Names
from extraction.predictions import Prediction, merged
from extraction.scanning import Scan, Scanner


class Parsed(NamedTuple):
    """A post as words and symbols. Its predictions' spans count those, not characters."""

    ids: str
    symbols: str
    cast: Cast
    found: list[Prediction]
    clauses: Sequence[Clause] = ()
    refused: Container[int] = ()


class Parser:
    def __init__(
        self, teams: Mapping[str, Sequence[str]], league: str, vocabulary: Iterable[str]
    ) -> None:
        self.league = league
        self.grammar = grammar()
        self.lexicon = Lexicon(self.grammar, Names(teams, league), vocabulary)
        self._scanner = Scanner(self.grammar, self.lexicon)
        self._post = partial(Post, self.grammar, self.lexicon, league)
        # Reposts, and posts that differ only in unknown words, are read once.
        self._cast = lru_cache(REMEMBERED)(partial(Cast, self.grammar, self.lexicon))
        self._posts = Memory[Parsed]()

    def parse(self, texts: Sequence[str]) -> tuple[Scan, dict[int, Parsed]]:
        """The posts that have a word for a team, by their places."""
        scan = self._scanner.scan(texts)
        keys = {i: key for i, key in enumerate(zip(scan.named, scan.ids, strict=True)) if key[0]}
        return scan, self._posts.answers(keys, partial(self._read_posts, scan))

    def outcomes(self, parsed: Parsed) -> list[Prediction]:
        """What its clauses name. The kind of each is its sort, or "none" if a frame refused it."""
        if not parsed.clauses:
            return []
        post = self._post(parsed.cast, parsed.ids, parsed.symbols)
        named = post.predictions(parsed.clauses, lambda _, sort, *__: Framing(sort))
        return [p._replace(kind=NONE) if p.spans[0][0] in parsed.refused else p for p in named]

    def _read_posts(self, scan: Scan, places: list[int]) -> Iterator[Parsed]:
        each_posts = self.grammar.clauses([scan.symbols[i] for i in places])
        for i, clauses in zip(places, each_posts, strict=True):
            ids, symbols, cast = scan.ids[i], scan.symbols[i], self._cast(scan.named[i])
            if clauses:
                post = self._post(cast, ids, symbols)
                found = merged(post.predictions(clauses, self.grammar.frame))
                yield Parsed(ids, symbols, cast, found, clauses, post.refused)
            else:
                yield Parsed(ids, symbols, cast, [])
