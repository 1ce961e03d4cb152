import io
import json
from collections import Counter
from datetime import date, datetime, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from crowdsurvey.exchange.formats import Game
from crowdsurvey.exchange.formats.rounds import derive_weeks
from crowdsurvey.forecasts.models import Forecast
from crowdsurvey.seasons.models import Fixture, Season, Team, Week
from tests.builders import make_season
from tests.exchange.samples import games

OPENFOOTBALL, RESULTS = "openfootball_2025-26_en.1.json", "football-data_E0_2025-2026.csv"
UPCOMING, DOWNLOAD = "football-data_upcoming.csv", "epl-2023-GMTStandardTime.csv"


@pytest.fixture
def sample(db, shared, capsys):
    def run(name, *options):
        call_command("import_fixtures", "s", str(shared / "data/formats" / name), *options)
        return capsys.readouterr().out

    return run


def utc(fixture):
    return f"{fixture.kickoff:%Y-%m-%d %H:%M}"


@pytest.mark.parametrize(
    ("name", "games", "teams", "first"),
    [
        ("football-data_E0_1993-1994.csv", 462, 22, "1993-08-13 23:00"),
        ("football-data_E0_2004-2005.csv", 380, 20, "2004-08-13 23:00"),
        ("football-data_E0_2017-2018.csv", 380, 20, "2017-08-10 23:00"),
        (RESULTS, 380, 20, "2025-08-15 19:00"),
        (UPCOMING, 47, 94, None),
        (OPENFOOTBALL, 380, 20, "2025-08-15 19:00"),
        (DOWNLOAD, 380, 20, "2023-08-11 19:00"),
    ],
)
def test_every_sample_imports_whole_and_again_without_change(sample, name, games, teams, first):
    sample(name)
    assert (Fixture.objects.count(), Team.objects.count()) == (games, teams)
    assert Season.objects.get().outcome_count == 3
    assert first in (None, utc(Fixture.objects.first()))
    for week in Week.objects.all():
        assert week.fixtures.last().kickoff - week.closes_at < timedelta(days=21)
    assert f"0 added, 0 changed, {games} unchanged" in sample(name)


def test_results_and_odds_from_one_source_join_the_fixtures_of_another(sample):
    sample(OPENFOOTBALL)
    assert Counter(Fixture.objects.values_list("status", flat=True)) == {
        "final": 291,
        "scheduled": 88,
        "postponed": 1,
    }
    sample(RESULTS)
    assert Team.objects.count() == 20
    assert Counter(Fixture.objects.values_list("status", flat=True))["final"] == 380
    assert not Fixture.objects.filter(status="scheduled").exists()
    opener = Fixture.objects.first()
    assert (opener.result, opener.home_odds, opener.draw_odds) == ("4–2", 1.31, 5.96)
    assert Forecast.objects.filter(forecaster__method="market").count() == 380
    assert "0 added" in sample(UPCOMING)
    assert Team.objects.count() == 20


def test_a_game_brought_forward_does_not_close_its_round_a_month_early(sample):
    sample(OPENFOOTBALL)
    assert Week.objects.get(name="31").closes_at.date() > date(2026, 3, 10)


def test_derived_weeks_are_the_leagues_rounds_while_nothing_is_rearranged(sample):
    sample(RESULTS)
    assert [week.fixtures.count() for week in Week.objects.all()[:25]] == [10] * 25


def test_one_division_can_be_chosen_and_the_page_asks_for_it(sample, admin, shared):
    sample(UPCOMING, "--division=e0")
    assert Fixture.objects.count() == 10
    make_season(weeks=0, league="football")
    file = SimpleUploadedFile("fixtures.csv", (shared / "data/formats" / UPCOMING).read_bytes())
    page = admin.post("/seasons/cup/imports/", {"kind": "fixtures", "file": file}, follow=True)
    assert "Which is wanted?" in page.text


def test_a_fixturedownload_file_that_has_lost_its_zone_is_asked_about(load):
    content = "Round Number,Date,Home Team,Away Team,Result\n1,02/08/2031 20:00,Reds,Blues,\n"
    content += "Final,03/09/2031 20:00,To be announced,To be announced,\n"
    with pytest.raises(CommandError, match="--time-zone"):
        load("fixtures", content)
    assert "until the teams are known: 1 game" in load(
        "fixtures", content, "--time-zone=Asia/Tokyo"
    )
    assert utc(Fixture.objects.get()) == "2031-08-02 11:00"


def matches(*changes, name="English Cup"):
    base = {"round": "Final", "date": "2021-05-15", "time": "17:15", "team1": "A", "team2": "B"}
    return json.dumps({"name": name, "matches": [base | change for change in changes]})


