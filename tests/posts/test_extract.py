from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import CommandError
from django.db import connections

from crowdsurvey.posts.matching import Matcher, extractor_for
from crowdsurvey.posts.models import Mention, Post
from crowdsurvey.posts.reading import files
from crowdsurvey.seasons.models import Season
from extraction import Prediction
from tests.builders import make_season
from tests.posts.files import DURING, FIXTURES, extracted, lines, post, run, toot


@pytest.fixture
def season(db, tmp_path):
    run("import_fixtures", tmp_path, FIXTURES)
    return Season.objects.get()


def week_of(season, at, team, opponent=None, teams=None, written=None):
    teams = teams or tuple(filter(None, [team, opponent]))
    said = Prediction("strong", team, opponent, teams)
    times = [time and datetime.fromisoformat(f"2017-{time}Z") for time in (at, written)]
    fixture = Matcher(season).fixture_for(said, *times)
    return fixture and fixture.week.key


def test_every_post_gets_a_line_and_nothing_is_stored(season, tmp_path):
    said = "Arsenal will beat Chelsea 2-1"
    content = lines(post(1, text=said), post(2, DURING, said), post(3, text="Hello"))
    first, late, none = extracted(tmp_path, content)
    game = {"week": 1, "home": "Arsenal", "away": "Chelsea", "kickoff": "2017-09-09T14:00:00Z"}
    told = {"kind": "strong", "team": "Arsenal", "opponent": "Chelsea", "score": [2, 1]}
    told |= {"negated": False, "scope": "match"}
    assert first == {"id": "1", "predictions": [told | {"fixture": game}]}
    assert late["predictions"] == [told | {"fixture": None}]
    assert none == {"id": "3", "predictions": []}
    assert (Post.objects.count(), Mention.objects.count()) == (0, 0)


def test_lines_keep_the_files_order_across_processes(season, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "BATCH_ROWS", 3)
    printed = extracted(tmp_path, lines(*map(post, range(50))))
    assert [line["id"] for line in printed] == [str(number) for number in range(50)]


def test_broken_records_are_reported_apart_from_the_output(season, tmp_path):
    out, err = run("extract", tmp_path, lines(post()) + "{\n")
    assert len(out.splitlines()) == 1
    assert "Line 2: It is not JSON" in err
    with pytest.raises(CommandError, match="not a time zone"):
        run("extract", tmp_path, lines(post()), "--time-zone", "Mars")


def test_a_post_edited_after_kick_off_predicts_no_game(season, tmp_path):
    (line,) = extracted(tmp_path, lines(toot(edited_at="2017-09-15T00:00:00Z")))
    assert [each["fixture"] for each in line["predictions"]] == [None]


@pytest.mark.parametrize(
    ("at", "said", "week"),
    [
        ("09-09T13:59:59", ["Arsenal"], 1),
        ("09-09T14:00:00", ["Arsenal"], None),
        ("09-10T09:00:00", ["Arsenal"], None),
        ("09-10T16:00:00", ["Arsenal"], 2),
        ("09-09T18:00:00", ["Arsenal", "Burnley"], 2),
        ("09-08T10:00:00", ["Arsenal", "Burnley"], 2),
        ("09-08T10:00:00", ["Arsenal", "Everton"], None),
        ("09-12T10:00:00", ["Arsenal", "Chelsea"], None),
        ("11-10T10:00:00", ["Arsenal", "Chelsea"], 9),
        ("11-10T10:00:00", ["Arsenal"], None),
        ("09-08T10:00:00", ["draw", None, ("Chelsea",)], 1),
        ("09-08T10:00:00", ["draw", None, ("Everton", "Chelsea")], 2),
        ("09-08T10:00:00", ["draw"], None),
        ("09-09T10:00:00", ["Arsenal", None, None, "09-08T10:00:00"], 1),
        ("09-09T10:00:00", ["Arsenal", None, None, "07-01T10:00:00"], 1),
    ],
)
def test_a_prediction_maps_to_the_coming_game_that_it_is_about(season, at, said, week):
    assert week_of(season, at, *said) == week


def test_threads_never_share_an_extractor(transactional_db):
    season = make_season()
    mine = extractor_for(season)
    assert extractor_for(season) is mine
    with ThreadPoolExecutor(1) as pool:
        theirs = pool.submit(extractor_for, season)
        pool.submit(connections.close_all)
    assert theirs.result() is not mine


def test_a_season_of_two_outcomes_has_no_draw_to_predict(season):
    season.outcome_count = 2
    assert week_of(season, "09-08T10:00:00", "draw", teams=("Chelsea",)) is None


def test_a_postponed_game_keeps_its_posts_and_has_no_aftermath(season):
    season.fixtures.filter(week__name="1").update(status="postponed")
    assert week_of(season, "09-08T10:00:00", "Arsenal") == 1
    assert week_of(season, "09-09T15:00:00", "Arsenal") == 2


def test_a_mention_counts_for_the_next_seven_games(db):
    season = make_season(games=8)
    *_, seventh, eighth = season.fixtures
    now = datetime.now(UTC)
    assert Matcher(season).mentioned(seventh.home.name, now) == seventh
    assert Matcher(season).mentioned(eighth.home.name, now) is None
    season.fixtures.filter(pk=eighth.pk).update(kickoff=eighth.kickoff - timedelta(hours=1))
    assert Matcher(season).mentioned(eighth.home.name, now) == eighth


def test_a_bare_score_is_a_forecast_before_kick_off_and_a_report_after(season, tmp_path):
    score = "Arsenal 2-1 Chelsea"
    before, during = extracted(tmp_path, lines(post(1, text=score), post(2, DURING, score)))
    assert [each["kind"] for each in before["predictions"]] == ["weak"]
    assert during["predictions"] == []


def test_a_pick_tagged_only_with_the_cup_is_of_a_game_on_the_day_of_that_game(season, tmp_path):
    pick, on_the_day = "I'm backing Arsenal #WorldCup", "2017-09-09T08:00:00Z"
    printed = extracted(tmp_path, lines(post(1, text=pick), post(2, on_the_day, pick)))
    told = [
        (each["scope"], bool(each["fixture"])) for one in printed for each in one["predictions"]
    ]
    assert told == [("tournament", False), ("match", True)]


def test_a_handle_is_one_author_in_any_case(season, tmp_path):
    run("import_posts", tmp_path, lines(post(1, author="ann"), post(2, author="ANN")))
    first, second = Post.objects.values_list("author_key", flat=True)
    assert first == second
