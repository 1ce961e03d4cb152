"""Finding a survey's questions by their wording, which outlasts a week's teams and numbers."""

import re
from dataclasses import dataclass, field

from crowdsurvey.exchange import cells
from crowdsurvey.exchange.mappings.definition import PARTICIPANT_ROLES
from crowdsurvey.exchange.mappings.qualtrics import Export
from crowdsurvey.exchange.refusals import Refusal, quoted
from crowdsurvey.seasons.models import Team
from crowdsurvey.seasons.teams import TeamIndex

TEAM = "*"
LONGEST_TEAM = 6
"""In words."""
LONGEST_TEXT = 2000
_WORD = re.compile(r"[^\W_]+|[&*]")
_CALENDAR = re.compile(
    r"(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?|[ap]m|st|nd|rd|th|(jan|febr?)(uary)?"
    r"|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|(sept?|nov|dec)(ember)?|oct(ober)?"
)


@dataclass(frozen=True)
class Wording:
    phrase: str
    """The text in lower case, with * for each team, and without numbers, dates or punctuation."""
    teams: list[Team]

    @classmethod
    def of(cls, text: str, index: TeamIndex) -> "Wording":
        words, phrase, teams = _WORD.findall(text[:LONGEST_TEXT]), [], []
        while words:
            team, length = _leading_team(words, index)
            if team:
                teams.append(team)
            if team or words[0] == TEAM:
                phrase.append(TEAM)
            else:
                letters = re.sub(r"[\d&]", "", words[0].casefold())
                phrase += [letters] if letters and not _CALENDAR.fullmatch(letters) else []
            del words[:length]
        # "Buffalo Bills (BUF)" is one mention.
        return cls(re.sub(r"\*( \*)+", TEAM, " ".join(phrase)), teams)

    @property
    def game(self) -> tuple[Team, ...]:
        """The two teams in the order of their first mention, if there are just two."""
        named = tuple(dict.fromkeys(self.teams))
        return named if len(named) == 2 else ()


def _leading_team(words: list[str], index: TeamIndex) -> tuple[Team | None, int]:
    for length in range(min(LONGEST_TEAM, len(words)), 0, -1):
        name = "".join(words[:length])
        # NO and WAS are teams, but "no" and "was" are not.
        distinct = len(name) > 3 or not name.isascii() or name.isupper()
        if distinct and TEAM not in name and (team := index.find(name)):
            return team, length
    return None, 1


@dataclass
class Block:
    """The columns about one game."""

    named: tuple[Team, ...]
    columns: dict[str, int]
    by_team: dict[Team, int] = field(default_factory=dict)
    """Expected shares whose questions differ only in the team that they name."""

    @property
    def teams(self) -> tuple[Team, ...]:
        return self.named or tuple(self.by_team)


class Questions:
    """Where a mapping's columns stand in one export."""

    def __init__(self, export: Export, columns: dict[str, str], teams: TeamIndex) -> None:
        self.names = export.names
        self._columns = columns
        self._teams = teams
        self._wordings = {at: Wording.of(text, teams) for at, text in export.texts.items()}
        self._found = {role: self._find(role) for role in columns}
        self.personal = {role: self._single(role) for role in PARTICIPANT_ROLES if role in columns}
        self.blocks = [Block(self._wordings[at].game, {"pick": at}) for at in self._found["pick"]]
        self._by_team = columns.get("expect_home", "") == columns.get("expect_away")
        self._check_overlap()
        for role in columns:
            if role not in (*PARTICIPANT_ROLES, "pick") and not self._is_twin(role):
                self._attach(role)

    def unread(self) -> list[str]:
        read = {at for found in self._found.values() for at in found}
        return [name for at, name in self.names.items() if at not in read]

    def _is_twin(self, role: str) -> bool:
        return self._by_team and role == "expect_away"

    def _find(self, role: str) -> list[int]:
        """By name, or else by the whole wording, or else by a part of it."""
        wanted = self._columns[role]
        phrase = Wording.of(wanted, self._teams).phrase
        phrases = {at: wording.phrase for at, wording in self._wordings.items() if phrase}
        named = [at for at, name in self.names.items() if _tag(name) == _tag(wanted)]
        worded = [at for at, other in phrases.items() if other == phrase]
        found = (named or worded) if role in PARTICIPANT_ROLES else (worded or named)
        found = found or [at for at, other in phrases.items() if f" {phrase} " in f" {other} "]
        if not found:
            raise Refusal(f"No column is named or worded {quoted(wanted)}, the mapping's {role}.")
        return found

    def _single(self, role: str) -> int:
        first, *others = self._found[role]
        if others:
            raise Refusal(
                f"The columns {self.names[first]} and {self.names[others[0]]} both fit "
                f"{quoted(self._columns[role])}, the mapping's {role}. Give the column's name."
            )
        return first

    def _check_overlap(self) -> None:
        roles: dict[int, str] = {}
        for role, found in self._found.items():
            for at in found:
                if roles.setdefault(at, role) != role and not self._by_team_both(roles[at], role):
                    raise Refusal(
                        f"Column {self.names[at]} fits the mapping's wording for both {roles[at]} "
                        f"and {role}. Give more of each question's words."
                    )

    def _by_team_both(self, *roles: str) -> bool:
        return self._by_team and set(roles) == {"expect_home", "expect_away"}

    def _attach(self, role: str) -> None:
        by_team = self._by_team and role == "expect_home"
        for at in self._found[role]:
            block, teams = self._block_of(at), self._wordings[at].teams
            if by_team and teams:
                first = block.by_team.setdefault(teams[-1], at)
            else:
                first = block.columns.setdefault(role, at)
            if first != at:
                raise Refusal(
                    f"The columns {self.names[first]} and {self.names[at]} both ask for {role} "
                    f"after the pick in {self.names[block.columns['pick']]}. Is a pick's question "
                    "between them worded differently, or a team's name in it unknown?"
                )
        for block in self.blocks:
            if not (len(block.by_team) == 2 if by_team else role in block.columns):
                raise Refusal(
                    f"The pick in column {self.names[block.columns['pick']]} lacks a question "
                    f"worded {quoted(self._columns[role])}, the mapping's {role}."
                )

    def _block_of(self, at: int) -> Block:
        """The game that the question names, or else the last one that was picked before it."""
        named = set(self._wordings[at].game)
        possible = [b for b in self.blocks if not named or not b.named or set(b.named) == named]
        before = [block for block in possible if block.columns["pick"] < at]
        if not before and named:
            before = [block for block in possible if block.named][:1]
        if not before:
            raise Refusal(f"Column {self.names[at]} does not follow a pick for its game.")
        return before[-1]


def _tag(name: str) -> str:
    """Unlike `word_key`, this keeps Q1_1 apart from Q11."""
    return cells.clean(name).casefold().replace(" ", "")
