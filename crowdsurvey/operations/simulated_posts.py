"""Simulated authors of differing skill, whose posts go through the real import."""

import io
import json
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta

import numpy as np
from django.utils import timezone

from crowdsurvey.exchange.imports import run_import
from crowdsurvey.exchange.jobs import Job
from crowdsurvey.exchange.turns import import_turn
from crowdsurvey.seasons.models import Fixture, Season, Team

AUTHORS = 60
POSTS_A_GAME = 14
PHRASES = [
    "I predict the {winner} will beat the {loser}",
    "My pick: {winner} win 27-20",
    "The {winner} are going to win this one",
    "The {loser} will lose to the {winner}",
    "The {loser} won't win on Sunday",
    "Maybe the {winner} win a close one",
    "Let's go {winner}!",
    "My dad predicts the {winner} will win",
    "RT @simulated: I predict the {winner} will win",
    "Can the {winner} beat the {loser}?",
    "If the {winner} win, dinner is on me",
    "Tickets for the {winner} game are expensive",
]


def simulate_posts(
    season: Season, edges: Mapping[Fixture, float], random: np.random.Generator
) -> None:
    """`edges` gives each game's true edge for the home side."""
    skill = random.random(AUTHORS)
    followers = np.round(random.lognormal(5 + skill, 1.2))
    lines = [
        json.dumps(
            {
                "id": f"simulated-{number}",
                "author": f"simulated_{author + 1:02}",
                "created_at": at.isoformat(),
                "text": text,
                "followers": int(followers[author]),
                "friends": 50 + 7 * author,
            }
        )
        for number, (author, at, text) in enumerate(_posts(edges, skill, random))
    ]
    file = io.BytesIO("\n".join(lines).encode())
    with import_turn(season.slug, wait=True):
        run_import("posts", Job(season, file, "simulated-posts.jsonl", "simulation"))


def _posts(
    edges: Mapping[Fixture, float], skill: np.ndarray, random: np.random.Generator
) -> Iterator[tuple[int, datetime, str]]:
    for game, edge in edges.items():
        for author in random.choice(AUTHORS, POSTS_A_GAME, replace=False).tolist():
            belief = random.normal(edge * skill[author], 1.2 - skill[author])
            winner, loser = (game.home, game.away) if belief > 0 else (game.away, game.home)
            at = min(game.kickoff, timezone.now()) - timedelta(hours=random.uniform(1, 40))
            phrase = PHRASES[int(random.integers(len(PHRASES)))]
            if belief > 2:
                yield author, at, f"I predict the {_short(winner)} will win the Super Bowl"
            yield author, at, phrase.format(winner=_short(winner), loser=_short(loser))


def _short(team: Team) -> str:
    return team.name.split()[-1]
