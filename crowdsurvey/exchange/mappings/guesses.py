"""Which column to preselect for each role. What a code means is never guessed."""

import re
from collections.abc import Iterable

from crowdsurvey.exchange.mappings.outline import Column

_SHARE = r"(?=.*(percent|share|expect|how many|other|people)).*"
_HINTS = {
    "participant": [
        r"prolific ?pid|worker ?id|participant ?id",
        r"^(participant|subject|respondent|person|user|response)? ?(id)?$",
    ],
    "week": [r"^(week|round|wave|matchday|gameweek)$", r"^(which|what) week"],
    "home": [r"home ?team|^home$", r"^(option|team) ?[1a]$"],
    "away": [r"away ?team|^away$|visitor", r"^(option|team) ?[2b]$"],
    "knowledge": [r"knowledge|expertise"],
    "confidence": [r"confiden|how (sure|certain)"],
    "expect_draw": [_SHARE + r"(draw|tie)$", _SHARE + r"\b(draw|tie)\b"],
    "expect_home": [_SHARE + "home", _SHARE + r"\*"],
    "expect_away": [_SHARE + "away", _SHARE + r"\*"],
    "agreement": [r"agree|^meta", r"percent|the same"],
    "pick": [r"^(pick|prediction|choice|answer|response)$", r"\b(win|predict|pick|result)"],
}
"""In the order of guessing, since a question about others may also speak of winning."""


def guess(offered: dict[str, list[Column]]) -> dict[str, str]:
    guesses: dict[str, str] = {}
    for role, hints in _HINTS.items():
        twin = "expect_home" if role == "expect_away" else None
        taken = {key for other, key in guesses.items() if other != twin}
        free = [column for column in offered.get(role, []) if column["key"] not in taken]
        if key := next(iter(_likely(role, hints, free)), None):
            guesses[role] = key
    return guesses


def _likely(role: str, hints: list[str], columns: list[Column]) -> Iterable[str]:
    for hint in hints:
        for column in columns:
            if re.search(hint, column["key"].casefold().replace("_", " ")):
                yield column["key"]
    if role == "pick":
        yield from (column["key"] for column in columns if column["teams"])
