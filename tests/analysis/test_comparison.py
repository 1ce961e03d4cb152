import pytest
from django.core.management import CommandError

from tests.analysis.scripted import command, play
from tests.analysis.studies import small_study, tables

URL = "/seasons/cup/analysis/comparison/"


def test_any_two_are_compared_on_the_games_that_both_forecast(admin, time_machine):
    season = play(time_machine, skill=1)
    source = season.forecasters.create(kind="imported", method="Homer")
    for fixture in season.fixtures.order_by("kickoff")[2:6]:
        source.forecasts.create(fixture=fixture, p_home=0.8, p_away=0.2)
    page = admin.get(URL, {"one": "majority", "other": "Homer"})
    assert "Majority is 2 games ahead of Homer over 4 shared games; chance would often" in page.text
    accuracy, brier, _ = page.context["content"].tables[0].rows
    assert accuracy[1:4] + accuracy[5:] == ["100.0%", "50.0%", "+50.0 points", "0.500"]
    assert brier[1:] == ["0.0000", "0.3400", "−0.3400", "–", "–"]
    assert admin.get(f"{URL[:-1]}.svg?one=majority&other=Homer").status_code == 200


def test_the_default_pair_is_the_papers(admin, time_machine):
    play(time_machine, skill=1)
    assert "Surprisingly popular is level with Majority" in admin.get(URL).text


def test_a_season_with_no_survey_opens_on_two_that_it_has(admin, time_machine):
    season = play(time_machine, people=0)
    source = season.forecasters.create(kind="imported", method="Homer")
    source.forecasts.create(fixture=season.fixtures.first(), p_home=0.8, p_away=0.2)
    assert "Elo is level with Homer over 1 shared game" in admin.get(URL).text
    board = admin.get("/seasons/cup/leaderboard/").text
    assert "Main forecasters" in board
    assert "Extremely knowledgeable" not in board


def test_the_plans_pair_is_the_default_and_is_planned_only_over_the_season(admin, time_machine):
    play(time_machine, weeks=2, skill=1, plan=("confidence_weighted", "all", "elo"))
    page, planned = admin.get(URL).text, "pre-registered comparison"
    assert "Confidence-weighted is " in page
    assert "ahead of Elo" in page
    assert planned in page
    assert "This draws on “Everyone”" in admin.get(URL, {"crowd": "extremely"}).text
    assert planned not in admin.get(URL, {"last": "1"}).text
    assert planned not in admin.get(URL, {"other": "majority@all"}).text


def test_games_won_from_a_tie_add_up_to_the_lead(admin):
    small_study()
    found = tables(admin, "comparison", crowd="all", one="confidence_weighted")
    assert [row[1:] for row in found["Game by game"]] == [["2", "1"], ["0", "0"], ["2", "0"]]


def test_the_command_compares_any_two_on_any_crowd_and_weeks(db):
    small_study()
    chosen = ["confidence_weighted", "majority@extremely", "--crowd=all", "--weeks=1"]
    assert "One: Confidence-weighted (Everyone)" in command("compare", *chosen, form="table")
    assert (
        command("compare", *chosen, form="csv")
        .splitlines()[1]
        .startswith("accuracy,2,1.0,0.5,0.5,")
    )
    with pytest.raises(CommandError, match="no forecaster “nobody”"):
        command("compare", "nobody")
    with pytest.raises(CommandError, match="two different"):
        command("compare", "majority")


def test_an_unknown_or_repeated_forecaster_is_named(admin, time_machine):
    play(time_machine)
    assert "no forecaster “nobody”" in admin.get(URL, {"one": "nobody"}).text
    assert "two different" in admin.get(URL, {"one": "majority@extremely"}).text