@pytest.mark.parametrize(
    ("change", "result"),
    [
        ({"score": {}}, "scheduled"),
        ({"score": {"ft": [0, 0]}}, "0–0"),
        ({"score": [2, 1]}, "2–1"),
        ({"score": {"ft": [1, 1], "et": [2, 2], "p": [3, 4]}}, "1–1, B through"),
        ({"score": {"ft": [3, 0]}, "status": "awarded"}, "void"),
    ],
)
def test_openfootballs_scores_and_states(load, change, result):
    load("fixtures", matches(change))
    assert Fixture.objects.get().result == result


def test_openfootball_from_elsewhere_is_not_taken_for_london_time(load):
    with pytest.raises(CommandError, match="--time-zone"):
        load("fixtures", matches({}, name="Bundesliga"))
    load("fixtures", matches({}, name="Bundesliga"), "--time-zone=Europe/Berlin")
    assert utc(Fixture.objects.get()) == "2021-05-15 15:15"
    assert "1 unchanged" in load(
        "fixtures", matches({}, name="Bundesliga"), "--time-zone=Europe/Berlin"
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"matches": [', "not valid JSON"),
        ('{"matches":' + "[" * 100_000, "nested"),
        ('{"games": []}', 'needs a list "matches"'),
        (matches({}, {"team2": {"x": 1}}), "Row 2, column team2"),
        (matches({"score": {"ft": [1]}}), "two numbers"),
    ],
    ids=["cut short", "deep", "other", "team", "score"],
)
def test_bad_json_is_refused_with_its_cause(load, content, cause):
    with pytest.raises(CommandError, match=cause):
        load("fixtures", content)


@settings(derandomize=True, max_examples=100)
@given(st.lists(st.tuples(st.integers(0, 60), st.permutations("ABCDEFGH")), max_size=40))
def test_derived_weeks_keep_every_game_in_order_of_play(listed):
    start = datetime.fromisoformat("2031-08-01T15:00Z")
    games = [Game(0, "", start + timedelta(days=day), *teams[:2]) for day, teams in listed]
    placed = derive_weeks(games, set())
    assert len(placed) == len(games)
    numbers = [int(game.week) for game in sorted(placed, key=lambda game: game.kickoff)]
    assert numbers == sorted(numbers)
    assert set(numbers) == set(range(1, len(set(numbers)) + 1))


def test_whatever_an_import_accepts_can_be_aggregated(clubs, load):
    game = clubs.fixtures.first()
    header = "participant,week,home,away,pick,expect_home,expect_draw,expect_away\n"
    load("answers", f"{header}p,{game.week.name},{game.home},{game.away},draw,33,33,33\n")
    assert game.forecasts.filter(forecaster__method="surprisingly_popular").exists()


def test_a_percentage_under_one_does_not_stop_the_forecasts(nfl, load):
    game = nfl.fixtures.first()
    rows = "participant,week,home,away,pick,agreement\n"
    rows += f"p,{game.week.name},{game.home},{game.away},home,0.5\n"
    load("answers", rows, "--shares=percentages")
    assert game.forecasts.get(forecaster__method="surprisingly_popular").p_home == 1


def test_odds_that_cannot_be_read_are_pointed_out(load):
    header = "Div,Date,HomeTeam,AwayTeam,B365H,B365D,B365A\n"
    printed = load("fixtures", header + "E0,15/08/2025,Leeds,Fulham,2,#DIV/0!,3")
    assert "The odds of 1 game cannot be read, first in row 2, column B365D." in printed


def test_a_files_ending_is_understood_in_any_letter_case(db, tmp_path):
    table, commented = tmp_path / "epl-GMTStandardTime.CSV", tmp_path / "en.JSON"
    table.write_text("Round Number,Date,Home Team,Away Team\n1,13/08/2023 20:00,Leeds,Fulham")
    call_command("import_fixtures", "s", table, stdout=io.StringIO())
    assert [kickoff for _, kickoff, *_ in games()] == ["2023-08-13 19:00"]
    commented.write_text('// Saved by hand\n{"matches": []}')
    with pytest.raises(CommandError, match=r"not valid JSON.*line 1"):
        call_command("import_fixtures", "s", commented)


@pytest.mark.parametrize(
    ("columns", "cells"),
    [
        ("Date,Time", "13/09/2041,15:30"),
        ("Date,Kick-off", "2041-09-13 00:00:00,3:30 PM"),
        ("Kickoff,Time", "2041-09-13,15:30:00"),
        ("Kickoff,Date", "2041-09-13 15:30,Friday"),
    ],
)
def test_a_spreadsheets_day_and_time_may_stand_in_two_columns(load, columns, cells):
    load("fixtures", f"Matchday,{columns},Home Team,Away Team\n1,{cells},Metz,Lens\n")
    assert utc(Fixture.objects.get()) == "2041-09-13 14:30"


def test_one_wrong_year_in_a_file_cannot_close_its_week(load):
    rows = "week,kickoff,home,away\n1,2041-01-05,Metz,Lens\n1,2021-01-05,Lyon,Nice\n"
    with pytest.raises(CommandError, match="Row 3, column kickoff: It is long past"):
        load("fixtures", rows)
