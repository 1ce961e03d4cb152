"""What a cell's text means, however it was typed or saved."""

import difflib
import math
import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from crowdsurvey.exchange.refusals import BadCell, quoted
from crowdsurvey.spreadsheets import GUARDED

T = TypeVar("T")

BLANKS = {"", "-", "–", "—", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"}

_GUARDED = re.compile(GUARDED)
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\u200e\u200f\ufeff]")
_PLAIN_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_GROUPED_NUMBER = re.compile(r"[+-]?[1-9]\d{0,2}([,. '’])\d{3}(\1\d{3})*(?P<rest>(?!\1)[.,]\d+)?")
_ROUNDED = re.compile(r"\d([.,]\d{1,10})?[eE]\+\d+")
_FORMULA_ERRORS = {"#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"}
_TYPED = str.maketrans("‘’“”‐–—", "''\"\"---")
_WEEK_NUMBER = re.compile(r"(?:(?:game ?|match ?)?week|matchday|wk\.?|g?w)? ?#?([\d.,e+-]+)", re.I)


def clean(cell: str) -> str:
    """The text without stray spaces or a formula guard, or "" if it stands for nothing."""
    text = " ".join(_INVISIBLE.sub("", cell).split())
    return "" if text in BLANKS else unicodedata.normalize("NFC", _GUARDED.sub(r"\1", text)).strip()


def word_key(text: str) -> str:
    return "".join(filter(str.isalnum, person_key(text)))


def person_key(text: str) -> str:
    """A name without what keyboards and word processors vary: case, width, quotes and dashes."""
    plain = text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_TYPED)
    return plain.casefold()


def name(text: str, longest: int = 100) -> str:
    if len(text) > longest:
        raise BadCell(f"{quoted(text)} is longer than {longest} characters.")
    if text in _FORMULA_ERRORS:
        raise BadCell(f"{quoted(text)} is a formula's error, not a name.")
    if _ROUNDED.fullmatch(text):
        raise BadCell(f"A spreadsheet has rounded it to {quoted(text)}. Use the original file.")
    # A spreadsheet may turn the identifier 12 into 12.0.
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text


def week(text: str) -> str:
    """A week's name: "3" for any way of writing the number, or else the text."""
    match = _WEEK_NUMBER.fullmatch(text)
    return str(whole(match[1], 0, 9999)) if match and _readings(match[1]) else name(text, 50)


def _readings(text: str, large: bool = False) -> list[float]:
    """The numbers that the text can mean: two for 1,536, whose comma may be a decimal one.

    The point of 1.536 is a decimal one, unless the number is known to be `large`.
    """
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    spellings = [text.replace(",", ".")]
    grouped = _GROUPED_NUMBER.fullmatch(text)
    if grouped and (large or not _PLAIN_NUMBER.fullmatch(text)):
        spellings.append(text.replace(grouped[1], "").replace(",", "."))
    return [float(spelling) for spelling in spellings if _PLAIN_NUMBER.fullmatch(spelling)]


def is_number(text: str) -> bool:
    return bool(_readings(text))


def number(text: str, low: float, high: float, advice: str = "") -> float:
    readings = _readings(text, large=low >= 100)
    possible = [value for value in readings if low <= value <= high and math.isfinite(value)]
    if not readings:
        raise BadCell(f"{quoted(text)} is not a number.")
    if not possible:
        raise BadCell(f"{quoted(text)} is not between {low:g} and {high:g}. {advice}".strip())
    if len(possible) > 1:
        first, second = possible
        raise BadCell(f"{quoted(text)} could be {first:g} or {second:g}. Write one of those.")
    return possible[0]


def whole(text: str, low: int, high: int) -> int:
    value = number(text, low, high)
    if not value.is_integer():
        raise BadCell(f"{quoted(text)} is not a whole number.")
    return int(value)


def percentage(text: str) -> float:
    return number(text.removesuffix("%").strip(), 0, 100)


def probability(text: str) -> float:
    if text.endswith("%"):
        return round(percentage(text) / 100, 12)
    return number(text, 0, 1, "Write a probability as 0.62 or 62%.")


class Words(Generic[T]):
    """A parser for a column with a fixed vocabulary."""

    def __init__(self, meanings: Mapping[str, T], expected: str) -> None:
        self._spellings = list(meanings)
        self._meanings = {word_key(word): meaning for word, meaning in meanings.items()}
        self._expected = expected

    def __call__(self, text: str) -> T:
        key = word_key(name(text))
        if key not in self._meanings:
            near = difflib.get_close_matches(text.casefold(), self._spellings, n=1, cutoff=0.75)
            raise BadCell(f"{quoted(text)} is not {self._expected}.{suggestion(*near)}")
        return self._meanings[key]


def suggestion(nearest: object = None) -> str:
    return f" Did you mean {nearest}?" if nearest else ""


yes_or_no: Callable[[str], bool] = Words(
    dict.fromkeys(["yes", "y", "true", "t", "1", "x", "neutral"], True)
    | dict.fromkeys(["no", "n", "false", "f", "0", "home"], False),
    "yes or no",
)
