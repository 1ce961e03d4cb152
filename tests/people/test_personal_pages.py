from datetime import timedelta

import pytest
from django.apps import apps
from django.core import serializers

from crowdsurvey.forecasts.models import Forecast
from crowdsurvey.survey.models import Participant
from tests.builders import AWAY, HOME, Person, enter_result, make_season, sweep


@pytest.fixture
def season(db):
    return make_season(games=2, public_standings=True)


@pytest.fixture
def people(season):
    return [
        Person(season).begin().finish(pick, agreement=70) for pick in (AWAY, AWAY, HOME, HOME, HOME)
    ]


@pytest.fixture
def play(season, admin, time_machine):
    def play():
        time_machine.move_to(season.weeks.get().closes_at + timedelta(hours=9))
        first, second = season.fixtures.all()
        enter_result(admin, first, home_score=0, away_score=1)
        enter_result(admin, second, called_off="postponed")
        sweep()

    return play


def test_my_page_shows_the_crowd_only_after_closing(people, play):
    me = people[0].client
    assert "The crowd" not in me.get("/s/cup/me/").text
    play()
    page = me.get("/s/cup/me/")
    whole = page.context["whole"]
    assert (whole.right, len(whole.scored), whole.crowd) == (1, 1, [0])
    # One of the four others agreed.
    assert "You guessed 70%; it was 25% of 4 others" in page.text
    assert "off by 45 percentage points" in page.text
    assert "Postponed" in page.text


def test_the_standings_list_only_people_who_chose_a_nickname(people, play, client):
    people[0].client.post("/s/cup/me/settings/", people[0].token | {"nickname": "<b>Away fan"})
    people[2].client.post("/s/cup/me/settings/", people[2].token | {"nickname": "Homer"})
    taken = people[3].client.post("/s/cup/me/settings/", people[3].token | {"nickname": "HOMER "})
    assert "already has that nickname" in taken.text
    play()
    page = client.get("/s/cup/standings/")
    places = [(p.rank, p.nickname, p.right, p.games) for p in page.context["page"]]
    assert places == [(1, "<b>Away fan", 1, 1), (2, "Homer", 0, 1)]
    assert "<b>Away" not in page.text
    people[2].client.post("/s/cup/me/settings/", people[2].token | {"nickname": ""})
    assert "Homer" not in client.get("/s/cup/standings/").text


def test_there_are_no_standings_unless_the_season_has_them(db, client):
    make_season()
    assert client.get("/s/cup/standings/").status_code == 404


def test_i_can_download_my_data_and_nobody_elses(people, client):
    data = people[0].client.get("/s/cup/me/data.json").json()
    [ballot] = data["ballots"]
    assert {(a["pick"], a["agreement"]) for a in ballot["answers"]} == {
        ("Team B", 70),
        ("Team D", 70),
    }
    assert client.get("/s/cup/me/data.json").status_code == 302


def test_erasing_changes_the_forecasts(people, play):
    play()
    people[4].client.post("/s/cup/me/erase/", people[4].token)
    sweep()
    forecasts = Forecast.objects.filter(
        forecaster__method="majority", forecaster__crowd__slug="all"
    )
    assert {(each.size, each.p_home) for each in forecasts} == {(4, 0.5)}


def test_erasing_leaves_no_trace_in_any_table_and_no_address_was_ever_stored(db, smtp):
    def database():
        rows = [row for model in apps.get_models() for row in model._base_manager.all()]
        return serializers.serialize("json", rows)

    season = make_season(way_in="panel")
    Person(season, REMOTE_ADDR="127.9.9.9").send(email="leaver@example.org")
    sweep()
    person = Person(season, REMOTE_ADDR="127.9.9.9").follow(smtp.link("leaver@example.org"))
    person.begin().finish()
    pseudonym = Participant.objects.get().pseudonym
    assert "leaver@" in database()
    assert "127.9.9.9" not in database()
    assert "is erased" in person.client.post("/s/cup/me/erase/", person.token).text
    assert "leaver@" not in database()
    assert pseudonym not in database()
    assert "has expired" in person.follow(smtp.link("leaver@example.org")).page.text
