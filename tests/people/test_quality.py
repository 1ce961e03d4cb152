from datetime import timedelta

import pytest
from django.utils import timezone

from crowdsurvey.forecasts.models import Forecast
from crowdsurvey.survey.models import Ballot
from tests.builders import AWAY, HOME, Person, enter_result, make_season, member, sweep


@pytest.fixture
def season(db, time_machine):
    """Three Prolific workers: one careful, one hasty, and one who never moves the slider."""
    time_machine.move_to(timezone.now(), tick=False)
    season = make_season(games=6, way_in="prolific", completion="C0DE")
    for name, pick, seconds, step in (
        ("careful", HOME, 9, 7),
        ("hasty", AWAY, 1, 7),
        ("flat", AWAY, 9, 0),
    ):
        person = Person(season, {"PROLIFIC_PID": f"id-{name}", "SESSION_ID": "id-session"}).begin()
        for game in range(6):
            time_machine.shift(timedelta(seconds=seconds))
            person.answer(pick, agreement=50 + step * game)
    return season


def close(season, time_machine):
    time_machine.move_to(season.weeks.get().closes_at + timedelta(days=1))
    sweep()


def test_speeders_and_straight_liners_are_flagged_once_the_games_close(season, time_machine):
    flags = Ballot.objects.order_by("pk").values_list("speeder", "straight_liner")
    sweep()
    assert not any(map(any, flags.all()))
    close(season, time_machine)
    assert list(flags.all()) == [(False, False), (True, False), (False, True)]


def test_a_researcher_excludes_with_a_reason_and_can_undo_it(season, time_machine):
    def away_share():
        sweep()
        majority = Forecast.objects.filter(
            forecaster__method="majority", forecaster__crowd__slug="all"
        )
        return majority.first().p_away

    close(season, time_machine)
    researcher, url = member(season, "researcher"), "/seasons/cup/people/"
    flagged = {"ballots": [b.pk for b in researcher.get(f"{url}?show=flagged").context["page"]]}
    assert "Give a reason" in researcher.post(url, flagged, follow=True).text
    researcher.post(url, flagged | {"reason": "Careless"})
    assert away_share() == 0
    assert "Careless" in season.changes.first().text
    researcher.post(url, flagged | {"restore": ""})
    assert away_share() == pytest.approx(2 / 3)


def test_another_seasons_ballot_cannot_be_excluded(season):
    outsider = member(make_season("other"), "researcher")
    outsider.post(
        "/seasons/other/people/", {"ballots": Ballot.objects.first().pk, "reason": "Spite"}
    )
    assert not Ballot.objects.exclude(exclusion="").exists()


def test_a_researcher_never_sees_an_outside_id(season, admin, time_machine):
    close(season, time_machine)
    researcher = member(season, "researcher")
    for path in ("", "people/", "people/crowds/", "people/contacts/", "share/", "settings/log/"):
        assert "id-careful" not in researcher.get(f"/seasons/cup/{path}").text
    assert "id-careful" in admin.get("/seasons/cup/people/contacts/?q=CAREFUL").text


def test_the_bonus_file_pays_whole_units_for_right_picks(season, admin, time_machine):
    close(season, time_machine)
    url = f"/seasons/cup/people/bonuses/?week={season.weeks.get().pk}&amount=0.15"
    for number, fixture in enumerate(season.fixtures.all()):
        enter_result(admin, fixture, home_score=1, away_score=2 * (number < 2))
        assert ("no result yet" in admin.get(url).text) == (number < 5)
    admin.post("/seasons/cup/people/", {"ballots": Ballot.objects.last().pk, "reason": "Flat"})
    assert "<strong>0.90</strong>" in admin.get(url).text
    assert admin.get(f"{url}&download=1").text == "id-careful,0.60\nid-hasty,0.30\n"
