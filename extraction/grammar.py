"""Compiles rules.toml into regular expressions over symbols.

Words that belong to the same classes share a symbol, which is one character, so a post becomes a
short string. RE2 tells in one linear pass which rules fit it, and only those are run for roles.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import count
from typing import NamedTuple

import re2

from extraction.lists import entries, fold, load

SORTS = ("FIRM", "BARE", "SCORED", "CUED", "CHEERED")
# What the lexicon recognises by shape or from the season, and the marks around a clause.
_BUILT_IN = [
    *(
        "OTHER",
        "TEAM NAME",
        "TEAM FANS",
        "TEAM SLOGAN",
        "TEAM SLOGAN CHANT",
        "GAME",
        "TAG",
        "HANDLE",
        "LINK",
    ),
    *(
        "NUMBER",
        "NUMBER POINTS",
        "MINUTE",
        "FIGURE",
        "YEAR",
        "ODDS",
        "LINE",
        "COMMA",
        "CLOSE",
        *SORTS,
    ),
]
_NOTATION = re.compile(r"(?:(\w+):)?(\[[^]]*]|~\d|\{[\d,]+}|[()|?*+^$]|[^\s()|?*+^$\[{]+)")
_LITERAL = re.compile(r"[^A-Z~{()|?*+^$]+")
_FIRST_SYMBOL = 0x100
# The lists of frames beside `kinds`, in the order of Framing's fields.
_SIGNS = ("denials", "tournament", "match", "vague")


class Clause:
    """One way of naming an outcome."""

    def __init__(self, sort: str, source: str) -> None:
        self.sort = sort
        self.source = source

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.source)

    @cached_property
    def roles(self) -> list[tuple[str, int]]:
        return [(name.partition("_")[0], i) for name, i in self.pattern.groupindex.items()]


class Framing(NamedTuple):
    """What the words around a clause make of it."""

    kind: str
    denied: bool
    tournament: bool
    match: bool
    vague: bool


class Grammar:
    def __init__(self) -> None:
        rules = load("rules")
        self._parts: dict[str, str] = rules["parts"]
        frames = [frame.split(None, 1) for frame in rules["frames"]["kinds"]]
        self._kinds = len(frames)
        for group in _SIGNS:
            frames += [[group, frame] for frame in rules["frames"][group]]
        clauses = [clause.split(None, 1) for clause in rules["clauses"]["rules"]]
        self._assign_symbols([*self._parts.values(), *(rule for _, rule in clauses + frames)])
        self.punctuation = self._symbols("[STOP ASK COMMA]")
        self._groups = count()
        self._clauses = [Clause(sort, self._translate(rule)) for sort, rule in clauses]
        self._clause_set = _pattern_set(clause.source for clause in self._clauses)
        self.rival = re.compile(self._piece("RIVAL"))
        self._verdicts = [verdict for verdict, _ in frames]
        self._frame_set = _pattern_set(self._translate(rule) for _, rule in frames)

    def clauses(self, symbols: str) -> list[Clause]:
        """The clauses that occur in a post, in the order of the file."""
        found = self._clause_set.Match(symbols.encode())
        return [self._clauses[i] for i in sorted(found)] if found else []

    def frame(self, symbols: str, sort: str, start: int, end: int) -> Framing | None:
        opening, close = self.built_in[sort], self.built_in["CLOSE"]
        marked = f"{symbols[:start]}{opening}{symbols[start:end]}{close}{symbols[end:]}"
        found = self._frame_set.Match(marked.encode())
        if not found or min(found) >= self._kinds:
            return None
        verdicts = [self._verdicts[i] for i in found]
        kind = self._verdicts[min(found)]
        return Framing(kind, *map(verdicts.__contains__, _SIGNS))

    def _assign_symbols(self, rules: list[str]) -> None:
        classes: dict[str, set[str]] = defaultdict(set)
        for name, listed in load("words")["classes"].items():
            for word in entries(listed):
                classes[fold(word)].add(name)
        for _, item in _NOTATION.findall(" ".join(rules)):
            for word in filter(_LITERAL.fullmatch, item.strip("[^]").split()):
                classes[word].add(word)
        built_in = {name: set(name.split()) for name in _BUILT_IN}
        distinct = dict.fromkeys(map(frozenset, [*built_in.values(), *classes.values()]))
        symbols = {names: chr(_FIRST_SYMBOL + i) for i, names in enumerate(distinct)}
        self.words = {word: symbols[frozenset(names)] for word, names in classes.items()}
        self.built_in = {name: symbols[frozenset(names)] for name, names in built_in.items()}
        self.members: dict[str, str] = defaultdict(str)
        for names, symbol in symbols.items():
            for name in names:
                self.members[name] += symbol

    def _translate(self, rule: str) -> str:
        pieces = []
        for role, item in _NOTATION.findall(rule):
            piece = self._piece(item)
            pieces.append(f"(?P<{role}_{next(self._groups)}>{piece})" if role else piece)
        return "".join(pieces)

    def _piece(self, item: str) -> str:
        if item in self._parts:
            return f"(?:{self._translate(self._parts[item])})"
        if item.startswith("~"):
            return f"(?:{self._piece('FILLER')}{{0,{item[1]}}}?)"
        if item[0] in ")|?*+^${":
            return item
        if item.startswith("[^"):
            return f"[^{self._symbols(item)}]"
        return {"(": "(?:", "ANY": "."}.get(item) or f"[{self._symbols(item)}]"

    def _symbols(self, names: str) -> str:
        symbols = ""
        for name in names.strip("[^]").split():
            if name in self._parts:
                symbols += self._symbols(self._parts[name])
            elif name in self.members:
                symbols += self.members[name]
            else:
                raise ValueError(f"rules.toml uses {name}, which is neither a class nor a part.")
        return symbols


def _pattern_set(patterns: Iterable[str]) -> re2.Set:
    options = re2.Options()
    options.max_mem = 64 << 20
    options.never_capture = True
    found = re2.Set.SearchSet(options)
    for pattern in patterns:
        found.Add(pattern)
    found.Compile()
    return found


@cache
def grammar() -> Grammar:
    return Grammar()
