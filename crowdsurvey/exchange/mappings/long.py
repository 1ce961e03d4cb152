"""Files with a row for each answer, and second files with a row for each participant."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from crowdsurvey.exchange import cells, scales
from crowdsurvey.exchange.jobs import Job
from crowdsurvey.exchange.mappings.definition import Mapping
from crowdsurvey.exchange.mappings.shape import MOST_ROWS, Answers, Source
from crowdsurvey.exchange.refusals import BadCell, Refusal, quoted
from crowdsurvey.exchange.tables import Layout, Table, open_table
from crowdsurvey.forecasts.wording import counted


def _layout(columns: dict[str, str]) -> Layout:
    return Layout(tuple(columns.values()), most_rows=MOST_ROWS)


def _by_role(table: Table, columns: dict[str, str]) -> Answers:
    positions = [(role, table.positions[name]) for role, name in columns.items()]
    for number, row in table.cells():
        yield number, {role: row[position] for role, position in positions}


@contextmanager
def read(job: Job, mapping: Mapping) -> Iterator[Source]:
    columns, decode = mapping.columns, mapping.decoder("pick")
    with job.table(_layout(columns)) as table:
        table.note_unread_columns()
        yield Source(
            _by_role(table, columns),
            lambda row, cell: decode(cell),
            lambda row, role: (row, columns.get(role, role)),
            table.notes,
        )


@contextmanager
def about_second_file() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"In the file of participants:\n{refusal}") from None


class Levels:
    """Each participant's knowledge, for one week or for all, from a file of its own."""

    def __init__(self, file: IO[bytes], mapping: Mapping) -> None:
        columns, decode = mapping.participants_file, mapping.decoder("knowledge")
        self._weekly = "week" in columns
        self._levels: dict[tuple[str, str], tuple[int, str]] = {}
        self._unlisted: dict[tuple[str, str], None] = {}
        with about_second_file(), open_table(file, [_layout(columns)]) as table:
            for number, row in _by_role(table, columns):
                try:
                    self._add(number, self._key(row), decode(row["knowledge"]))
                except BadCell as fault:
                    table.faults.add(number, columns[fault.column or "knowledge"], fault.cause)

    def _add(self, number: int, key: tuple[str, str], text: str) -> None:
        level = scales.short_name(scales.knowledge_label(text)) if text else ""
        first, known = self._levels.setdefault(key, (number, level))
        if level and not known:
            self._levels[key] = number, level
        elif level and level != known:
            raise BadCell(f"Row {first} gives this participant another level.")

    def _key(self, row: dict[str, str]) -> tuple[str, str]:
        key = {"week": ""}
        for role, parse in {"participant": cells.name, "week": cells.week}.items():
            if role == "participant" or self._weekly:
                try:
                    key[role] = parse(cells.clean(row[role]))
                except BadCell as fault:
                    raise BadCell(fault.cause, role) from None
                if not key[role]:
                    raise BadCell("The cell is empty.", role)
        return key["participant"], key["week"].casefold()

    def of(self, answer: dict[str, str]) -> str:
        key = self._key(answer)
        if key not in self._levels:
            self._unlisted[key] = None
            return ""
        return self._levels[key][1]

    def notes(self) -> list[str]:
        if not self._unlisted:
            return []
        name, week = next(iter(self._unlisted))
        first = f"{quoted(name)} in week {week}" if week else quoted(name)
        lacking = counted(len(self._unlisted), "row")
        return [f"The file of participants lacks {lacking}, first {first}: no knowledge is read."]
