"""Reading and checking a file of answers, in memory that does not grow with its rows."""

from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from aggregation.scales import SHARE_ROUNDING
from crowdsurvey.exchange import cells, scales
from crowdsurvey.exchange.answers.spool import Records, Spool
from crowdsurvey.exchange.jobs import Job
from crowdsurvey.exchange.mappings.conversion import mapped_table
from crowdsurvey.exchange.mappings.definition import Mapping
from crowdsurvey.exchange.mappings.shape import MOST_ROWS
from crowdsurvey.exchange.matching import PICK_COLUMNS, SeasonIndex, game_key
from crowdsurvey.exchange.refusals import Faults, Refusal
from crowdsurvey.exchange.tables import Layout, Table
from crowdsurvey.forecasts.wording import counted
from crowdsurvey.seasons.models import Season
from crowdsurvey.survey.models import share_fields

MOST_PARTICIPANTS = 1_000_000


def layout(season: Season) -> Layout:
    optional = ("confidence", *share_fields(season), "knowledge", "excluded")
    return Layout(("participant", *PICK_COLUMNS), optional, most_rows=MOST_ROWS)


class AnswerFile:
    """A file's answers as records of numbers, in which NaN is a blank.

    A record's `participant` is a position in `participants`, and its `game` is one in `games`.
    """

    def __init__(self, job: Job, scratch: IO[bytes]) -> None:
        self.index = SeasonIndex(job.season)
        self.participants: dict[str, int] = {}
        self.games = list(self.index.fixtures.values())
        self._game_numbers = {key: at for at, key in enumerate(self.index.fixtures)}
        self._choices: dict[tuple[int, int, int, bool], int] = {}
        self.shares = share_fields(job.season)
        self.values = ["pick", "confidence", *self.shares]
        """The fields that are stored on an answer."""
        self.dtype = np.dtype(
            [(name, "i4") for name in ("row", "participant", "week", "game")]
            + [(name, "f8") for name in (*self.values, "knowledge")]
        )
        self._spool = Spool(scratch, self.dtype)
        scale, ours = job.options.shares, layout(job.season)
        if job.options.mapping is None:
            opening = job.table(ours)
        else:
            mapping = Mapping.from_json(job.options.mapping, job.season)
            scale, opening = scale or mapping.shares, mapped_table(job, mapping, ours)
        with opening as table:
            table.note_unread_columns()
            self.notes = table.notes
            self._read(table, job, scales.ShareScale(scale))
            for done, records in self._spool.groups():
                self._check(in_ballot_order(records), table.faults)
                job.progress("Checking", done)

    def groups(self) -> Iterator[tuple[float, Records]]:
        """Each answer once, in groups of whole participants, with its ballot's knowledge."""
        for done, records in self._spool.groups():
            records = in_ballot_order(records)
            spread_knowledge(records)
            yield done, records[starts(records, "participant", "game")]

    def _read(self, table: Table, job: Job, share: scales.ShareScale) -> None:
        knowledge = scales.KnowledgeScale(job.options.knowledge_codes)
        parsers: dict[Any, Any] = {
            "participant": self._participant,
            PICK_COLUMNS: self._choice,
            "confidence": scales.confidence,
            **dict.fromkeys(self.shares, share),
            "knowledge": knowledge,
            "excluded": cells.yes_or_no,
        }
        known = np.zeros((0, 4), dtype=int)
        left_out = 0
        for rows, participants, choices, *others, excluded in table.batches(parsers):
            if len(known) < len(self._choices):
                known = np.array(list(self._choices))
            records = np.empty(len(rows), self.dtype)
            records["row"], records["participant"] = rows, participants
            records["week"], records["game"], records["pick"], flipped = known[choices].T
            for name, values in zip([*self.values[1:], "knowledge"], others, strict=True):
                records[name] = values
            if len(self.shares) > 1:
                sides = records["expect_home"], records["expect_away"]
                records["expect_home"], records["expect_away"] = np.where(
                    flipped, sides[::-1], sides
                )
            if any(excluded):
                records = records[~np.array(excluded, dtype=bool)]
                left_out += len(rows) - len(records)
            if len(records):
                self._spool.add(records)
        table.faults.refuse_if_any()
        if left_out:
            self.notes.append(f"Left out for being excluded: {counted(left_out, 'answer')}.")
        share.ask_if_unclear([table.faults.origin(0, name)[1] for name in self.shares])
        knowledge.ask_if_unclear()

    def _participant(self, text: str) -> int:
        if len(self.participants) > MOST_PARTICIPANTS:
            raise Refusal(f"The file has more than {MOST_PARTICIPANTS:,} participants. Split it.")
        return self.participants.setdefault(cells.name(text), len(self.participants))

    def _choice(self, *texts: str) -> int:
        """The position in `_choices` of what a row's week, teams and pick come to."""
        match, pick = self.index.pick(*texts)
        fixture = match.fixture
        game = self._game_numbers.setdefault(game_key(fixture), len(self.games))
        if game == len(self.games):
            self.games.append(fixture)
        choice = (fixture.week_id, game, pick.value, match.flipped)
        return self._choices.setdefault(choice, len(self._choices))

    def _check(self, records: Records, faults: Faults) -> None:
        if len(self.shares) > 1:
            shares = np.column_stack([records[name] for name in self.shares])
            wrong = ~(
                np.isnan(shares).all(axis=1)
                | (abs(shares.sum(axis=1) - 100) <= SHARE_ROUNDING + 1e-9)
            )
            for row in records["row"][wrong]:
                cause = "The three expected shares must sum to 100, or all be empty."
                faults.add(row, self.shares[0], cause)
        repeats = np.flatnonzero(~starts(records, "participant", "game"))
        for name in self.values:
            for at in repeats[~same(records[name][repeats], records[name][repeats - 1])]:
                earlier, _ = faults.origin(records["row"][at - 1], name)
                cause = f"Row {earlier} has another answer by this participant"
                faults.add(records["row"][at], name, f"{cause} for this game.")
        rated = records[~np.isnan(records["knowledge"])]
        clashes = starts(rated, "knowledge") & ~starts(rated, "participant", "week")
        for at in np.flatnonzero(clashes):
            earlier, later = sorted(rated["row"][at - 1 : at + 1])
            earlier, _ = faults.origin(earlier, "knowledge")
            cause = f"Row {earlier} gives this participant another level in the same week."
            faults.add(later, "knowledge", cause)


def in_ballot_order(records: Records) -> Records:
    """Sorted by participant, week and game, and otherwise left in order."""
    return records.take(np.lexsort([records[name] for name in ("game", "week", "participant")]))


def starts(records: Records, *names: str) -> NDArray[np.bool_]:
    """Whether each record differs from the one before it in any of the fields."""
    different: NDArray[np.bool_] = np.arange(len(records)) == 0
    for name in names:
        different[1:] |= records[name][1:] != records[name][:-1]
    return different


def same(ones: Records, others: Records) -> NDArray[np.bool_]:
    equal: NDArray[np.bool_] = (ones == others) | (np.isnan(ones) & np.isnan(others))
    return equal


def spread_knowledge(records: Records) -> None:
    """Give every answer of a ballot the knowledge that any one of them has."""
    firsts = starts(records, "participant", "week")
    levels = np.fmax.reduceat(records["knowledge"], np.flatnonzero(firsts))
    records["knowledge"] = levels[firsts.cumsum() - 1]
