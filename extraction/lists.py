"""The grammar's files, and the one spelling under which a word is looked up."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

_UNSEEN = re.compile("[\u0300-\u036f\ufe0f]")


@cache
def load(name: str) -> dict[str, Any]:
    return tomllib.loads((files("extraction") / "data" / f"{name}.toml").read_text("utf-8"))


def entries(listed: str) -> list[str]:
    """The entries of a list that is separated by commas."""
    return [entry.strip() for entry in listed.split(",") if entry.strip()]


def fold(word: str) -> str:
    """
    >>> fold("CÔTE d’Ivoire")
    "cote d'ivoire"
    """
    if word.isascii():
        return word.lower()
    return _UNSEEN.sub("", unicodedata.normalize("NFKD", word)).casefold().replace("’", "'")


def squeeze(name: str) -> str:
    """A name as a hashtag would spell it.

    >>> squeeze("Nott'm Forest")
    'nottmforest'
    """
    return re.sub(r"[\W_]", "", fold(name))
