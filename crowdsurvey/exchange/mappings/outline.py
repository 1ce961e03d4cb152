"""What a file's columns really hold, so that a mapping can be made by choosing."""

import re
from collections import Counter, defaultdict
from itertools import islice
from typing import IO, Any, TypedDict

from crowdsurvey.exchange import cells
from crowdsurvey.exchange.jobs import Job
from crowdsurvey.exchange.mappings import qualtrics
from crowdsurvey.exchange.mappings.definition import LONG, QUALTRICS, code_key
from crowdsurvey.exchange.mappings.long import about_second_file
from crowdsurvey.exchange.mappings.questions import Wording
from crowdsurvey.exchange.mappings.shape import MOST_ROWS
from crowdsurvey.exchange.refusals import NoHeader
from crowdsurvey.exchange.tables import BATCH_ROWS, Layout, Rows, open_table
from crowdsurvey.seasons.teams import TeamIndex

MOST_CODES = 25
EXAMPLES = 3


class Column(TypedDict):
    """A column, or all the columns that ask one question of different games."""

    key: str
    """How a mapping refers to it."""
    label: str
    examples: list[str]
    codes: list[tuple[str, int]] | None
    """Each value that is not a team, with its count. None if they are too many to be codes."""
    teams: bool
    small: bool
    """Its numbers are all between 0 and 1."""


class _Tally:
    def __init__(self, teams: TeamIndex) -> None:
        self._teams = teams
        self.examples: dict[str, None] = {}
        self.codes: Counter[str] = Counter()
        self.has_teams = False
        self.small = True

    def add(self, values: tuple[str, ...]) -> None:
        if len(self.codes) > MOST_CODES and not self.small:
            return
        for cell, count in Counter(values).items():
            if not (text := cells.clean(cell)):
                continue
            if len(self.examples) < EXAMPLES:
                self.examples[text[:30]] = None
            self.small = self.small and bool(re.fullmatch(r"0?[.,]\d+|0|1([.,]0+)?", text))
            if self._teams.find(text):
                self.has_teams = True
            elif len(self.codes) <= MOST_CODES:
                self.codes[code_key(text)] += count


def _column(key: str, label: str, tallies: list[_Tally]) -> Column:
    codes = sum((tally.codes for tally in tallies), Counter[str]())
    examples = dict.fromkeys(text for tally in tallies for text in tally.examples)
    in_order = sorted(codes.items(), key=lambda item: (len(item[0]), item[0]))
    return {
        "key": key,
        "label": label,
        "examples": list(examples)[:EXAMPLES],
        "codes": in_order if len(codes) <= MOST_CODES else None,
        "teams": any(tally.has_teams for tally in tallies),
        "small": bool(examples) and all(tally.small for tally in tallies),
    }


def _tallies(rows: Rows, names: dict[int, str], teams: TeamIndex) -> dict[int, _Tally]:
    tallies = {at: _Tally(teams) for at in names}
    while batch := [row for _, row in islice(rows, BATCH_ROWS)]:
        columns = list(zip(*batch, strict=True))
        for at, tally in tallies.items():
            tally.add(columns[at])
    return tallies


def outline(job: Job) -> dict[str, Any]:
    """The file's layout, and lists of its columns, its questions and the second file's columns."""
    teams = TeamIndex(job.season.teams.all())
    layout = job.options.mapping.get("layout", LONG) if job.options.mapping else None
    found = _qualtrics(job, teams, layout == QUALTRICS) if layout != LONG else None
    found = found or {"layout": LONG, "columns": _plain(job.file, 5, teams)}
    if job.participants_file:
        with about_second_file():
            found["participants_file"] = _plain(job.participants_file, 2, teams)
    return found


def _plain(file: IO[bytes], least_columns: int, teams: TeamIndex) -> list[Column]:
    with open_table(file, [Layout((), most_rows=MOST_ROWS, least_columns=least_columns)]) as table:
        names = {at: name for at, name in enumerate(map(cells.clean, table.header)) if name}
        tallies = _tallies(table.cells(), names, teams)
    return [_column(name, name, [tallies[at]]) for at, name in names.items()]


def _qualtrics(job: Job, teams: TeamIndex, expected: bool) -> dict[str, Any] | None:
    try:
        with job.table(qualtrics.LAYOUT) as table:
            # A table that was reshaped to a row an answer may have kept just the identifier.
            if not expected and len(table.positions) == 1:
                return None
            export = qualtrics.Export(table)
            tallies = _tallies(export.responses(), export.names, teams)
    except NoHeader:
        if expected:
            raise
        return None
    alike = defaultdict(list)
    for at, text in export.texts.items():
        alike[Wording.of(text, teams).phrase].append(at)
    columns, questions = {}, []
    for phrase, group in alike.items():
        for at in group:
            name, text = export.names[at], export.texts[at]
            named = at in table.positions.values() or text == name
            key = phrase if phrase and len(group) == 1 and not named else name
            columns[at] = _column(key, name if named else f"{name}: {text[:80]}", [tallies[at]])
        if phrase and group[0] not in table.positions.values():
            more = f" × {len(group)}" if group[1:] else ""
            label = f"{export.texts[group[0]][:120]}{more}"
            questions.append(_column(phrase, label, [tallies[at] for at in group]))
    in_order = [columns[at] for at in sorted(columns)]
    return {"layout": QUALTRICS, "columns": in_order, "questions": questions}
