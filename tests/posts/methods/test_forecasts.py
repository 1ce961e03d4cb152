from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from crowdsurvey.forecasts.methods import POST_METHODS
from crowdsurvey.forecasts.models import Forecast
from crowdsurvey.forecasts.refresh import refresh
from crowdsurvey.posts.methods.votes import why_missing
from crowdsurvey.posts.models import Prediction
from crowdsurvey.seasons.schedule import changing
from tests.builders import AWAY, DRAW, HOME, make_season
from tests.posts.methods.posting import finish, say

pytestmark = pytest.mark.django_db


def forecasts(game):
    season = game.week.season
    with changing(season):
        pass
    refresh(season)
    rows = game.forecasts.values_list("forecaster__method", "p_home", "p_draw", "p_away", "size")
    return {method: pytest.approx(row) for method, *row in rows}


def test_each_method_counts_its_own_kinds():
    game = make_season(outcome_count=3).fixtures.first()
    for kind, pick in [("strong", HOME), ("weak", DRAW), ("support", AWAY), ("retweet", AWAY)]:
        say(game, pick, kind=kind)
    for key, (side, hours) in enumerate([(HOME, 1), (HOME, 2), (HOME, 3), (AWAY, 1), (AWAY, 0)]):
        game.mentions.create(side=side, post_key=key, at=game.kickoff - timedelta(hours=hours))
    found = forecasts(game)
    assert found["posts_strong"] == [1, 0, 0, 1]
    assert found["posts_predictions"] == [0.5, 0.5, 0, 2]
    assert found["posts_support"] == [0, 0, 1, 1]
    assert found["posts_all"] == [0.25, 0.25, 0.5, 4]
    assert found["posts_mentions"] == [0.75, 0, 0.25, 4]


@pytest.mark.parametrize("author", [None, 1])
@pytest.mark.parametrize("counts", [(), (5,), (None, 5), (5, 5)])
def test_a_method_has_either_forecasts_or_a_reason(author, counts):
    season = make_season()
    say(season.fixtures.first(), HOME, author=author, counts=counts)
    assert POST_METHODS.keys() - forecasts(season.fixtures.first()) == why_missing(season).keys()


def test_a_record_holds_only_games_that_had_finished_when_the_post_was_written():
    first, second = make_season(games=1, weeks=2).fixtures
    say(first, HOME, author=1)
    say(first, AWAY, author=2)
    finish(first, HOME)
    say(second, HOME, author=1)
    say(second, AWAY, author=2, before=timedelta(weeks=1, hours=-1))
    assert forecasts(second)["posts_by_accuracy"] == [0.75 / 1.25, 0, 0.5 / 1.25, 2]
    finish(second, AWAY)
    assert forecasts(second)["posts_by_accuracy"] == [0.75 / 1.25, 0, 0.5 / 1.25, 2]
    finish(first, AWAY)
    assert forecasts(second)["posts_by_accuracy"] == [1 / 3, 0, 2 / 3, 2]


def test_posts_move_the_blend_and_leave_it_when_rejected():
    game = make_season().fixtures.first()
    game.kickoff -= timedelta(days=2)
    for _ in range(30):
        say(game, AWAY)
    finish(game, AWAY)
    forecasts(game)
    blend, elo = (game.forecasts.get(forecaster__method=method) for method in ("blend", "elo"))
    assert blend.p_away > elo.p_away
    Prediction.objects.update(review="rejected")
    assert forecasts(game).keys() == {"elo", "coin_flip"}


def test_the_other_methods_are_stored_before_posts_are_read(monkeypatch):
    season = make_season()
    monkeypatch.setitem(POST_METHODS, "posts_strong", lambda board: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        refresh(season)
    assert Forecast.objects.filter(forecaster__method="elo").count() == 3


def test_a_season_without_posts_spends_two_queries_on_them():
    season = make_season()
    with CaptureQueriesContext(connection) as queries:
        refresh(season)
    assert sum('"posts_' in query["sql"] for query in queries) == 2


def test_the_pages_lead_to_a_comparison_on_the_games_that_posts_cover(admin):
    season = make_season()
    for game in season.fixtures:
        finish(game, HOME)
    say(game, HOME)
    forecasts(game)
    url = season.get_absolute_url() + "leaderboard/"
    assert 'href="?common=posts_predictions"' in admin.get(url).text
    shared = admin.get(url, {"common": "posts_predictions"})
    assert {(s.scores.games, s.rank) for s, _ in shared.context["rows"]} == {(1, 1)}
    assert admin.get(url, {"common": "nobody\0"}).status_code == 404

    page = admin.get(season.get_absolute_url() + "analysis/evaluation/")
    assert "This covers 1 scored game forecast by “Posts: predictions”." in page.text
    assert "No strong prediction comes with its author." in page.text
