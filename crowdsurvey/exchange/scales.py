"""The scales of an answer, as files write them."""

import re

from crowdsurvey.exchange import cells
from crowdsurvey.exchange.jobs import PROPORTIONS
from crowdsurvey.exchange.refusals import BadCell, Question, quoted
from crowdsurvey.survey.models import Confidence, Knowledge

_LEVELS = "extremely, very, moderately, slightly or not at all"


def short_name(level: Confidence | Knowledge) -> str:
    return level.name.lower().replace("_", " ")


def _words(scale: type[Confidence | Knowledge]) -> dict[str, int]:
    """Each level by its label on the form, and by its short name."""
    return {
        word: level.value
        for level in scale
        for word in (short_name(level), str(level.label).lower())
    }


_confidence_label = cells.Words(_words(Confidence), "1 to 5, or a confidence's label")
_knowledge_label = cells.Words(
    _words(Knowledge) | {"not at all knowledgeable": Knowledge.NOT_AT_ALL.value}, _LEVELS
)


def knowledge_label(text: str) -> Knowledge:
    return Knowledge(_knowledge_label(text))


def confidence(text: str) -> int:
    return cells.whole(text, 1, 5) if cells.is_number(text) else _confidence_label(text)


class KnowledgeScale:
    """Reads labels, and codes once they are explained: survey tools number levels in any order."""

    def __init__(self, codes: str | None) -> None:
        self._codes: dict[str, int | None] = {}
        self._unexplained: set[str] = set()
        for pair in filter(str.strip, re.split("[,;]", codes or "")):
            code, _, label = map(cells.clean, pair.partition("="))
            try:
                blank = label.casefold() in ("blank", "missing")
                self._codes[cells.name(code)] = None if blank else _knowledge_label(label)
            except BadCell:
                raise Question(
                    f"{quoted(pair)} does not give a code one of the levels {_LEVELS}, or blank.",
                    "knowledge_codes",
                ) from None

    def __call__(self, text: str) -> int | None:
        code = cells.name(text)
        if code in self._codes:
            return self._codes[code]
        if not cells.is_number(code):
            return _knowledge_label(text)
        if len(self._unexplained) < 10:
            self._unexplained.add(code)
        return None

    def ask_if_unclear(self) -> None:
        if self._unexplained:
            raise Question(
                f"Column knowledge has the codes {', '.join(sorted(self._unexplained))}, and codes "
                f"can run in any order. Write {_LEVELS} instead, or say what each code means.",
                "knowledge_codes",
            )


class ShareScale:
    """Reads expected shares as percentages, and notices if they may be proportions."""

    def __init__(self, declared: str | None) -> None:
        self._declared = declared
        self._small = self._large = False

    def __call__(self, text: str) -> float:
        if text.endswith("%"):
            return cells.percentage(text)
        if self._declared == PROPORTIONS:
            return round(100 * cells.number(text, 0, 1), 10)
        value = cells.percentage(text)
        self._small |= 0 < value <= 1
        self._large |= value > 1
        return value

    def ask_if_unclear(self, columns: list[str]) -> None:
        if self._small and not self._large and not self._declared:
            raise Question(
                f"Every plain number under {', '.join(columns)} is between 0 and 1, though "
                "percentages from 0 to 100 are expected. Are they proportions (0.62 for 62%)?",
                "shares",
            )
