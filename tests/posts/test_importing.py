from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from crowdsurvey.exchange import errands, uploads
from crowdsurvey.exchange.models import Errand, Part, Upload
from crowdsurvey.forecasts.refresh import stale_seasons
from crowdsurvey.posts import spool, tasks
from crowdsurvey.posts.models import Mention, Post, Prediction
from crowdsurvey.posts.reading import files
from crowdsurvey.posts.storing import Store
from crowdsurvey.seasons.merging import merge_teams
from crowdsurvey.seasons.models import Fixture, Outcome, Season
from tests.builders import sweep
from tests.posts.files import BEFORE, DURING, FIXTURES, HEADER, SAID, lines, post, run, toot

MANY = lines(*map(post, range(30)))


@pytest.fixture
def season(db, tmp_path):
    run("import_fixtures", tmp_path, FIXTURES)
    return Season.objects.get()


@pytest.fixture
def load(season, tmp_path):
    return lambda content, *options: run("import_posts", tmp_path, content, *options)[0]


def counts():
    return Post.objects.count(), Prediction.objects.count(), Mention.objects.count()


def test_only_predictions_and_mentions_of_coming_games_are_kept(load, season):
    rows = [
        f"1,{BEFORE},Chelsea will beat Arsenal 2-1,ann,5",
        f"2,{BEFORE},Everton Everton Everton tickets for sale",
        f"3,{DURING},{SAID}",
        f"4,{BEFORE},Hello",
    ]
    assert "1 added" in load(HEADER + "\n".join(rows))
    kept, said = Post.objects.get(), Prediction.objects.get()
    assert (kept.author, kept.followers, kept.friends) == ("ann", 5, None)
    assert kept.at == datetime(2017, 9, 8, 10, tzinfo=UTC)
    assert (str(said.fixture), said.pick, said.score) == ("Arsenal v Chelsea", Outcome.AWAY, "2-1")
    assert kept.text[said.spans[0][0] :].startswith("Chelsea")
    named = [each.fixture.side(each.side) for each in Mention.objects.filter(at=kept.at)]
    assert sorted(named) == ["Arsenal", "Chelsea", "Everton"]
    assert season.changes.filter(text__startswith="Imported posts").count() == 1
    assert not stale_seasons().exists()


def test_a_dry_run_counts_as_the_import_does_and_a_repeat_changes_nothing(load, season):
    assert "30 added" in load(MANY + MANY, "--dry-run")
    assert counts() == (0, 0, 0)
    assert "30 added" in load(MANY + MANY)
    state = Season.objects.get().revision, season.changes.count()
    assert "0 added, 0 changed, 30 unchanged" in load(MANY)
    assert counts() == (30, 30, 30)
    assert (Season.objects.get().revision, season.changes.count()) == state


def test_a_repeat_brings_predictions_up_to_date_but_leaves_reviews(load):
    load(lines(post(1, author="ann"), post(2, author="bob")))
    Prediction.objects.update(kind="weak")
    Prediction.objects.filter(post__author="ann").update(review="corrected")
    assert "1 changed" in load(lines(post(1, author="ann"), post(2, author="bob")))
    assert dict(Prediction.objects.values_list("post__author", "kind")) == {
        "ann": "weak",
        "bob": "strong",
    }


def test_a_later_edit_replaces_a_post_but_another_post_with_its_id_does_not(load):
    load(lines(toot()))
    load(lines(toot("Chelsea will win", edited_at="2017-09-09T10:00:00Z")))
    assert "1 post whose id is stored with another text" in load(lines(toot()))
    assert Prediction.objects.get().pick == Outcome.AWAY


@pytest.mark.parametrize(
    "version", [toot("Never mind", edited_at="2017-09-09T10:00:00Z"), toot(edited_at=DURING)]
)
def test_a_post_that_no_longer_predicts_a_game_is_removed(load, version):
    load(lines(toot()))
    assert "1 changed" in load(lines(version))
    assert not Post.objects.exists()


