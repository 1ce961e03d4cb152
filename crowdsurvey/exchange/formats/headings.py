"""Which column is which, in a spreadsheet of fixtures that somebody made for themselves."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from crowdsurvey.exchange import cells, dates
from crowdsurvey.exchange.refusals import BadCell, Question, Refusal, quoted
from crowdsurvey.exchange.tables import Layout

ASKED = {
    "date": "Date",
    "time": "Time of day",
    "home": "Home team",
    "away": "Away team",
    "week": "Week",
    "score": "Result in one column, such as 2-1",
    "home_score": "Home score",
    "away_score": "Away score",
}
CLOCK = re.compile(r"\d\d?([:.h]\d\d){0,2} ?([ap]m)?( [A-Z]+)?", re.IGNORECASE)
SCORE = re.compile(r"(\d{1,3}) ?[-–—:] ?(\d{1,3})")
_RESULT = re.compile(rf"{SCORE.pattern}|p ?- ?p|postponed", re.IGNORECASE)
_TIME_OF_DAY = re.compile(r"([01]?\d|2[0-3])((:[0-5]\d){1,2}|(:\d\d)? ?[ap]m)( [A-Z]+)?", re.I)
# Tried only for a column that no heading names outright, so "Round" beside "Week" does no harm.
_PLAIN_WORDS = {
    "week": ["round", "rd", "wk", "gw", "md", "weekno", "weeknumber"],
    "date": ["matchdate", "gamedate", "datetime", "dateandtime"],
    "time": ["ko", "kotime", "starttime"],
    "home_score": ["homegoals", "homepoints", "hg"],
    "away_score": ["awaygoals", "awaypoints", "ag"],
}
_RESULT_WORDS = ["score", "result", "ft", "fulltime", "finalscore"]
_SAMPLE_ROWS = 200


@dataclass
class Sheet:
    header: list[str]
    rows: list[tuple[int, list[str]]]

    @cached_property
    def names(self) -> list[str]:
        """The headings, with a number in place of one that is blank or repeated."""
        texts = [cells.clean(cell) for cell in self.header]
        return [
            text if text and texts.count(text) == 1 else f"column {at + 1}"
            for at, text in enumerate(texts)
        ]

    def values(self, at: int, rows: int | None = _SAMPLE_ROWS) -> list[str]:
        return [text for _, row in self.rows[:rows] if (text := cells.clean(row[at]))]

    def holding(self, test: Callable[[str], object], taken: dict[str, int]) -> list[int]:
        """The columns not yet taken in which most values pass the test."""
        free = {at: self.values(at) for at in range(len(self.header)) if at not in taken.values()}
        return [
            at for at, texts in free.items() if 2 * sum(map(bool, map(test, texts))) > len(texts)
        ]

    def named(self, layout: Layout) -> dict[str, int]:
        """The columns whose headings leave no doubt."""
        found = {}
        for column, places in layout.positions(self.header).items():
            if len(places) > 1 and column != "score":
                raise Refusal(f"The header has two columns named {column}.")
            if column != "score":
                found[column] = places[0]
        keys = [cells.word_key(name) for name in self.names]
        for column, words in _PLAIN_WORDS.items():
            places = [at for at, key in enumerate(keys) if key in words]
            if len(places) == 1:
                found.setdefault(column, places[0])
        if "home_score" not in found:
            # A "Result" may as well hold H, D or A, or the winner's name.
            for at, key in enumerate(keys):
                if key in _RESULT_WORDS:
                    texts = self.values(at, rows=None)
                    if not texts or any(map(_RESULT.fullmatch, texts)):
                        found.setdefault("score", at)
        return found

    def as_told(
        self, found: dict[str, int], told: dict[str, str], layout: Layout
    ) -> dict[str, int]:
        places = {cells.person_key(name): at for at, name in enumerate(self.names)}
        chosen = {}
        for column, name in told.items():
            if column not in layout.optional:
                known = ", ".join(layout.optional)
                raise Refusal(f"{quoted(column)} is not a column of fixtures. They are {known}.")
            if name:
                if (at := places.get(cells.person_key(cells.clean(name)))) is None:
                    raise self.question(f"The file has no column {quoted(name)}.", found)
                chosen[column] = at
        overruled = {*told, *(["kickoff"] if {"date", "time"} <= set(told) else [])}
        kept = {
            c: at for c, at in found.items() if c not in overruled and at not in chosen.values()
        }
        return kept | chosen

    def unread_times(self, found: dict[str, int]) -> list[int]:
        """Columns that look like the time of day, where no column that is read gives one."""
        read = [text for c in ("kickoff", "date") if c in found for text in self.values(found[c])]
        if "time" in found or any(has_time(text) or CLOCK.fullmatch(text) for text in read):
            return []
        return self.holding(_TIME_OF_DAY.fullmatch, found)

    def question(self, doubt: str, found: dict[str, int]) -> Question:
        names = ", ".join(quoted(name) for at, name in enumerate(self.names) if self.values(at))
        examples = [(name, self.values(at)[:2]) for at, name in enumerate(self.names)]
        return Question(
            f"{doubt}\nIts columns are {names}.",
            "columns",
            examples=[(name, [text[:40] for text in texts]) for name, texts in examples],
            guess={column: self.names[at] for column, at in self._guess(found).items()},
        )

    def _guess(self, found: dict[str, int]) -> dict[str, int]:
        """From what the columns hold. It is only ever proposed."""
        guess = dict(found)
        if "kickoff" in guess:
            guess.setdefault("time" if "date" in guess else "date", guess.pop("kickoff"))
        tests: dict[str, Callable[[str], object]] = {
            "date": is_date,
            "time": _TIME_OF_DAY.fullmatch,
            "week": str.isdecimal,
        }
        for column, test in tests.items():
            for at in self.holding(test, guess):
                values = self.values(at)
                # A number that never repeats counts games, not weeks.
                if column != "week" or len(set(values)) < len(values):
                    guess.setdefault(column, at)
        texts = self.holding(lambda text: any(map(str.isalpha, text)), guess)
        varied = sorted(texts, key=lambda at: -len(set(self.values(at))))
        sides = [side for side in ("home", "away") if side not in guess]
        return guess | dict(zip(sides, sorted(varied[: len(sides)]), strict=False))


def has_time(text: str) -> bool:
    """A spreadsheet gives midnight for a bare date."""
    return bool(re.search(r"\d:\d\d", text.removesuffix(" 00:00:00")))


def is_date(text: str) -> bool:
    for order in (dates.DAY_FIRST, dates.MONTH_FIRST):
        with suppress(BadCell):
            return bool(dates.moment(text, order))
    return False
