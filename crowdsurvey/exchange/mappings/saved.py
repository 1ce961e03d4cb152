"""The mappings that a season keeps."""

import json
from pathlib import Path
from typing import Any

from crowdsurvey.exchange import cells
from crowdsurvey.exchange.mappings.definition import Mapping
from crowdsurvey.exchange.models import SavedMapping
from crowdsurvey.exchange.refusals import Refusal, quoted
from crowdsurvey.seasons import audit
from crowdsurvey.seasons.models import Season

MOST_BYTES = 100_000
LONGEST_NAME = 60


def find(season: Season, name_or_path: str) -> Mapping:
    """The season's mapping of that name, or else the one in that file."""
    known = dict(season.mappings.values_list("name", "definition"))
    if name_or_path in known:
        return Mapping.from_json(known[name_or_path], season)
    try:
        with Path(name_or_path).open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise Refusal(
            f"{quoted(name_or_path)} is neither a saved mapping nor a file that can be read "
            f"({error.strerror}). The season's mappings: {', '.join(known) or 'none'}."
        ) from None
    if len(content) > MOST_BYTES:
        raise Refusal(f"A mapping's file can have at most {MOST_BYTES:,} bytes.")
    try:
        return Mapping.from_json(json.loads(content, object_pairs_hook=_once_each), season)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"The mapping is not valid JSON: {error}.") from None


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            raise Refusal(f"The mapping has {quoted(key)} twice in one object.")
    return found


def checked_name(text: str) -> str:
    name = cells.clean(text)
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refusal(f"A mapping's name has 1 to {LONGEST_NAME} characters.")
    return name


def save(season: Season, name: str, definition: dict[str, Any], actor: str) -> None:
    if not season.mappings.filter(name=name, definition=definition).exists():
        season.mappings.update_or_create(name=name, defaults={"definition": definition})
        audit.log(season, actor, f"Saved the mapping {quoted(name)}.")


def delete(mapping: SavedMapping, actor: str) -> None:
    mapping.delete()
    audit.log(mapping.season, actor, f"Deleted the mapping {quoted(mapping.name)}.")
