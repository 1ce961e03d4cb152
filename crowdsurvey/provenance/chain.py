"""The chain itself: how a seal is hashed, and whether a run of seals is whole."""

import json
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

import numpy as np

from crowdsurvey.provenance.models import Seal
from crowdsurvey.seasons.models import Season

HASH_BYTES = 32


def pack(hashes: set[bytes]) -> bytes:
    # NumPy sorts these several times faster than Python does.
    return np.sort(np.frombuffer(b"".join(hashes), f"S{HASH_BYTES}")).tobytes()


def unpack(run: bytes | bytearray | memoryview) -> set[bytes]:
    return set(np.frombuffer(run, f"V{HASH_BYTES}").tolist())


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
