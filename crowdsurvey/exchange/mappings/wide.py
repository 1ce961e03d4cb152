"""Qualtrics exports, with a row for each person and a few columns for each game."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache

from crowdsurvey.exchange import cells
from crowdsurvey.exchange.jobs import Job
from crowdsurvey.exchange.mappings import qualtrics
from crowdsurvey.exchange.mappings.definition import NAMED, Mapping
from crowdsurvey.exchange.mappings.qualtrics import Export
from crowdsurvey.exchange.mappings.questions import Block, Questions
from crowdsurvey.exchange.mappings.shape import Answers, Source
from crowdsurvey.exchange.matching import SeasonIndex
from crowdsurvey.exchange.refusals import BadCell, Question, Refusal, quoted
from crowdsurvey.exchange.tables import Table
from crowdsurvey.forecasts.wording import counted
from crowdsurvey.seasons.models import Team, Week


@dataclass(frozen=True)
class _Game:
    teams: dict[str, str]
    """Its week, home and away."""
    columns: dict[str, int]


@contextmanager
def read(job: Job, mapping: Mapping) -> Iterator[Source]:
    # Twice, since a column's game may be known only once all its picks have been seen.
    with job.table(qualtrics.LAYOUT) as table:
        survey = _Survey(job, mapping, table)
    with job.table(qualtrics.LAYOUT) as table:
        table.notes += survey.notes
        yield Source(survey.answers(Export(table)), survey.pick, survey.origin, table.notes)


class _Survey:
    """Which game each block of columns is about. An answer's number encodes its row and block."""

    def __init__(self, job: Job, mapping: Mapping, table: Table) -> None:
        self._index = SeasonIndex(job.season)
        self._decode = mapping.decoder("pick")
        export = Export(table)
        self._questions = Questions(export, mapping.columns, self._index.teams)
        self._blocks = self._questions.blocks
        self._week_at = self._questions.personal.get("week")
        self._games: dict[str, dict[int, _Game]] = defaultdict(dict)
        """By the text of the week's cell, and the block's position."""
        self._columns = [block.columns for block in self._blocks]
        if job.options.week and self._week_at is not None:
            raise Refusal("The mapping takes the week from a column, so no week can be given.")
        picked = self._picked(export, table)
        self.notes = export.notes()
        asked: dict[Week, set[frozenset[str]]] = defaultdict(set)
        for label, (row, by_block) in picked.items():
            known = {at: self._blocks[at].teams or teams for at, teams in by_block.items()}
            week: Week | None
            if self._week_at is None:
                week = self._only_week(job.options.week, list(known.values()))
            elif not (week := self._week(label)):
                cause = (
                    f"The season has no week {quoted(label)}." if label else "The cell is empty."
                )
                table.faults.add(row, self._questions.names[self._week_at], cause)
                continue
            for at, teams in known.items():
                game = self._games[label][at] = self._game(self._blocks[at], week, teams)
                self._columns[at] = game.columns
                asked[week].add(frozenset([game.teams["home"], game.teams["away"]]))
        self.notes += [self._coverage(week, games) for week, games in asked.items()]
        if unread := [n for n in self._questions.unread() if cells.word_key(n) != "responseid"]:
            self.notes.append(f"Columns not read: {', '.join(map(quoted, unread))}.")

    def _picked(
        self, export: Export, table: Table
    ) -> dict[str, tuple[int, dict[int, tuple[Team, ...]]]]:
        """For each week's label, its first row, and the teams picked in each block that is used."""
        picked: dict[str, tuple[int, dict[int, tuple[Team, ...]]]] = {}
        team_in = lru_cache(maxsize=2000)(self._index.teams.find)
        for number, row in export.responses():
            picks = self._picks(row)
            if not picks:
                export.left_out["empty response"] += 1
                continue
            _, by_block = picked.setdefault(self._label(row), (number, {}))
            for at, text in picks.items():
                teams = by_block.setdefault(at, ())
                if not self._blocks[at].named and (team := team_in(text)) and team not in teams:
                    by_block[at] = (*teams, team)
                    if len(teams) == 2:
                        cause = f"{team} is a third team, after {teams[0]} and {teams[1]}."
                        table.faults.add(number, self._name(self._blocks[at]), cause)
        table.faults.refuse_if_any()
        return picked

    def _picks(self, row: list[str]) -> dict[int, str]:
        texts = (cells.clean(row[block.columns["pick"]]) for block in self._blocks)
        return {at: text for at, text in enumerate(texts) if text}

    def _label(self, row: list[str]) -> str:
        return "" if self._week_at is None else cells.clean(row[self._week_at])

    def _name(self, block: Block) -> str:
        return self._questions.names[block.columns["pick"]]

    def _week(self, label: str) -> Week | None:
        try:
            return self._index.find_week(cells.week(label))
        except BadCell:
            return None

    def _meetings(self, week: Week, teams: tuple[Team, ...]) -> list[tuple[Team, Team]]:
        return [
            (game.home, game.away)
            for game in self._index.fixtures.values()
            if game.week_id == week.pk and {game.home, game.away} >= set(teams)
        ]

    def _only_week(self, given: str | None, games: list[tuple[Team, ...]]) -> Week:
        """The week with the most of the survey's games, if that is over half of them."""
        if given:
            if week := self._week(given):
                return week
            raise Question(f"The season has no week {quoted(given)}.", "week")
        if not all(games):
            raise self._nameless(next(block for block in self._blocks if not block.named))
        weeks = self._index.weeks.values()
        counts = {week: sum(bool(self._meetings(week, teams)) for teams in games) for week in weeks}
        best = max(counts.values(), default=0)
        fitting = [week for week in weeks if counts[week] == best and 2 * best > len(games)]
        if len(fitting) == 1:
            return fitting[0]
        doubt = " and ".join(map(str, fitting[:2])) + " alike" if fitting else "no week"
        raise Question(f"The survey's games fit {doubt}. Which week was it for?", "week")

    def _nameless(self, block: Block) -> Refusal:
        return Refusal(
            f"Column {self._name(block)}: neither its question nor its picks say which game it is "
            "about. Export choice text, or name both teams in the question's text in the file."
        )

    def _game(self, block: Block, week: Week, teams: tuple[Team, ...]) -> _Game:
        meetings = self._meetings(week, teams) if teams else []
        if len(meetings) != 1 and len(teams) != 2:
            raise self._nameless(block)
        home, away = meetings[0] if len(meetings) == 1 else teams
        columns = self._questions.personal | block.columns
        if block.by_team:
            if block.by_team.keys() != {home, away}:
                raise Refusal(
                    f"Column {self._name(block)} is about {home} and {away}, "
                    "but its expected shares name other teams."
                )
            columns |= {"expect_home": block.by_team[home], "expect_away": block.by_team[away]}
        columns.pop("week", None)
        return _Game({"week": week.name, "home": home.name, "away": away.name}, columns)

    def _coverage(self, week: Week, asked: set[frozenset[str]]) -> str:
        lacking = [
            str(game)
            for game in self._index.fixtures.values()
            if game.week_id == week.pk and {game.home.name, game.away.name} not in asked
        ]
        note = f"{week}: the file has picks for {counted(len(asked), 'game')}"
        return f"{note}, and none for {', '.join(lacking)}." if lacking else f"{note}."

    def answers(self, export: Export) -> Answers:
        for number, row in export.responses():
            for at, game in self._games[self._label(row)].items() if self._picks(row) else ():
                answer = {role: row[position] for role, position in game.columns.items()}
                yield number * len(self._blocks) + at, answer | game.teams

    def pick(self, number: int, cell: str) -> str:
        pick = self._decode(cell)
        if pick not in NAMED:
            return pick
        if named := self._blocks[number % len(self._blocks)].named:
            return named[NAMED.index(pick)].name
        raise BadCell(f"The question does not name two teams, so it has no {pick} team.", "pick")

    def origin(self, number: int, role: str) -> tuple[int, str]:
        row, at = divmod(number, len(self._blocks))
        columns = self._questions.personal | self._columns[at]
        return row, self._questions.names[columns.get(role, columns["pick"])]
