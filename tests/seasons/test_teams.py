from crowdsurvey.seasons.models import Season
from crowdsurvey.seasons.schedule import changing
from crowdsurvey.seasons.teams import TeamIndex
from tests.builders import Person, make_season, member

TEAMS = "/seasons/cup/settings/teams/"


def test_a_renamed_team_is_still_found_by_its_old_name(admin):
    season = make_season()
    team = season.teams.get(name="Team A")
    admin.post(f"{TEAMS}{team.pk}/", {"name": "Athletic", "aliases": "ATH\r\n\r\nThe A's"})
    index = TeamIndex(season.teams.all())
    assert {index.find(name).name for name in ("team a", "ath", "the as")} == {"Athletic"}


def test_one_name_cannot_mean_two_teams(admin):
    team = make_season().teams.get(name="Team A")
    page = admin.post(f"{TEAMS}{team.pk}/", {"name": "Team A", "aliases": "team b"})
    assert "already means Team B" in page.text


def test_merging_folds_a_game_that_was_listed_twice_and_keeps_its_answers(admin):
    season = make_season(games=1)
    Person(season).begin().finish()
    asked = season.fixtures.get()
    with changing(season):
        twin = season.teams.create(name="Team A FC")
        asked.week.fixtures.create(home=twin, away=asked.away, kickoff=asked.kickoff, home_odds=2)
    admin.post(f"{TEAMS}{asked.home_id}/merge/", {"into": twin.pk})
    left = season.fixtures.get()
    assert (left.pk, left.home, left.home_odds, left.answers.count()) == (asked.pk, twin, 2, 1)
    assert TeamIndex(season.teams.all()).find("Team A") == twin


def test_teams_that_play_each_other_cannot_be_merged(admin):
    game = make_season().fixtures.first()
    page = admin.post(f"{TEAMS}{game.home_id}/merge/", {"into": game.away_id})
    assert "two different teams" in page.text


def test_a_new_season_can_copy_the_last_ones_settings(admin):
    last = make_season(league="football", way_in="panel", protocol="relaxed", consent_text="Ours")
    last.teams.filter(name="Team A").update(aliases=["Athletic"])
    last.crowds.create(slug="keen", name="Keen", min_knowledge=4)
    member(last, "researcher")
    admin.post("/new-season/", {"name": "Cup 2", "league": "nfl", "copy_of": last.pk})
    new = Season.objects.get(slug="cup-2")
    assert (new.league, new.outcome_count, new.way_in, new.consent) == (
        "football",
        3,
        "panel",
        "Ours",
    )
    assert new.teams.get(name="Team A").aliases == ["Athletic"]
    assert (new.crowds.count(), new.memberships.count(), new.weeks.count()) == (3, 2, 0)
    assert last.crowds.count() == 3
