import io
import json
from datetime import timedelta

import pytest
from django.core.management import call_command

from crowdsurvey.forecasts.models import Forecast
from crowdsurvey.posts.models import Prediction
from crowdsurvey.seasons.creation import create_season
from crowdsurvey.seasons.models import Season
from crowdsurvey.seasons.schedule import changing
from tests.builders import AWAY, enter_result, member, sweep

POSTS = [
    ("sharp", 5, "<b>I predict the Chiefs will win tonight"),
    ("homer", 4, "I predict the Patriots will win"),
    ("homer2", 3, "I predict the Patriots will win this one"),
    ("homer", 30, "I predict the Patriots will win the Super Bowl"),
    ("sharp", 20, "I predict the Chiefs will win the Super Bowl"),
    ("homer", 2, "I predict the Chiefs will win the Super Bowl"),
]


def run(*arguments):
    out = io.StringIO()
    call_command(*map(str, arguments), stdout=out)
    return out.getvalue()


@pytest.fixture(autouse=True)
def september(time_machine):
    time_machine.move_to("2031-09-08T12:00Z")


@pytest.fixture
def game(admin, tmp_path):
    season = create_season(Season(slug="nfl"), "test")
    home, away = (season.teams.get(name__endswith=name) for name in ("Patriots", "Chiefs"))
    kickoff = season.created_at - timedelta(hours=12)
    with changing(season):
        game = season.weeks.create(name="1").fixtures.create(home=home, away=away, kickoff=kickoff)
    lines = (
        {
            "id": str(n),
            "author": who,
            "created_at": (kickoff - timedelta(hours=hours)).isoformat(),
            "text": text,
        }
        for n, (who, hours, text) in enumerate(POSTS)
    )
    (tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, lines)))
    run("import_posts", "nfl", tmp_path / "posts.jsonl")
    enter_result(admin, game, home_score=27, away_score=42)
    sweep()
    return game


def home_chance():
    sweep()
    return Forecast.objects.get(forecaster__method="posts_strong").p_home


def test_a_games_posts_are_counted_by_kind_with_their_words_marked(game, admin):
    overview = admin.get("/seasons/nfl/posts/").text
    assert "count of followers" in overview
    page = admin.get(f"/seasons/nfl/posts/games/{game.pk}/")
    assert page.context["kinds"][0] == ("strong", [2, 1, 0])
    assert "&lt;b&gt;" in page.text
    assert "Chiefs" in "".join(
        part.partition("</mark>")[0] for part in page.text.split("<mark>")[1:]
    )


def test_forecasts_follow_a_correction_and_a_rejection_and_a_new_import_keeps_them(game, tmp_path):
    researcher = member(game.week.season, "researcher")
    url = f"/seasons/nfl/posts/predictions/{game.predictions.get(post__author='homer2').pk}/"
    assert home_chance() == pytest.approx(2 / 3)
    researcher.post(url, {"kind": "strong", "pick": int(AWAY)})
    assert home_chance() == pytest.approx(1 / 3)
    researcher.post(url, {"reject": ""})
    run("import_posts", "nfl", tmp_path / "posts.jsonl")
    assert home_chance() == 0.5


def test_another_seasons_prediction_cannot_be_reviewed(game):
    outsider = member(create_season(Season(slug="other"), "test"), "admin")
    url = f"/seasons/other/posts/predictions/{Prediction.objects.first().pk}/"
    assert outsider.post(url, {"reject": ""}).status_code == 404


def test_authors_are_listed_by_record(game, admin):
    rows = admin.get("/seasons/nfl/posts/authors/").context["rows"]
    assert (rows[0][0], [record for *_, record in rows]) == ("sharp", [(1, 1), (1, 0), (1, 0)])


def test_the_tournament_follows_each_authors_latest_word(game, admin):
    page = admin.get("/seasons/nfl/posts/tournament/")
    assert [total for _, total, _ in page.context["rows"]][::23] == [1, 2]
    assert page.context["teams"][0] == "Kansas City Chiefs"
    assert "Kansas City Chiefs  100%" in admin.get("/seasons/nfl/posts/tournament.svg").text


def test_a_sentence_can_be_tried_without_storing_it(game, admin):
    before = Prediction.objects.count()
    query = {"text": "The Chiefs won't win", "at": "2031-09-07T09:00"}
    page = admin.get("/seasons/nfl/posts/try/", query).text
    assert "Not Kansas City Chiefs" in page
    assert "Week 1, New England Patriots v Kansas City Chiefs" in page
    assert "No prediction" in admin.get("/seasons/nfl/posts/try/", {"text": "Nice weather"}).text
    assert Prediction.objects.count() == before


def test_an_export_recomputes_the_posts_forecasts_without_their_words_or_handles(game, tmp_path):
    run("export", "nfl", tmp_path / "out.zip")
    assert "Verified" in run("verify", tmp_path / "out.zip")
    run("import_season", "copy", tmp_path / "out.zip")
    boards = [json.loads(run("leaderboard", slug, "--format=json")) for slug in ("nfl", "copy")]
    assert boards[0] == boards[1]
    assert "posts_by_trust" in {row["method"] for row in boards[1]}
    assert set(Season.objects.get(slug="copy").posts.values_list("text", "author")) == {("", "")}