@pytest.mark.parametrize("cause", [KeyboardInterrupt, ZeroDivisionError])
def test_an_import_that_is_cut_off_changes_nothing_and_can_be_repeated(load, monkeypatch, cause):
    load(lines(toot()))
    edit = toot("Chelsea will win", edited_at="2017-09-09T10:00:00Z")
    content = lines(edit, *map(post, range(2, 31)))
    monkeypatch.setattr(spool, "POSTS_AT_ONCE", 7)
    with monkeypatch.context() as patch:
        patch.setattr(Store, "publish", lambda *_: (_ for _ in ()).throw(cause))
        with pytest.raises(cause):
            load(content)
    assert counts() == (1, 1, 1)
    assert (Post.objects.get().text, Prediction.objects.get().pick) == (SAID, Outcome.HOME)
    assert "29 added, 1 changed" in load(content)
    assert counts() == (30, 30, 31)
    assert Prediction.with_staged.count() == 30


def test_a_review_made_during_an_import_stands(load, monkeypatch):
    load(lines(post()))
    Prediction.objects.update(kind="weak")
    monkeypatch.setattr(Store, "mentions", lambda *_: Prediction.objects.update(review="rejected"))
    load(lines(post()))
    assert Prediction.objects.values_list("kind", "review").get() == ("weak", "rejected")


def test_nul_and_half_an_emoji_are_stored_as_text(load):
    load(lines(post("a\0\ud83d", text=f"{SAID}\0\ud83d", author="\udc00\0x")))
    assert Post.objects.values_list("text", "author").get() == (f"{SAID} ?", "? x")


@pytest.mark.parametrize("worker", ["works", "never hears", "dies"])
def test_a_large_upload_is_shared_among_workers(season, admin, monkeypatch, worker):
    monkeypatch.setattr(uploads, "SMALL_BYTES", 0)
    monkeypatch.setattr(files, "BATCH_ROWS", 3)
    monkeypatch.setattr(errands, "PATIENCE_SECONDS", 0)
    if worker != "works":
        taken = worker == "dies"
        monkeypatch.setattr(tasks.read_posts, "delay", lambda _: Errand.objects.update(taken=taken))
    file = SimpleUploadedFile("posts.jsonl", (MANY + "<b>\n").encode())
    url = admin.post("/seasons/s/imports/", {"kind": "posts", "file": file}).url
    sweep()
    assert "Line 31: It is not JSON" in admin.get(url).text
    assert counts() == (0, 0, 0)
    admin.post(url, {"confirm": ""})
    sweep()
    assert Upload.objects.get().state == "done"
    assert counts() == (30, 30, 30)
    assert (Errand.objects.count(), Part.objects.count()) == (0, 0)


def test_a_broken_row_does_not_stop_an_upload(season, admin):
    content = f'{HEADER}1,{BEFORE},"open\n2,{BEFORE},{SAID}\n'
    file = SimpleUploadedFile("posts.csv", content.encode())
    url = admin.post("/seasons/s/imports/", {"kind": "posts", "file": file}).url
    assert "Row 2: A quotation mark" in admin.post(url, {"confirm": ""}, follow=True).text
    assert counts() == (1, 1, 1)


def test_merging_teams_carries_their_posts_over(load, season):
    game, gone = season.fixtures.first(), season.teams.create(name="Woolwich")
    twin = Fixture.objects.create(week=game.week, home=gone, away=game.away, kickoff=game.kickoff)
    load(lines(post(1, text="Woolwich will win"), post(2, text="Arsenal, or Woolwich")))
    Prediction.objects.create(post=Post.objects.first(), kind="strong", champion=gone)
    assert twin.predictions.count() == 1
    merge_teams(season, gone, game.home, "test")
    assert game.predictions.count() == game.home.title_predictions.count() == 1
    assert game.mentions.count() == 2
