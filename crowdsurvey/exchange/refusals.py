"""Saying why a file cannot be imported."""

from bisect import insort
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from crowdsurvey.forecasts.wording import counted

MOST_FAULTS = 10

Origin = Callable[[int, str], tuple[int, str]]
"""Where a row and column of a converted table stand in the file that its owner knows."""


class Refusal(Exception):
    """The file was not imported, and nothing has changed."""


class NoHeader(Refusal):
    """The file can be read, but no row has the columns that are needed."""


class Question(Refusal):
    """The file can be read in several ways. `option` names the field of `Options` that decides."""

    def __init__(self, message: str, option: str, **offer: object) -> None:
        super().__init__(message)
        self.option = option
        self.offer = offer
        """What a page needs to offer the possible answers, as JSON."""


class BadCell(Exception):
    """What is wrong with a cell. A parser of several columns names the one at fault."""

    def __init__(self, cause: str, column: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.column = column


def quoted(text: str) -> str:
    return f"“{text}”" if len(text) <= 60 else f"“{text[:59]}…”"


class Faults:
    """Gathers a file's faults, so that its owner can mend several at once."""

    def __init__(self, origin: Origin = lambda row, column: (row, column)) -> None:
        self.origin = origin
        self._first_rows: dict[tuple[str, str], int] = {}
        self._counts: Counter[tuple[str, str]] = Counter()
        self._more = False

    def add(self, row: int, column: str, cause: str) -> None:
        row, column = self.origin(row, column)
        fault = (column, cause)
        if fault in self._first_rows or len(self._first_rows) < MOST_FAULTS:
            self._first_rows.setdefault(fault, row)
            self._counts[fault] += 1
        else:
            self._more = True
            self.refuse_if_any()

    @contextmanager
    def at(self, row: int, column: str = "") -> Iterator[None]:
        """Record a `BadCell` raised by work on one row, and go on with the next."""
        try:
            yield
        except BadCell as fault:
            self.add(row, fault.column or column, fault.cause)

    def refuse_if_any(self) -> None:
        lines = []
        for (column, cause), row in sorted(self._first_rows.items(), key=lambda item: item[1]):
            place = f"Row {row}, column {column}" if column else f"Row {row}"
            others = self._counts[column, cause] - 1
            again = f" The same in {counted(others, 'more row')}." if others else ""
            lines.append(f"{place}: {cause}{again}")
        if self._more:
            lines.append("There are more faults than these.")
        if lines:
            raise Refusal("\n".join(lines))


class Skips(Faults):
    """For a file whose broken records are counted and left out, while the rest is imported."""

    def __init__(self) -> None:
        self.count = 0
        self.unit = "Row"
        self._first: list[tuple[int, str, str]] = []

    def add(self, row: int, column: str, cause: str) -> None:
        self.count += 1
        insort(self._first, (row, column, cause))
        del self._first[MOST_FAULTS:]

    def refuse_if_any(self) -> None:
        pass

    def lines(self) -> list[str]:
        if not self.count:
            return []
        which = f", of which these are the first {MOST_FAULTS}" if self.count > MOST_FAULTS else ""
        return [f"Skipped {counted(self.count, 'broken record')}{which}:"] + [
            f"{self.unit} {row}{column and ', '}{column}: {cause}"
            for row, column, cause in self._first
        ]
