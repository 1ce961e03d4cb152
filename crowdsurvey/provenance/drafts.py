"""What the chain has yet to say: the difference between its account and the season as it is."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from crowdsurvey.provenance import chain
from crowdsurvey.provenance.models import Seal
from crowdsurvey.provenance.states import State, closed_fixtures, small_states
from crowdsurvey.seasons.models import Season, Week
from crowdsurvey.survey.models import Ballot

Kind = Seal.Kind
TOLERANCE = 1e-6
"""Fitted forecasts differ in their last digits from one machine to another."""
_CAUSES: dict[str, str] = {
    Kind.PLAN: "altered",
    Kind.GAME: "correction",
    Kind.RESULT: "correction",
    Kind.FORECASTS: "new forecasts",
    Kind.EXCLUSIONS: "exclusion",
}


@dataclass(frozen=True)
class Draft:
    kind: str
    subject: str
    cause: str
    data: State
    added: bytes = b""
    removed: bytes = b""


def small_drafts(season: Season, now: datetime) -> Iterator[Draft]:
    """A revision holds only the keys that changed, with null for one that has gone."""
    sealed: dict[tuple[str, str], State] = defaultdict(dict)
    for seal in season.seals.exclude(kind=Kind.ANSWERS):
        sealed[seal.kind, seal.subject] |= seal.content["data"]
    current = small_states(season, now)
    for key in current | sealed:
        before, after = sealed.get(key, {}), current.get(key, {})
        changes = {
            name: after.get(name)
            for name in before | after
            if not _same(before.get(name), after.get(name))
        }
        if changes or key not in sealed:
            revises = key in sealed or key[0] == Kind.EXCLUSIONS
            yield Draft(*key, _CAUSES[key[0]] if revises else "", changes)


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        return all(math.isclose(a, b, abs_tol=TOLERANCE) for a, b in zip(one, other, strict=True))
    return bool(one == other)


def answer_drafts(season: Season, weeks: Iterable[Week], now: datetime) -> Iterator[Draft]:
    from crowdsurvey.provenance.hashing import answer_hashes  # Arrow is slow to load.

    erased = set().union(*map(chain.unpack, season.erasures.values_list("hashes", flat=True)))
    for week in weeks:
        fixtures = list(closed_fixtures(season, now).filter(week=week))
        if not fixtures:
            continue
        ballots = Ballot.objects.filter(week=week)
        hashes = [answer_hashes(ballots.filter(imported=flag), fixtures) for flag in (False, True)]
        for fixture, *both in zip(fixtures, *hashes, strict=True):
            earlier = season.seals.filter(kind=Kind.ANSWERS, subject=fixture.code)
            sealed: set[bytes] = set()
            for seal in earlier:
                sealed = sealed - chain.unpack(seal.removed) | chain.unpack(seal.added)
            given, imported = map(chain.unpack, both)
            added, removed = (given | imported) - sealed, sealed - given - imported
            if earlier and not added and not removed:
                continue
            runs = chain.pack(added), chain.pack(removed)
            data = {
                "added": len(added),
                "imported": len(added & imported),
                "removed": len(removed),
                "erased": len(removed & erased),
                "added_sha256": chain.digest(runs[0]),
                "removed_sha256": chain.digest(runs[1]),
            }
            yield Draft(Kind.ANSWERS, fixture.code, _cause(data) if earlier else "", data, *runs)


def _cause(data: State) -> str:
    """The product changes a closed game's answers only by an import or an erasure."""
    replaced = data["removed"] - data["erased"]
    if data["added"] > data["imported"] or replaced > data["imported"]:
        return "altered"
    return "import" if data["imported"] else "erasure"
