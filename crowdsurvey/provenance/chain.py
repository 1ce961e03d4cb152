"""The chain itself: how a seal is hashed, and whether a run of seals is whole."""

import json
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from crowdsurvey.provenance.models import Seal
from crowdsurvey.seasons.models import Season

HASH_BYTES = 32


def pack(hashes: set[bytes]) -> bytes:
    return b"".join(sorted(hashes))


def unpack(run: bytes | memoryview) -> set[bytes]:
    run = bytes(run)
    return {run[start : start + HASH_BYTES] for start in range(0, len(run), HASH_BYTES)}


def digest(content: bytes | memoryview) -> str:
    return sha256(content).hexdigest()


def from_body(season: Season, body: str) -> Seal:
    seal = Seal(season=season, body=body, hash=digest(body.encode()))
    for name in ("number", "kind", "subject", "cause"):
        setattr(seal, name, seal.content[name])
    return seal


def link(season: Season, previous: Seal | None, content: dict[str, Any]) -> Seal:
    """The unsaved seal that follows `previous`."""
    place = (
        {"number": previous.number + 1, "previous": previous.hash}
        if previous
        else {"number": 1, "previous": ""}
    )
    return from_body(season, json.dumps(content | place, sort_keys=True, separators=(",", ":")))


def head(season: Season) -> Seal | None:
    return season.seals.defer("added", "removed").last()


def breaks(season: Season) -> Iterator[str]:
    """What is wrong with the chain, in words."""
    previous = ""
    for number, seal in enumerate(season.seals.iterator(chunk_size=20), start=1):
        if seal.hash != digest(seal.body.encode()):
            yield f"Seal {seal.number} does not match its own hash."
        if (seal.content["number"], seal.content["previous"]) != (number, previous):
            yield f"Seal {seal.number} does not follow the one before it."
        if seal.kind == Seal.Kind.ANSWERS:
            data = seal.content["data"]
            if [digest(seal.added), digest(seal.removed)] != [
                data["added_sha256"],
                data["removed_sha256"],
            ]:
                yield f"The answers' hashes of seal {seal.number} are not those that it sealed."
        previous = seal.hash
