import io

import pytest
from django.core.management import CommandError, call_command

from crowdsurvey.seasons.models import Change, Fixture, Season
from tests.exchange.samples import CLUBS, NFL, games

HEADER = "week,kickoff,home,away,home_score,away_score,winner,status\n"
MOVED = NFL.replace("1,2023-09-10 16:25", "3,2023-09-24 16:25")


def test_the_league_follows_from_the_teams(load):
    assert "league nfl" in load("fixtures", NFL)
    assert "league football" in load("fixtures", CLUBS, season="clubs")
    assert "league other" in load("fixtures", NFL, "--league", "other", season="other")


def test_a_refusal_lists_several_faults_and_the_nearest_team(load):
    with pytest.raises(CommandError) as refusal:
        load("fixtures", NFL.replace("Jets,21", "Jetts,21").replace("Lions,Bills", "Bills,Bills"))
    assert str(refusal.value).splitlines()[1:] == [
        "Row 2, column away: “Jetts” is not a team of this season. Did you mean New York Jets?",
        "Row 5, column away: A team cannot play itself.",
    ]
    assert not Season.objects.exists()


def test_a_dry_run_tells_and_saves_nothing(load):
    assert "4 added" in load("fixtures", NFL, "--dry-run")
    assert not Season.objects.exists()


def test_repeating_changes_and_logs_nothing(nfl, load):
    logged = Change.objects.count()
    assert "0 added, 0 changed, 4 unchanged" in load("fixtures", NFL)
    assert (Change.objects.count(), Season.objects.get().revision) == (logged, nfl.revision)


def test_results_arrive_and_blanks_never_erase_them(nfl, load):
    assert "scheduled → 3–7" in load("fixtures", HEADER + "1,2023-09-10 16:25,DET,CHI,7,3")
    assert Change.objects.filter(text__endswith="scheduled → 3–7.").exists()
    load("fixtures", NFL + "\n")
    load("fixtures", HEADER + "1,2023-09-10 16:25,CHI,DET,,,,scheduled")
    assert games()[1][2:] == ("Chicago Bears v Detroit Lions", "3–7")


def test_an_admins_result_stands(nfl, load):
    nfl.fixtures.filter(home_score=21).update(home_score=24, result_by_admin=True)
    assert "stays 24–12, as an admin set it. The file has 21–12" in load("fixtures", NFL)
    assert games()[0][3] == "24–12"


def test_a_moved_game_is_postponed_in_its_old_week_and_can_move_back(nfl, load):
    def meetings():
        return [(game[0], game[3]) for game in games() if game[2].startswith("Chicago")]

    assert "moved to Week 3" in load("fixtures", MOVED)
    assert meetings() == [("1", "postponed"), ("3", "scheduled")]
    load("fixtures", NFL + "3,2023-09-24 13:00,Bills,Bears")
    assert meetings() == [("1", "scheduled"), ("3", "postponed")]


def test_a_rematch_in_a_file_of_its_own_postpones_nothing(nfl, load):
    assert "stays scheduled" in load("fixtures", HEADER + "19,2024-01-14,Bears,Lions")
    assert games()[1][3] == "scheduled"


def test_a_winner_settles_only_a_level_score(load):
    load("fixtures", HEADER + "Cup,2023-05-01,A,B,1,1,B\nCup,2023-05-09,B,A,2,0,B")
    assert [game[3] for game in games()] == ["1–1, B through", "2–0"]
    with pytest.raises(CommandError, match="Row 2, column winner"):
        load("fixtures", HEADER + "Cup,2023-05-09,B,A,2,0,A")


def test_a_name_like_another_is_pointed_out(clubs, load):
    assert "“Leeds Utd” resembles “Leeds”" in load("fixtures", HEADER + "2,2023-09-01,Leeds Utd,X")


def test_the_fixtures_report_imports_back(nfl, load):
    load("fixtures", MOVED)
    before, report = games(), io.StringIO()
    call_command("fixtures", "s", "--format", "csv", stdout=report)
    load("fixtures", report.getvalue(), season="copy")
    assert sorted(games()) == sorted(before * 2)


def test_nflverse_gives_one_season_and_warms_up_ratings(load, shared):
    file = (shared / "data/formats/nflverse_games.csv").read_bytes()
    with pytest.raises(CommandError, match="--year"):
        load("fixtures", file)
    assert "267 added" in load("fixtures", file, "--year", "2017")
    first = Fixture.objects.first()
    assert (
        f"{first.kickoff:%d %H:%M} {first}" == "08 00:30 New England Patriots v Kansas City Chiefs"
    )
    assert 1 < first.home_odds < 1.4 < 3 < first.away_odds
    assert first.home.carried_rating > first.away.carried_rating > 1505
    assert Fixture.objects.last().neutral
    assert "0 added, 0 changed, 267 unchanged" in load("fixtures", file)
    with pytest.raises(CommandError, match="has the games of 2017"):
        load("fixtures", file, "--year", "2018")


@pytest.mark.parametrize(("name", "count"), [("wc2010", 64), ("wc2022", 64), ("epl2017", 10)])
def test_real_football_fixtures_import(load, shared, name, count):
    load("fixtures", (shared / f"data/posts/{name}_fixtures.csv").read_bytes())
    assert Fixture.objects.filter(status="final").count() == count
