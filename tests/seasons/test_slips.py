"""An admin's likely slips are asked about, and can be mended."""

from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest

from crowdsurvey.seasons.models import Season
from tests.builders import enter_result, make_season, member

SETTINGS = "/seasons/cup/settings/"


def typed(moment):
    return f"{moment:%Y-%m-%dT%H:%M}"


def edit(admin, fixture, days, **more):
    kickoff = typed(fixture.kickoff + timedelta(days=days))
    return admin.post(f"/seasons/cup/games/{fixture.pk}/edit/", {"kickoff": kickoff, **more})


def test_a_new_season_assumes_neither_its_league_nor_where_football_is_played(admin):
    assert " checked" not in admin.get("/new-season/").text
    assert "Choose the league" in admin.post("/new-season/", {"name": "Liga"}).text
    football = {"name": "Liga", "league": "football"}
    assert "Choose the time zone" in admin.post("/new-season/", football).text
    admin.post("/new-season/", football | {"time_zone": "Europe/Madrid"})
    admin.post("/new-season/", {"name": "Next", "copy_of": Season.objects.get().pk})
    made = Season.objects.values_list("league", "time_zone")
    assert list(made) == [("football", "Europe/Madrid")] * 2


@pytest.mark.parametrize(("keep", "hours"), [("clock", -9), ("moment", 0)])
def test_changing_the_time_zone_asks_whether_the_kickoffs_were_meant_in_it(admin, keep, hours):
    season = make_season()
    kickoff, change = season.fixtures.first().kickoff, {"name": "cup", "time_zone": "Asia/Tokyo"}
    assert "Nothing is saved yet" in admin.post(SETTINGS, change).text
    assert Season.objects.get().time_zone == "UTC"
    admin.post(SETTINGS, change | {"keep": keep})
    assert Season.objects.get().zone == ZoneInfo("Asia/Tokyo")
    expected = kickoff + timedelta(hours=hours)
    assert season.fixtures.first().kickoff == season.weeks.get().closes_at == expected


def test_a_kickoff_in_another_weeks_days_is_asked_about(admin):
    season = make_season(weeks=3)
    late = season.weeks.last().fixtures.first()
    page = edit(admin, late, -14).text
    assert "14 days from the other games of Week 3, and is when Week 1 is played" in page
    assert "Yes, it belongs to Week 3" in page
    assert season.weeks.last().closes_at == late.kickoff
    edit(admin, late, -14, stays="on")
    assert season.weeks.last().closes_at == late.kickoff - timedelta(days=14)


def test_a_new_kickoff_puts_a_postponed_game_back_on(admin):
    season = make_season()
    game = season.fixtures.first()
    assert "Give it a new date" in enter_result(admin, game, called_off="postponed").text
    edit(admin, game, 2)
    game.refresh_from_db()
    assert (game.status, game.result_by_admin, game.closed) == ("scheduled", False, False)


def test_a_misspelt_team_is_added_only_when_confirmed(admin):
    season = make_season()
    game = season.fixtures.first()
    url = f"{game.week.get_absolute_url()}add-game/"
    data = {"home_name": "Teem A", "away_name": "Team P", "kickoff": typed(game.kickoff)}
    assert "would be a new team. Did you mean Team A?" in admin.post(url, data).text
    assert "No team is called “TBD”" in admin.post(url, data | {"home_name": "TBD"}).text
    assert season.teams.count() == 16
    assert admin.post(url, data | {"new_team": "on", "again": ""}).url == url
    assert season.teams.count() == 17


def test_a_saved_result_is_read_back(admin, time_machine):
    game = make_season().fixtures.first()
    time_machine.move_to(game.kickoff + timedelta(hours=4))
    assert "Nothing was changed" in enter_result(admin, game).text
    page = enter_result(admin, game, home_score=21, away_score=1)
    assert "Saved: Team A v Team B, 21–1." in page.text
    assert "or clear both scores" in enter_result(admin, game, called_off="void").text


def test_the_log_has_only_real_changes_in_the_words_of_the_page(admin):
    season = make_season()
    admin.post(f"{SETTINGS}consent/", {"consent_text": season.consent.replace("\n", "\r\n")})
    assert season.changes.count() == 1
    admin.post(f"{SETTINGS}way-in/", {"way_in": "panel", "hourly_limit": 1000})
    assert "An open link → A returning panel" in season.changes.first().text


def test_an_invitation_says_when_it_was_not_mailed_and_when_it_has_expired(db, time_machine):
    season = make_season()
    admin = member(season, "admin")
    invited = {"email": "new@example.org", "role": "researcher"}
    assert "nothing was sent" in admin.post(f"{SETTINGS}staff/", invited, follow=True).text
    invitation = season.invitations.get()
    time_machine.move_to(invitation.expires_at)
    page = admin.get(f"{SETTINGS}staff/").text
    assert "Expired" in page
    assert invitation.token not in page
