import io
import json
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command

from crowdsurvey.forecasts.models import Breakdown, Forecast
from crowdsurvey.forecasts.refresh import refresh
from crowdsurvey.seasons.schedule import changing
from tests.builders import AWAY, DRAW, HOME, Person, enter_result, make_season


def board(*options):
    out = io.StringIO()
    call_command("leaderboard", "cup", "--format=json", *options, stdout=out, stderr=io.StringIO())
    return {(row["method"], row["crowd"]): row for row in json.loads(out.getvalue())}


@pytest.fixture
def surveyed(db):
    """Two experts back the home side and expect 90% to; one backs away, and expects 20% to."""
    season = make_season(games=2, weeks=2)
    for pick, agreement in ((HOME, 90), (HOME, 90), (AWAY, 20)):
        Person(season).begin(5).finish(pick, agreement=agreement)
    Person(season).begin(1).finish(AWAY, agreement=90)
    return season


@pytest.fixture
def played(surveyed, time_machine):
    time_machine.move_to(surveyed.fixtures.first().kickoff + timedelta(hours=12))
    refresh(surveyed)
    return surveyed.fixtures.first()


def test_each_method_is_scored_on_each_crowd(played, admin):
    enter_result(admin, played, home_score=3, away_score=10)
    rows = board()
    assert rows["surprisingly_popular", "extremely"]["correct"] == 1
    assert rows["surprisingly_popular", "extremely"]["brier"] == pytest.approx(0.3**2)
    assert rows["majority", "extremely"]["correct"] == 0
    assert (rows["majority", "all"]["correct"], rows["majority", "all"]["ties"]) == (0.5, 1)


def test_scores_follow_a_corrected_and_a_withdrawn_result(played, admin):
    enter_result(admin, played, home_score=3, away_score=10)
    enter_result(admin, played, home_score=13)
    assert board()["majority", "extremely"]["correct"] == 1
    enter_result(admin, played, home_score="", away_score="")
    assert board() == {}


def test_elo_follows_a_correction_and_only_in_later_games(played, admin, surveyed):
    def elo():
        refresh(surveyed)
        forecasts = Forecast.objects.filter(forecaster__method="elo", fixture__home=played.home)
        return [each.p_home for each in forecasts.order_by("fixture__kickoff")]

    enter_result(admin, played, home_score=30, away_score=0)
    first, after_a_win = elo()
    enter_result(admin, played, home_score=0, away_score=30)
    same, after_a_loss = elo()
    assert after_a_loss < first == same < after_a_win


def test_a_draw_between_two_outcomes_is_scored_only_by_its_tie_break(played, admin):
    enter_result(admin, played, home_score=7, away_score=7, winner=played.home_id)
    assert board() == {}
    assert board("--result=final")["majority", "extremely"]["correct"] == 1


def test_a_source_that_missed_many_games_is_set_apart(played, admin, surveyed):
    for fixture in played.week.fixtures.all():
        enter_result(admin, fixture, home_score=1, away_score=0)
    with changing(surveyed):
        surveyed.fixtures.filter(pk=played.pk).update(home_odds=1.5, away_odds=3)
    *_, market = board().values()
    assert (market["method"], market["accuracy"], market["rank"]) == ("market", 1, None)
    assert {row["games"] for row in board("--common=market,elo").values()} == {1}
    assert "Not ranked" in admin.get("/seasons/cup/leaderboard/").text


@pytest.mark.parametrize("option", ["--week=9", "--common=tea_leaves"])
def test_an_unknown_week_or_method_is_named(played, option):
    with pytest.raises(CommandError, match=option.partition("=")[2]):
        board(option)


def test_nothing_is_computed_or_shown_from_an_open_games_answers(surveyed, admin):
    with changing(surveyed):
        surveyed.weeks.update(needs_aggregating=True)
    refresh(surveyed)
    url = f"/seasons/cup/games/{surveyed.fixtures.first().pk}/"
    assert not Breakdown.objects.exists()
    assert not Forecast.objects.exclude(forecaster__crowd=None).exists()
    assert "4 answers so far" in admin.get(url).text
    assert admin.get(f"{url}all/agreement.svg").status_code == 404


def test_a_games_page_shows_the_observed_and_expected_shares(played, admin):
    url = f"/seasons/cup/games/{played.pk}/"
    table = dict(admin.get(url).context["table"])
    assert table["Observed share"] == ["66.7%", "33.3%"]
    assert table["Expected share"] == ["86.7%", "13.3%"]
    assert table["Expected 90–100% to agree"] == [2, 0]
    assert table["Confidence tally"] == [6, 3]
    assert "Expected 86.7%" in admin.get(f"{url}extremely/agreement.svg").text
    assert "tally 6" in admin.get(f"{url}extremely/confidence.svg?dark&narrow").text


def test_three_outcomes_run_from_the_form_to_the_leaderboard(admin, time_machine):
    season = make_season(games=1, league="football")
    for pick, people, shares in (
        (HOME, 6, (70, 20, 10)),
        (DRAW, 1, (50, 40, 10)),
        (AWAY, 3, (60, 20, 20)),
    ):
        for _ in range(people):
            names = ["expect_home", "expect_draw", "expect_away"]
            Person(season).begin().finish(pick, **dict(zip(names, shares, strict=True)))
    fixture = season.fixtures.get()
    time_machine.move_to(fixture.kickoff + timedelta(hours=3))
    enter_result(admin, fixture, home_score=0, away_score=1)
    rows = board()
    assert rows["surprisingly_popular", "all"]["correct"] == 1
    assert rows["majority", "all"]["brier"] == pytest.approx((0.6**2 + 0.1**2 + 0.7**2) / 2)
    assert fixture.forecasts.get(forecaster__method="elo").p_draw > 0.2
    assert (
        "Draw: picked by 1" in admin.get(f"/seasons/cup/games/{fixture.pk}/all/agreement.svg").text
    )
