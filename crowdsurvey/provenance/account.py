"""What a season's chain shows, in the terms that a reviewer would ask about."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from crowdsurvey.provenance.models import Seal
from crowdsurvey.seasons.models import Season

Kind = Seal.Kind
GRACE = timedelta(minutes=10)


@dataclass
class Account:
    games: int = 0
    in_time: int = 0
    """Games whose answers and forecasts were first sealed by kick-off plus `GRACE`."""
    revisions: Counter[str] = field(default_factory=Counter)
    unrecomputable: list[str] = field(default_factory=list)
    """Games whose first sealed forecasts drew on answers that have since been erased."""


def account(season: Season) -> Account:
    found = Account()
    games: dict[str, dict[str, str]] = {}
    sealed_at: dict[str, list[datetime]] = {}
    erased = set()
    for seal in season.seals.defer("added", "removed"):
        data, code = seal.content["data"], seal.subject
        if seal.kind == Kind.GAME:
            games[code] = games.get(code, {}) | {k: v for k, v in data.items() if v}
        if seal.cause:
            found.revisions[seal.cause] += 1
        elif seal.kind in (Kind.ANSWERS, Kind.FORECASTS):
            sealed_at.setdefault(code, []).append(seal.at)
        if seal.kind == Kind.ANSWERS and data["erased"] and len(sealed_at.get(code, [])) == 2:
            erased.add(code)
    for code, game in games.items():
        deadline = datetime.fromisoformat(game["kickoff"]) + GRACE
        found.games += 1
        found.in_time += all(at <= deadline for at in sealed_at.get(code, []))
        if code in erased:
            found.unrecomputable.append(f"{game['home']} v {game['away']} (week {game['week']})")
    return found
