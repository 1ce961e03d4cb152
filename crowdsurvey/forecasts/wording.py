"""How tables and sentences write numbers."""

import math
from collections.abc import Sequence

from django.utils.text import get_text_list


def number(value: float, spec: str) -> str:
    """A dash where there is no value, and a true minus sign."""
    return "–" if math.isnan(value) else format(value, spec).replace("-", "−")


def games_right(correct: float) -> str:
    """Ties leave halves and thirds."""
    return f"{correct:,.2f}".rstrip("0").rstrip(".")


def counted(count: float, noun: str, plural: str = "") -> str:
    return f"{games_right(count)} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Sequence[str]) -> str:
    return get_text_list(list(items), "and")
