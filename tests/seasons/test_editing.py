from datetime import UTC, datetime, timedelta

import pytest

from crowdsurvey.seasons.models import Season
from tests.builders import Person, enter_result, make_season


@pytest.fixture
def played(db, time_machine):
    season = make_season(weeks=2)
    Person(season).begin().finish()
    time_machine.move_to(season.fixtures.first().kickoff + timedelta(hours=12))
    return season


def test_an_admin_builds_a_season_by_hand_in_its_own_time_zone(admin):
    admin.post("/new-season/", {"name": "NFL", "slug": "nfl", "league": "nfl"})
    add = admin.post("/seasons/nfl/weeks/new/", {"name": "Week 01"}).url
    game = {"home_name": "pats", "away_name": "KC", "kickoff": "2041-09-08T20:30"}
    admin.post(add, game)

    fixture = Season.objects.get().fixtures.get()
    assert (fixture.week.name, str(fixture)) == ("1", "New England Patriots v Kansas City Chiefs")
    assert fixture.kickoff == datetime(2041, 9, 9, 0, 30, tzinfo=UTC)
    assert "already meet" in admin.post(add, game).text
    misspelt = admin.post(add, game | {"home_name": "Patriotz"})
    assert "Did you mean New England Patriots?" in misspelt.text


def test_a_result_and_its_correction_are_logged(played, admin):
    fixture = played.fixtures.first()
    enter_result(admin, fixture, home_score=21, away_score=7)
    enter_result(admin, fixture, away_score=27)
    log = admin.get("/seasons/cup/settings/log/").text
    assert "scheduled → 21–7" in log
    assert "21–7 → 21–27" in log
    assert played.changes.first().actor == "owner@example.org"


def test_half_a_score_is_refused(played, admin):
    assert "needs both scores" in enter_result(admin, played.fixtures.first(), home_score=3).text
    assert played.fixtures.first().status == "scheduled"


def test_a_game_that_has_not_kicked_off_takes_no_score(played, admin):
    page = enter_result(admin, played.fixtures.last(), home_score=0, away_score=0)
    assert "has not kicked off" in page.text


def test_a_stale_page_does_not_erase_a_result_entered_meanwhile(played, admin):
    first, second = played.fixtures.all()[:2]
    names = ["home_score", "away_score", "called_off", "winner"]
    stale = {f"{shown}{first.pk}-{name}": "" for name in names for shown in ("", "initial-")}
    enter_result(admin, first, home_score=1, away_score=0)
    stale |= {f"initial-{second.pk}-called_off": "", f"{second.pk}-called_off": "void"}
    admin.post(first.week.get_absolute_url(), stale)
    assert [fixture.result for fixture in played.fixtures.all()[:2]] == ["1–0", "void"]


def test_a_moved_game_leaves_its_answers_behind_and_is_asked_afresh(played, admin):
    fixture, later = played.fixtures.first(), played.weeks.last()
    admin.post(f"/seasons/cup/games/{later.fixtures.first().pk}/delete/")
    kickoff = f"{later.closes_at + timedelta(days=1):%Y-%m-%dT%H:%M}"
    admin.post(f"/seasons/cup/games/{fixture.pk}/edit/", {"kickoff": kickoff, "move_to": later.pk})
    old, new = played.fixtures.filter(home=fixture.home)
    assert (old.status, old.answers.count(), old.kickoff) == ("postponed", 1, fixture.kickoff)
    assert (new.status, new.week, new.closed) == ("scheduled", later, False)


def test_nothing_that_holds_answers_can_be_deleted(played, admin):
    fixture = played.fixtures.first()
    for path in (f"games/{fixture.pk}/", f"weeks/{fixture.week_id}/", ""):
        for ask in (admin.get, admin.post):
            assert "cannot be deleted" in ask(f"/seasons/cup/{path}delete/", follow=True).text
    assert fixture.answers.count() == 1


def test_an_unused_season_can_be_deleted(admin):
    make_season()
    admin.post("/seasons/cup/delete/")
    assert not Season.objects.exists()


def test_the_number_of_outcomes_is_fixed_once_people_have_picked(played, admin):
    form = admin.get("/seasons/cup/settings/protocol/").context["form"]
    shown = {field.name: field.value() for field in form if field.value() is not None}
    admin.post("/seasons/cup/settings/protocol/", shown | {"outcome_count": 3, "closing": "game"})
    assert Season.objects.values_list("closing", "outcome_count").get() == ("game", 2)


def test_a_kickoff_in_the_past_closes_an_open_week_only_when_confirmed(admin):
    season = make_season()
    url = f"{season.weeks.get().get_absolute_url()}add-game/"
    game = {"home_name": "Metz", "away_name": "Lens", "kickoff": "2020-01-05T20:00"}
    assert "Week 1 would close now, for good" in admin.post(url, game).text
    assert season.weeks.get().state == "open"
    admin.post(url, game | {"closes_week": "on"})
    assert season.weeks.get().state == "closed"


@pytest.mark.parametrize("kickoff", ["9999-12-31T23:59", "0027-01-17T20:00"])
def test_an_impossible_year_is_refused(admin, kickoff):
    url = f"/seasons/cup/games/{make_season().fixtures.first().pk}/edit/"
    assert "Give a year from" in admin.post(url, {"kickoff": kickoff, "closes_week": "on"}).text
