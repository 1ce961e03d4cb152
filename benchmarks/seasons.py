"""Simulated seasons of any size: their files, and installations that hold them."""

import shutil
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
from pyarrow import csv

from crowdsurvey.seasons import nfl
from tests.installation import Installation, scratch_database

SLUG = "simulated"
GAMES_A_WEEK = 16
EXPERTS = 5
LEVELS = pa.array(["not at all", "slightly", "moderately", "very", "extremely"])
BALLOTS_AT_ONCE = 5000


def simulate(folder, answers, weeks=17, panel=False):
    """Write fixtures.csv, experts.csv and answers.csv of a finished NFL season.

    As in the 2017 study, each participant answers every game of one week. In a `panel`, they
    come back every week.
    """
    rng = np.random.default_rng(0)
    strength = rng.normal(0, 0.6, 32)
    pairs = np.concatenate([rng.permutation(32) for _ in range(weeks)]).reshape(-1, 2)
    edge = 0.25 + strength[pairs[:, 0]] - strength[pairs[:, 1]]  # The home team's log odds.
    week = np.arange(len(pairs)) // GAMES_A_WEEK
    home, away = (pa.array(nfl.teams()).take(side) for side in pairs.T)
    games = pa.table({"week": week + 1, "home": home, "away": away})
    _write(folder / "fixtures.csv", [_beside(games, _results(rng, week, edge))])

    def picks(game, skill):
        """Each pick's columns, and how clear the game looked to whoever made it."""
        seen = edge[game] + rng.normal(0, 1 / skill)
        return _beside(games.take(game), {"pick": np.where(seen > 0, "home", "away")}), abs(seen)

    game, expert = np.divmod(np.arange(len(pairs) * EXPERTS), EXPERTS)
    table, _ = picks(game, 1 + expert / 2)
    _write(folder / "experts.csv", [_beside(table, {"expert": [f"Expert {n}" for n in expert]})])

    def ballots(people):
        person = people.repeat(GAMES_A_WEEK)
        level = rng.integers(5, size=len(people)).repeat(GAMES_A_WEEK)
        game = person % weeks * GAMES_A_WEEK + np.tile(np.arange(GAMES_A_WEEK), len(people))
        table, clarity = picks(game, 0.4 + level / 5)
        ratings = {
            "participant": person // weeks if panel else person,
            "confidence": (1 + clarity * 1.5).clip(1, 5).astype(int),
            "agreement": rng.normal(52 + 8 * clarity, 15).clip(0, 100).astype(int),
            "knowledge": LEVELS.take(level),
        }
        return _beside(table, ratings)

    people = np.arange(max(1, answers // GAMES_A_WEEK))
    parts = np.array_split(people, 1 + len(people) // BALLOTS_AT_ONCE)
    _write(folder / "answers.csv", map(ballots, parts))


def _results(rng, week, edge):
    chance = 1 / (1 + np.exp(-edge))
    home_won = rng.random(len(edge)) < chance
    loser, margin = rng.integers(0, 28, len(edge)), rng.integers(1, 22, len(edge))
    priced = (chance + rng.normal(0, 0.04, len(edge))).clip(0.08, 0.92)
    return {
        "kickoff": [f"{date(2023, 9, 10) + timedelta(weeks=int(n))} 13:00" for n in week],
        "home_score": loser + margin * home_won,
        "away_score": loser + margin * ~home_won,
        "home_odds": (0.96 / priced).round(2),
        "away_odds": (0.96 / (1 - priced)).round(2),
    }


def _beside(table, columns):
    return pa.table(dict(zip(table.column_names, table.columns, strict=True)) | columns)


def _write(path, tables):
    with path.open("wb") as file:
        for table in tables:
            csv.write_csv(table, file, csv.WriteOptions(include_header=not file.tell()))


def files(setup, answers, weeks=17, panel=False):
    """The folder of a season's files, which are written once a run."""
    folder = setup.scratch / f"season-{answers}-{weeks}-{panel}"
    if not folder.exists():
        folder.mkdir()
        simulate(folder, answers, weeks, panel)
    return folder


@contextmanager
def scheduled(setup, answers, server=None, weeks=17, panel=False):
    """A new installation with the season's games and experts, but no answers yet."""
    folder = files(setup, answers, weeks, panel)
    with _installation(setup, server) as site:
        site.run("import_fixtures", SLUG, folder / "fixtures.csv")
        site.run("import_experts", SLUG, folder / "experts.csv")
        yield site


@contextmanager
def imported(setup, answers, server=None, weeks=17, panel=False):
    """A new installation with the whole season and its forecasts, not yet sealed.

    On SQLite it is a copy of one that is made once a run.
    """
    folder = files(setup, answers, weeks, panel)
    original = folder / "home"
    if not server and original.exists():
        with _installation(setup, server) as site:
            shutil.copytree(original, site.home)
            yield site
        return
    with scheduled(setup, answers, server, weeks, panel) as site:
        site.run("import_answers", SLUG, folder / "answers.csv")
        if not server:
            shutil.copytree(site.home, original)
        yield site


@contextmanager
def _installation(setup, server):
    with (
        TemporaryDirectory(dir=setup.scratch) as folder,
        scratch_database(server) as variables,
        Installation(Path(folder, "home"), **variables) as site,
    ):
        yield site
