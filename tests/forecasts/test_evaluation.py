import io
import json

import numpy as np
import pytest
from django.core.management import call_command
from django.urls import reverse

from crowdsurvey.seasons.schedule import changing
from tests.builders import make_season

pytestmark = pytest.mark.django_db


def report(command, slug, *arguments):
    out = io.StringIO()
    call_command(command, slug, *arguments, "--format", "json", stdout=out)
    return {row["method"]: row for row in json.loads(out.getvalue())}


def tables(admin, slug, **query):
    page = admin.get(reverse("figure", args=[slug, "evaluation"]), query)
    return {t.title: {row[0]: row[1:] for row in t.rows} for t in page.context["content"].tables}


@pytest.fixture
def cup(shared):
    call_command("import_fixtures", "wc", str(shared / "data/posts/wc2010_fixtures.csv"))


@pytest.mark.parametrize(
    ("result", "expected"),
    [("regulation", [0.4239, 0.5078, 0.4004, 0.3944]), ("final", [0.4419, 0.5078, 0.4151, 0.4117])],
)
def test_the_2010_world_cups_baselines_have_the_reference_errors(cup, admin, result, expected):
    methods = ["coin_flip", "ranking", "ranking_odds", "market"]
    for command in ("leaderboard", "evaluation"):
        rows = report(command, "wc", "--result", result)
        assert [round(rows[method]["rmse"], 4) for method in methods] == expected
        assert [rows[method]["games"] for method in methods] == [64, 64, 64, 50]
    shown = tables(admin, "wc", result=result)["Baselines"]
    names = ["Coin flip", "Ranking", "Ranking odds", "Market"]
    assert [float(shown[name][1]) for name in names] == expected


def test_the_market_breaks_even_at_fair_odds_and_the_correlations_are_of_the_same_games(cup, admin):
    rows = report("evaluation", "wc", "--common", "market")
    assert rows["market"]["return_split"] == pytest.approx(500)
    assert rows["market"]["rmse_market"] == 0
    pairs = [(1 - row["rmse"], row["return_on_pick"]) for row in rows.values()]
    r = np.corrcoef(pairs, rowvar=False)
    shown = tables(admin, "wc")["How the measures agree"]["Bets on the pick"][0]
    assert float(shown.replace("−", "-")) == pytest.approx(r[0, 1], abs=0.005)
    assert admin.get(reverse("figure_chart", args=["wc", "evaluation"])).status_code == 200


def played(outcome_count):
    """A home win, a draw that the away side won on penalties, and an away win without odds."""
    season = make_season(outcome_count=outcome_count)
    with changing(season):
        for game, score in zip(season.fixtures, [(1, 0), (1, 1), (0, 1)], strict=True):
            game.status, (game.home_score, game.away_score) = "final", score
            game.home_rank, game.away_rank = 1, 3
            game.winner = game.away if score == (1, 1) else None
            if score != (0, 1):
                game.home_odds, game.draw_odds, game.away_odds = 1.8, 3.6, 3.6
            game.save()
    return season


@pytest.mark.parametrize(
    ("outcomes", "arguments", "staked", "on_pick", "split", "tied"),
    [
        (3, [], 20, 20, 15, 10),
        (3, ["--result", "final"], 20, 20, 15, 10),
        (3, ["--odds", "offered"], 20, 18, 13.5, 9),
        (2, [], 10, 15, 11.25, 7.5),
        (2, ["--result", "final"], 20, 15, 18.75, 22.5),
    ],
)
def test_bets_pay_what_they_do_on_paper(outcomes, arguments, staked, on_pick, split, tied):
    rows = report("evaluation", played(outcomes).slug, *arguments)
    found = [rows["ranking_odds"][name] for name in ("staked", "return_on_pick", "return_split")]
    assert found == pytest.approx([staked, on_pick, split])
    assert rows["coin_flip"]["return_on_pick"] == pytest.approx(tied)
    market = 0.625 if outcomes == 3 else 2 / 3
    assert rows["ranking_odds"]["rmse_market"] == pytest.approx(0.75 - market)


def test_a_season_without_odds_has_errors_and_no_bets(admin):
    season = played(3)
    with changing(season):
        season.fixtures.update(draw_odds=None, home_rank=0)
    rows = report("evaluation", season.slug)
    assert rows.keys() == {"elo", "coin_flip"}
    assert rows["coin_flip"]["rmse"] == pytest.approx((0.5 / 3) ** 0.5)
    assert (rows["elo"]["games_with_odds"], rows["elo"]["return_split"]) == (0, None)
    assert "Betting" not in tables(admin, season.slug)
