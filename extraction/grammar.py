"""Compiles rules.toml into regular expressions over symbols.

Words that belong to the same classes share a symbol, which is one character, so a post becomes a
short string. RE2 tells in a few linear passes which rules fit it, and only those are run for roles.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import count
from typing import Generic, NamedTuple, TypeVar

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
_SET_SIZE = 36
# The tables of frames beside `kinds`, in the order of Framing's fields.
_SIGNS = ("denials", "tournament", "match", "vague")
T = TypeVar("T")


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


class _Rules(Generic[T]):
    """Patterns, each with what it stands for, that are tested together.

    RE2 builds the states of a set's automaton as it meets them, and those of rules that reach
    across a post multiply. Several small sets need far fewer states than one large one.
    """

    def __init__(self, rules: list[tuple[T, str]]) -> None:
        parts = (rules[i : i + _SET_SIZE] for i in range(0, len(rules), _SET_SIZE))
        self._sets = [(_pattern_set(p for _, p in part), [t for t, _ in part]) for part in parts]

    def fitting(self, symbols: bytes) -> Iterator[T]:
        for patterns, meanings in self._sets:
            for i in sorted(patterns.Match(symbols) or ()):
                yield meanings[i]


class Grammar:
    def __init__(self) -> None:
        rules = load("rules")
        self._parts: dict[str, str] = rules["parts"]
        clauses, frames = (
            [rule.split(None, 1) for rule in rules[table].values()]
            for table in ("clauses", "kinds")
        )
        signs = [[table, rule] for table in _SIGNS for rule in rules[table].values()]
        written = (rule for _, rule in clauses + frames + signs)
        self._assign_symbols([*self._parts.values(), *written])
        self.punctuation = self._symbols("[STOP ASK COMMA]")
        self._groups = count()
        self.rival = re.compile(self._piece("RIVAL"))
        sources = [(sort, self._translate(rule)) for sort, rule in clauses]
        self._clauses = _Rules([(Clause(sort, source), source) for sort, source in sources])
        self._frames = _Rules([(kind, self._translate(rule)) for kind, rule in frames])
        self._signs = _Rules([(table, self._translate(rule)) for table, rule in signs])

    def clauses(self, symbols: str) -> list[Clause]:
        """The clauses that occur in a post, in the order of the file."""
        return list(self._clauses.fitting(symbols.encode()))

    def frame(self, symbols: str, sort: str, start: int, end: int) -> Framing | None:
        opening, close = self.built_in[sort], self.built_in["CLOSE"]
        marked = f"{symbols[:start]}{opening}{symbols[start:end]}{close}{symbols[end:]}".encode()
        kind = next(self._frames.fitting(marked), "none")
        if kind == "none":
            return None
        signs = set(self._signs.fitting(marked))
        return Framing(kind, *(sign in signs for sign in _SIGNS))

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
    options.max_mem = 16 << 20
    options.never_capture = True
    found = re2.Set.SearchSet(options)
    for pattern in patterns:
        found.Add(pattern)
    found.Compile()
    return found


@cache
def grammar() -> Grammar:
    return Grammar()
