"""Methods that learn, through the product, on a simulated panel."""

from datetime import timedelta

import numpy as np
import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext

import aggregation
from crowdsurvey.forecasts.methods import FITTED_METHODS
from crowdsurvey.forecasts.models import Forecast
from crowdsurvey.forecasts.refresh import refresh, stale_seasons
from crowdsurvey.people.exclusions import set_exclusion
from crowdsurvey.people.privacy import erase
from crowdsurvey.seasons.schedule import changing
from crowdsurvey.survey.models import Answer, Ballot, share_fields
from tests.builders import make_season

WEEKS, GAMES, PEOPLE = 3, 6, 12


def played_season(time_machine, league="other", slug="cup", shuffle=0, returning=True):
    """The same season every time, but for the order in which `shuffle` stores its people."""
    season = make_season(slug, games=GAMES, weeks=WEEKS, league=league, closing="game")
    random, width = np.random.default_rng(1), season.outcome_count
    picks = random.choice(season.outcomes, (WEEKS, PEOPLE, GAMES))
    shares = 100 * random.dirichlet([3] * width, picks.shape)
    time_machine.move_to(season.fixtures.last().kickoff + timedelta(days=1))
    with changing(season):
        season.crowds.create(slug="calm", name="Calm", without_speeders=True)
        for number, week in enumerate(season.weeks.all()):
            games = list(week.fixtures.all())
            for game in games:
                game.home_score, game.away_score = random.integers(0, 5, 2).tolist()
                game.home_odds, game.draw_odds, game.away_odds = random.uniform(2, 4, 3).tolist()
                game.status = "final"
                game.save()
            for who in np.random.default_rng(shuffle).permutation(PEOPLE).tolist():
                name = str(who) if returning else f"{who}-{number}"
                person, _ = season.participants.get_or_create(imported_id=name)
                ballot = week.ballots.create(participant=person, knowledge=4 + who % 2)
                Answer.objects.bulk_create(
                    Answer(
                        ballot=ballot,
                        fixture=game,
                        pick=picks[number, who, at],
                        confidence=3,
                        seconds=1 if who == 0 else 9,
                        **dict(zip(share_fields(season), shares[number, who, at], strict=False)),
                    )
                    for at, game in enumerate(games)
                )
    return season


def forecasts(season):
    """By method, crowd and the game's place in the season."""
    refresh(season)
    place = {game.pk: at for at, game in enumerate(season.fixtures.all())}
    rows = Forecast.objects.filter(forecaster__season=season).values_list(
        "forecaster__method", "forecaster__crowd__slug", "fixture", "p_home", "p_draw", "size"
    )
    return {(method, crowd, place[game]): values for method, crowd, game, *values in rows}


def reverse_result(game):
    game.home_score, game.away_score = (0, 9) if game.home_score > game.away_score else (9, 0)
    game.save()


@pytest.mark.parametrize("league", ["other", "football"])
def test_no_later_result_or_answer_changes_an_earlier_forecast(db, time_machine, league):
    season = played_season(time_machine, league)
    before, games, now = forecasts(season), list(season.fixtures.all()), GAMES + 4
    assert {method for method, _, game in before if game == now} >= FITTED_METHODS.keys()
    with changing(season):
        for game in games:
            if game.kickoff + season.rules.game_length > games[now].kickoff:
                reverse_result(game)
        Answer.objects.filter(fixture__in=games[now + 1 :]).update(pick=0, seconds=0.1)
        season.weeks.update(needs_aggregating=True)
    after = forecasts(season)
    changed = {key for key in before | after if before.get(key) != after.get(key)}
    assert min(game for *_, game in changed) == now + 1
    assert {method for method, *_ in changed} >= FITTED_METHODS.keys()


@pytest.mark.parametrize("league", ["other", "football"])
def test_edits_one_at_a_time_give_what_a_clean_computation_does(db, time_machine, league):
    def correct(season):
        with changing(season):
            reverse_result(season.fixtures.all()[1])

    def exclude(season):
        ballots = Ballot.objects.filter(participant__imported_id="3", week__name="1")
        set_exclusion(season, ballots, "Careless", "test")

    def withdraw(season):
        erase(season, season.participants.get(imported_id="7"), "test")

    def void(season):
        with changing(season):
            games = season.fixtures.filter(pk=season.fixtures.all()[2].pk)
            games.update(status="void", home_score=None, away_score=None)

    edits, season = [correct, exclude, withdraw, void], played_season(time_machine, league)
    latest = forecasts(season)
    for edit in edits:
        edit(season)
        before, latest = latest, forecasts(season)
        assert latest != before

    clean = played_season(time_machine, league, slug="clean", shuffle=1)
    for edit in reversed(edits):
        edit(clean)
    cache.clear()
    expected = forecasts(clean)
    assert latest.keys() == expected.keys()
    for key, values in expected.items():
        assert latest[key] == pytest.approx(values, abs=1e-12), key


def test_a_correction_reads_no_answer_and_does_not_refit_dawid_skene(db, time_machine, monkeypatch):
    def dawid_skene(*columns, **options):
        pytest.fail("It uses no results.")

    season = played_season(time_machine)
    before, game = forecasts(season), season.fixtures.first()
    with changing(season):
        reverse_result(game)
    monkeypatch.setattr(aggregation, "dawid_skene", dawid_skene)
    with CaptureQueriesContext(connection) as queries:
        after = forecasts(season)
    assert not [query for query in queries if "survey_answer" in query["sql"]]
    key = ("contribution_weighted", "all", WEEKS * GAMES - 1)
    assert after[key] != before[key]


def test_the_papers_methods_are_stored_before_the_fitted_ones_run(db, time_machine, monkeypatch):
    season = played_season(time_machine)
    with monkeypatch.context() as broken:
        broken.setitem(FITTED_METHODS, "dawid_skene", lambda board, crowd: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            refresh(season)
    assert season.forecasters.filter(method="surprisingly_popular").count() == 3
    assert stale_seasons().exists()
    assert ("dawid_skene", "all", GAMES) in forecasts(season)


def test_where_nobody_returns_the_panel_methods_say_nothing(db, time_machine):
    found = {key[:2] for key in forecasts(played_season(time_machine, returning=False))}
    assert {key for key in found if key[0] in FITTED_METHODS} == {
        ("calibrated_crowd", "extremely"),
        ("calibrated_crowd", "all"),
        ("calibrated_crowd", "calm"),
        ("blend", "all"),
        ("blend_with_market", "all"),
    }


def test_the_market_blend_starts_with_the_first_odds_and_outlasts_a_gap(db, time_machine):
    season = played_season(time_machine)
    games = list(season.fixtures.values_list("pk", flat=True))
    with changing(season):
        season.fixtures.filter(pk__in=[games[0], games[5]]).update(home_odds=None)
    sizes = {
        game: values[-1]
        for (method, _, game), values in forecasts(season).items()
        if method == "blend_with_market"
    }
    assert [sizes.get(game) for game in (0, 1, 5)] == [None, 3, 2]


@pytest.mark.parametrize("league", ["other", "football"])
@pytest.mark.parametrize("weeks", [0, 1])
def test_a_season_with_no_answers_has_no_fitted_forecasts(db, league, weeks):
    found = forecasts(make_season(weeks=weeks, league=league))
    assert {method for method, *_ in found} == ({"elo", "coin_flip"} if weeks else set())
