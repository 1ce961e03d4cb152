from datetime import UTC, datetime, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aggregation import FOOTBALL_ELO, NFL_ELO, elo, home_points, implied_probabilities, score


def test_elo_reproduces_fivethirtyeights_2017_season(shared):
    published = pd.read_csv(shared / "data/nfl2017/elo_538.csv")
    ratings = pd.read_csv(shared / "data/nfl2017/elo_start.csv", index_col="team")["rating"]
    games = pd.read_csv(shared / "data/formats/nflverse_games.csv").query("season == 2017")
    # One file has codes and the other names: a team is known by the weeks in which it is at home.
    games = games[games["game_type"] == "REG"]
    weeks = (
        published[published["week"] <= 17].groupby("home")["week"].agg(lambda w: tuple(sorted(w)))
    )
    by_weeks = {value: name for name, value in weeks.items()}
    names = games.groupby("home_team")["week"].agg(lambda w: by_weeks[tuple(sorted(w))])
    games = games.assign(home=games["home_team"].map(names), away=games["away_team"].map(names))
    games = games.merge(published, on=["week", "home", "away"]).sample(frac=1, random_state=1)
    season = elo(
        games["home"],
        games["away"],
        games["home_score"],
        games["away_score"],
        start=pd.to_datetime(games["gameday"] + " " + games["gametime"]),
        duration=timedelta(hours=4),
        neutral=games["location"] == "Neutral",
        ratings=ratings,
    )
    assert len(games) == 256
    np.testing.assert_allclose(season.probability[:, 0], games["p_home"], atol=1e-4, rtol=0)


@pytest.mark.parametrize("years", ["2004-2005", "2017-2018", "2025-2026"])
def test_football_elo_falls_between_the_odds_and_knowing_only_the_frequencies(shared, years):
    games = pd.read_csv(
        shared / f"data/formats/football-data_E0_{years}.csv",
        encoding="latin-1",
        usecols=range(1, 27),
    )
    outcome = games["FTR"].map("HDA".index)
    season = elo(
        *(games[name] for name in ("HomeTeam", "AwayTeam", "FTHG", "FTAG")),
        rules=FOOTBALL_ELO,
        draws=True,
    )
    market = implied_probabilities(games[["B365H", "B365D", "B365A"]])
    frequencies = [np.bincount(outcome) / len(games)] * len(games)
    briers = [score(each, outcome).brier for each in (market, season.probability, frequencies)]
    assert briers == sorted(briers)


game = st.tuples(st.permutations("abcd"), st.integers(0, 4), st.integers(0, 4), st.integers(0, 6))


@settings(derandomize=True, database=None, deadline=None, max_examples=80)
@given(st.lists(game, min_size=1, max_size=10), st.integers(0, 3))
def test_no_forecast_depends_on_a_game_that_had_not_finished(games, duration):
    teams, scored, conceded, start = map(np.array, zip(*games, strict=True))
    known = (start + duration <= start[0]) & (start < start[0])

    def first_forecast(*scores):
        return elo(teams[:, 0], teams[:, 1], *scores, start=start, duration=duration).probability[0]

    hidden = np.where(known, [scored, conceded], np.nan)
    assert first_forecast(scored, conceded).tolist() == first_forecast(*hidden).tolist()


@pytest.mark.parametrize("column", [list, pd.Series, pl.Series])
@pytest.mark.parametrize(("hours", "feeds"), [(3, True), (3.01, False)])
def test_a_result_counts_from_the_moment_the_game_finishes(column, hours, feeds):
    start = column([datetime(2017, 9, 7, hour, tzinfo=UTC) for hour in (15, 12)])
    season = elo(
        ["a", "a"], ["c", "b"], [None, 9], [None, 0], start=start, duration=timedelta(hours=hours)
    )
    assert (season.probability[0, 0] > season.probability[1, 0]) == feeds
    assert season.ratings["a"] > season.ratings["c"] == 1505 > season.ratings["b"]


@pytest.mark.parametrize("rules", [NFL_ELO, FOOTBALL_ELO])
@pytest.mark.parametrize("rating", [-1e6, 1000, 1500, 2500])
def test_allowing_draws_keeps_the_expected_score(rules, rating):
    two, three = (
        elo(
            ["a"], ["b"], [None], [None], ratings={"a": rating}, rules=rules, draws=draws
        ).probability
        for draws in (False, True)
    )
    assert home_points(three) == pytest.approx(two[:, 0])


def test_equal_teams_at_a_neutral_site_tie():
    assert elo(["a"], ["b"], [1], [0], neutral=[True]).probability.tolist() == [[0.5, 0.5]]
