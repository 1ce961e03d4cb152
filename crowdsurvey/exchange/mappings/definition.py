"""What a mapping says, and its form in JSON."""

from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass, field, fields
from functools import lru_cache
from typing import Any, Self

from crowdsurvey.exchange import cells, scales
from crowdsurvey.exchange.jobs import PERCENTAGES, PROPORTIONS
from crowdsurvey.exchange.matching import PICK_COLUMNS
from crowdsurvey.exchange.refusals import BadCell, Refusal, quoted
from crowdsurvey.seasons.models import Season
from crowdsurvey.survey.models import Confidence, Knowledge, share_fields

LONG = "long"
QUALTRICS = "qualtrics"
BLANK = "blank"
NAMED = ("first", "second")
"""Picks of a team by its place in the question's text."""
PARTICIPANT_ROLES = ("participant", "week", "knowledge")


def required_roles(layout: str) -> tuple[str, ...]:
    return ("participant", *PICK_COLUMNS) if layout == LONG else ("participant", "pick")


def roles(layout: str, season: Season) -> list[str]:
    """The columns of our own layout that a mapping can fill."""
    teams = ["home", "away"] if layout == LONG else []
    return ["participant", "week", *teams, "pick", "confidence", *share_fields(season), "knowledge"]


def meanings(layout: str, season: Season) -> dict[str, dict[str, str]]:
    """For each role that may be coded, what a code can mean, with that meaning in words."""
    picks = {"home": "The home team", "away": "The away team"}
    if layout == QUALTRICS:
        picks |= {place: f"The team that the question names {place}" for place in NAMED}
    if season.outcome_count == 3:
        picks["draw"] = "A draw"
    levels = {
        "pick": picks,
        "confidence": {str(level.value): f"{level.value}: {level.label}" for level in Confidence},
        "knowledge": {scales.short_name(level): str(level.label) for level in Knowledge},
    }
    return {role: choices | {BLANK: "No answer"} for role, choices in levels.items()}


def code_key(text: str) -> str:
    """Alike for 1 and 1.0, but not for -1."""
    return cells.clean(text).casefold().removesuffix(".0")


@dataclass(frozen=True)
class Mapping:
    layout: str = LONG
    columns: dict[str, str] = field(default_factory=dict)
    """The file's name or wording for each role."""
    participants_file: dict[str, str] = field(default_factory=dict)
    """The same for a second file, which holds knowledge."""
    codes: dict[str, dict[str, str]] = field(default_factory=dict)
    shares: str | None = None

    @classmethod
    def from_json(cls, data: object, season: Season) -> Self:
        given = _object(data, "The mapping", [each.name for each in fields(cls)])
        layout = _one_of(given.get("layout", LONG), "The mapping's layout", [LONG, QUALTRICS])
        columns = _columns(given, "columns", roles(layout, season), required_roles(layout))
        second = {}
        if given.get("participants_file"):
            needed = ["participant", "knowledge"]
            second = _columns(given, "participants_file", PARTICIPANT_ROLES, needed)
            if "knowledge" in columns:
                raise Refusal("The mapping takes knowledge from both files. Choose one.")
        possible = meanings(layout, season)
        codes = {
            role: {
                code_key(code): _one_of(meaning, f"The {role} code {quoted(code)}", possible[role])
                for code, meaning in _object(listed, f"The mapping's {role} codes").items()
            }
            for role, listed in _object(given.get("codes", {}), "“codes”", possible).items()
        }
        shares = given.get("shares")
        if shares is not None:
            shares = _one_of(shares, "The mapping's shares", [PERCENTAGES, PROPORTIONS])
        return cls(layout, columns, second, codes, shares)

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value}

    def decoder(self, role: str) -> Callable[[str], str]:
        """Gives a cell as our layout writes it. Words pass; a number needs a meaning."""
        codes = self.codes.get(role, {})
        # Qualtrics numbers choices in the order in which they were made, whatever they say.
        on_our_scale = role == "confidence" and self.layout == LONG and not codes

        @lru_cache(maxsize=2000)
        def decode(cell: str) -> str:
            text = cells.clean(cell)
            if meaning := codes.get(code_key(text)):
                return "" if meaning == BLANK else meaning
            if cells.is_number(text) and not on_our_scale:
                raise BadCell(f"The mapping does not say what the code {quoted(text)} means.", role)
            return text

        return decode


def _object(data: object, subject: str, keys: Collection[str] | None = None) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise Refusal(f"{subject} must be a JSON object, in braces.")
    for key in data:
        if keys is not None and key not in keys:
            raise Refusal(f"{subject} cannot have {quoted(key)}. It takes {', '.join(keys)}.")
    return data


def _one_of(value: object, subject: str, choices: Collection[str]) -> str:
    text = code_key(str(value))
    if text not in choices:
        raise Refusal(
            f"{subject} is {quoted(str(value))}, but must be one of {', '.join(choices)}."
        )
    return text


def _columns(
    given: dict[str, Any], key: str, allowed: Collection[str], needed: Collection[str]
) -> dict[str, str]:
    columns = _object(given.get(key, {}), quoted(key), allowed)
    for role in [*needed, *columns]:
        if not isinstance(columns.get(role), str) or not cells.clean(columns[role]):
            raise Refusal(f"The mapping's {quoted(key)} must name a column for {role}.")
    first_roles: dict[str, str] = {}
    for role, name in columns.items():
        other = first_roles.setdefault(name.casefold(), role)
        # Two questions that differ only in the team that they name have one wording.
        by_team = {role, other} == {"expect_home", "expect_away"} and "*" in name
        if other != role and not by_team:
            raise Refusal(f"The mapping uses {quoted(name)} for both {other} and {role}.")
    return {role: cells.clean(name) for role, name in columns.items()}
