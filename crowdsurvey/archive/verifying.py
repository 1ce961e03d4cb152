"""Checking an export: rebuild the season from its raw data, and hold the rest against that."""

import math
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction

from crowdsurvey.archive import arrow
from crowdsurvey.archive.contents import Contents
from crowdsurvey.archive.opening import Package
from crowdsurvey.archive.restoring import restore
from crowdsurvey.forecasts.refresh import refresh
from crowdsurvey.provenance import chain
from crowdsurvey.provenance.account import Account, account
from crowdsurvey.provenance.drafts import TOLERANCE, answer_drafts, small_drafts
from crowdsurvey.seasons.models import Season
from crowdsurvey.survey.models import Ballot


@dataclass
class Verdict:
    name: str
    simulated: bool
    imported_ballots: int
    account: Account = field(default_factory=Account)
    faults: list[str] = field(default_factory=list)
    published: int | None = None
    """The number of the seal whose hash was given."""


def verify(package: Package, published_hash: str | None = None) -> Verdict:
    """Works in a transaction that is rolled back, so nothing stays."""
    with transaction.atomic():
        season = restore(package, f"verify-{secrets.token_hex(8)}", "verify")
        imported = Ballot.objects.filter(week__season=season, imported=True).count()
        verdict = Verdict(season.name, season.simulated, imported)
        try:
            verdict.faults += chain.breaks(season)
            if not verdict.faults:
                refresh(season)
                verdict.faults += _against_the_chain(package, season)
                verdict.faults += _against_the_tables(package, season)
                verdict.account = account(season)
        except (KeyError, TypeError, AttributeError) as error:
            verdict.faults.append(f"A seal is not in the form that crowdsurvey writes: {error!r}.")
        if published_hash:
            named = season.seals.filter(hash=published_hash.strip().lower())
            verdict.published = named.values_list("number", flat=True).first()
            if verdict.published is None:
                verdict.faults.append("The published hash is not in this chain.")
        transaction.set_rollback(True)
    return verdict


def _against_the_chain(package: Package, season: Season) -> Iterator[str]:
    """A chain that tells the whole story has nothing left to add."""
    head = chain.head(season)
    if (head and head.hash) != package.head:
        yield "The chain does not end at the head that the package names."
    games = {game.code: game for game in season.fixtures.select_related("week", "home", "away")}
    then = package.sealed_at
    for draft in [*answer_drafts(season, season.weeks.all(), then), *small_drafts(season, then)]:
        game = games.get(draft.subject)
        place = f"{game.week}, {game}" if game else draft.subject or "The season"
        yield f"{place}: what the export holds differs from what was sealed ({draft.kind})."
    for seal in season.seals.filter(cause="altered").defer("added", "removed"):
        yield f"Seal {seal.number} records that the {seal.kind} changed outside crowdsurvey."
    # An early `sealed_at` must not excuse a game from these checks.
    for code in {row["game"] for row in package.records("fixtures") if row["closed"]}:
        if not games[code].closes_at or games[code].closes_at > then:  # type: ignore[operator]
            yield f"{games[code]} is closed, but the chain stops before its closing."


def _against_the_tables(package: Package, season: Season) -> Iterator[str]:
    """Every table must be what the rebuilt season would export, had no time passed."""
    contents = Contents(
        season, closed={r["game"] for r in package.records("fixtures") if r["closed"]}
    )
    for name, key in (
        ("forecasts", ["game", "method", "crowd"]),
        ("leaderboard", ["method", "crowd"]),
    ):
        ours = {
            _cells(row, key): row for batch in contents.batches(name) for row in batch.to_pylist()
        }
        for row in package.records(name):
            found = ours.pop(_cells(row, key), None)
            for column in (c for c in row if found is None or not _agree(row[c], found[c])):
                recomputed = (
                    f"{column} {found[column]}, not {row[column]}" if found else "no such row"
                )
                yield f"{name}.csv, {_cells(row, key)}: recomputing gives {recomputed}."
                break
        for missing in ours:
            yield f"{name}.csv lacks {missing}, which recomputing gives."
    for name in ("ballots", "answers"):
        if _fingerprint(contents.batches(name)) != _fingerprint(package.batches(name)):
            yield f"{name}.csv has flags or copied columns that do not follow from the raw data."


def _cells(row: dict[str, Any], key: list[str]) -> str:
    return " ".join(str(row[name]) for name in key if row[name] is not None)


def _agree(one: Any, other: Any) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, abs_tol=TOLERANCE)
    return bool(one == other)


def _fingerprint(batches: Iterator[Any]) -> int:
    """The same for the same rows in any order, within one process."""
    lines = (arrow.csv_lines(batch).to_numpy(zero_copy_only=False) for batch in batches)
    return sum(sum(map(hash, some)) for some in lines)
