"""Score the grammar against model-labelled posts.

    python -m benchmarks.extraction_quality [--errors] [--held-out] [--rules-alone]

A hash of its id puts each post in the development part (60%) or the held-out part (40%). The
learned stage never trains on the second. docs/grammar.md says how far the rules have seen it.
The posts come from the folder CROWDSURVEY_SHARED, by default ../shared.
"""

import argparse
import csv
import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import binomtest
from tabulate import tabulate

from benchmarks.figures import SHARED
from crowdsurvey.seasons import nfl
from extraction import Extractor
from extraction.predictions import KINDS

POSTS = SHARED / "data" / "posts"
SOURCES = ["nfl2016", "epl2017", "wc2022"]
GROUPS = {kind: {kind} for kind in KINDS} | {"strong and weak": {"strong", "weak"}}


class Claim(NamedTuple):
    """What must agree for a prediction to be right."""

    kind: str
    team: str
    negated: bool
    scope: str


class Judged(NamedTuple):
    text: str
    labelled: set[Claim]
    found: set[Claim]


@cache
def kickoffs_of(source: str) -> dict[str, set[datetime]]:
    kickoffs: defaultdict[str, set[datetime]] = defaultdict(set)
    if source != "nfl2016":  # Its posts are all from before their games.
        with (POSTS / f"{source}_fixtures.csv").open(encoding="utf-8") as file:
            for row in csv.DictReader(file):
                for side in ("home", "away"):
                    kickoffs[row[side]].add(datetime.fromisoformat(row["kickoff"]))
    return kickoffs


def teams_of(source: str) -> dict[str, list[str]]:
    if source == "nfl2016":
        return {name.split()[-1]: [name, *more] for name, more in nfl.teams(2016).items()}
    return {team: [] for team in kickoffs_of(source)}


def league_of(source: str) -> str:
    return "nfl" if source == "nfl2016" else "football"


def extractor_for(source: str, *, learned: bool = True) -> Extractor:
    return Extractor(teams_of(source), league=league_of(source), learned=learned)


def claims(extractor: Extractor, source: str, text: str, at: datetime) -> set[Claim]:
    """What `extract` would print for a post."""
    found = set()
    for each in extractor.read(text).predictions:
        kickoffs = set.intersection(*(kickoffs_of(source)[team] for team in each.teams))
        if meant := each.settled(sorted(kickoffs), at):
            found.add(claim(meant._asdict()))
    return found


def is_held_out(post_id: str) -> bool:
    return int(hashlib.sha256(post_id.encode()).hexdigest(), 16) % 100 >= 60


def claim(of: dict[str, Any]) -> Claim:
    team = of["team"]
    if team == "draw":
        team = f"draw {sorted(of.get('teams') or [])}"
    # Labels give a cheer for a country either scope, with nothing in the text to tell them apart.
    scope = "match" if of["kind"] == "support" else of.get("scope", "match")
    return Claim(of["kind"], team, bool(of.get("negated")), scope)


def labelled(source: str) -> Iterator[dict[str, Any]]:
    with (POSTS / f"{source}_labelled.jsonl").open(encoding="utf-8") as file:
        yield from map(json.loads, file)


def judge(source: str, *, held_out: bool, learned: bool) -> Iterator[Judged]:
    extractor = extractor_for(source, learned=learned)
    for post in labelled(source):
        if is_held_out(post["id"]) == held_out and not post.get("unsure"):
            found = claims(
                extractor, source, post["text"], datetime.fromisoformat(post["created_at"])
            )
            yield Judged(post["text"], set(map(claim, post["labels"])), found)


def share(right: int, of: int) -> str:
    if not of:
        return "-"
    low, high = binomtest(right, of).proportion_ci(method="wilson")
    return f"{right}/{of} = {right / of:.1%} ({low:.1%} to {high:.1%})"


def scores(posts: list[Judged], kinds: set[str]) -> list[str]:
    """Precision and recall with Wilson intervals, and F with a bootstrap over posts."""
    rows = []
    for post in posts:
        said, found = ({c[1:] for c in side if c.kind in kinds} for side in post[1:])
        rows.append((len(said & found), len(found), len(said)))
    counts = np.array(rows)
    right, given, wanted = counts.sum(axis=0).tolist()
    samples = np.random.default_rng(0).choice(counts, (2_000, len(counts))).sum(axis=1)
    resampled = 200 * samples[:, 0] / np.maximum(samples[:, 1:].sum(axis=1), 1)
    low, high = np.percentile(resampled, [2.5, 97.5])
    f = f"{200 * right / max(given + wanted, 1):.1f} ({low:.1f} to {high:.1f})"
    return [share(right, given), share(right, wanted), f]


def report(*, held_out: bool, learned: bool) -> list[Judged]:
    by_source = {
        source: list(judge(source, held_out=held_out, learned=learned)) for source in SOURCES
    }
    posts = [post for judged in by_source.values() for post in judged]
    rows = [[name, *scores(posts, kinds)] for name, kinds in GROUPS.items()]
    rows += [[f"strong, {name}", *scores(part, {"strong"})] for name, part in by_source.items()]
    part = "Held-out" if held_out else "Development"
    print(f"\n{part} part: {len(posts)} model-labelled posts, 95% intervals\n")
    print(tabulate(rows, ["Kind", "Precision", "Recall", "F"], tablefmt="github"))
    return posts


def main() -> None:
    parser = argparse.ArgumentParser(description="Score the grammar against model-labelled posts.")
    parser.add_argument("--errors", action="store_true", help="list the development part's errors")
    parser.add_argument("--held-out", action="store_true", help="also score the held-out part")
    parser.add_argument("--rules-alone", action="store_true", help="leave out the learned stage")
    options = parser.parse_args()
    posts = report(held_out=False, learned=not options.rules_alone)
    if options.errors:
        for text, wanted, found in posts:
            if wanted != found:
                missed = [f"-{' '.join(map(str, c))}" for c in wanted - found]
                extra = [f"+{' '.join(map(str, c))}" for c in found - wanted]
                print(repr(text), *missed, *extra)
    if options.held_out:
        report(held_out=True, learned=not options.rules_alone)


if __name__ == "__main__":
    main()
