from datetime import timedelta

import pytest

from crowdsurvey.posts.methods.votes import author_records, counted, why_missing
from crowdsurvey.posts.models import Post
from crowdsurvey.seasons.models import Fixture
from tests.builders import AWAY, DRAW, HOME, make_season
from tests.posts.methods.posting import finish, say

pytestmark = pytest.mark.django_db


def ids(season):
    return set(counted(season).id.tolist())


def test_an_author_counts_once_a_game_and_kind_by_their_last_word():
    season = make_season()
    one, two, _ = season.fixtures
    last = say(one, AWAY, author=5, key=1, before=timedelta(microseconds=1))
    say(one, HOME, author=5, key=2, before=timedelta(microseconds=2))
    say(one, HOME, author=5, before=timedelta(0))
    others = [say(one, HOME, author=5, kind="weak"), say(two, HOME, author=5)]
    assert ids(season) == {last.pk, *(each.pk for each in others)}


def test_a_post_without_an_author_is_its_own_even_if_its_key_is_an_authors():
    season = make_season()
    game = season.fixtures.first()
    said = [say(game, HOME, key=2**63 - 1), say(game, HOME), say(game, HOME, author=2**63 - 1)]
    assert ids(season) == {each.pk for each in said}


def test_rejecting_a_last_word_brings_back_the_one_before():
    season = make_season()
    game = season.fixtures.first()
    earlier = say(game, HOME, author=1, before=timedelta(hours=2))
    say(game, AWAY, author=1, review="rejected")
    assert ids(season) == {earlier.pk}


def test_moving_a_kick_off_forward_drops_the_posts_that_are_now_late():
    season = make_season()
    game = season.fixtures.first()
    early, _ = say(game, HOME, before=timedelta(hours=3)), say(game, AWAY)
    Fixture.objects.filter(pk=game.pk).update(kickoff=game.kickoff - timedelta(hours=2))
    assert ids(season) == {early.pk}


def test_a_post_that_backs_both_sides_counts_for_neither():
    season = make_season()
    game = season.fixtures.first()
    torn, clear = say(game, HOME), say(game, HOME)
    torn.post.predictions.create(kind="strong", fixture=game, pick=AWAY)
    clear.post.predictions.create(kind="strong", fixture=game, pick=AWAY, negated=True)
    assert ids(season) == {clear.pk}


def test_an_authors_record_holds_their_own_predictions_of_scored_games():
    season = make_season(games=4, outcome_count=3)
    won, drawn, lost, unplayed = season.fixtures
    assert author_records(season) == {}
    for game, result in [(won, HOME), (drawn, DRAW), (lost, AWAY)]:
        finish(game, result)
    say(won, HOME, author=-7)
    say(drawn, HOME, author=-7, negated=True)
    say(lost, HOME, author=-7, kind="weak")
    say(lost, AWAY, author=-7, kind="retweet")
    say(unplayed, HOME, author=8)
    say(won, HOME)
    assert author_records(season) == {-7: (3, 2)}
    assert author_records(season)[-7].accuracy == 2 / 3


def test_each_method_with_nothing_to_work_on_has_its_reason():
    season = make_season()
    assert len(why_missing(season)) == 13
    say(season.fixtures.first(), HOME)
    reasons = why_missing(season)
    assert "posts_strong" not in reasons
    assert "author" in reasons["posts_by_trust"]
    assert "followers" in reasons["posts_by_followers"]
    Post.objects.update(author_key=1, followers=0, friends=0)
    assert why_missing(season).keys() == {"posts_support", "posts_mentions"}
