from datetime import timedelta

import pytest
from django.utils import timezone

from tests.api.calling import newcomer, staff
from tests.builders import make_season


@pytest.fixture
def season(db):
    return make_season(weeks=2)


@pytest.fixture
def program(season):
    return staff(season, "admin")


def soon(days):
    return (timezone.now() + timedelta(days=days)).strftime("%Y-%m-%dT%H:00:00Z")


def test_an_admin_builds_a_week_and_takes_it_down(season, program):
    week = program.ok("post", "weeks/", name="Week 03")
    game = program.ok("post", "fixtures/", week=3, home="team a", away="Rovers", kickoff=soon(20))
    assert (game["week"], game["home"], game["closes_at"]) == ("3", "Team A", game["kickoff"])
    closing = soon(19)
    assert (
        program.ok("patch", f"weeks/{week['id']}/", chosen_closing=closing)["closes_at"] == closing
    )
    edited = program.ok("patch", f"fixtures/{game['id']}/", neutral=True)
    assert edited == game | {"neutral": True, "closes_at": closing}
    program.ok("delete", f"fixtures/{game['id']}/")
    program.ok("delete", f"weeks/{week['id']}/")
    log = [line for line in program.all("log/") if line["actor"].startswith("admin")]
    assert len(log) == 6
    assert log[3]["text"] == "Team A v Rovers: neutral ground no → yes."


def test_the_pages_checks_apply(season, program):
    game = f"fixtures/{season.fixtures.first().pk}/"
    new = {"week": "1", "home": "Team B", "away": "Team A", "kickoff": soon(1)}
    for method, path, body, field, words in [
        ("post", "weeks/", {"name": "wk 1"}, "name", "already has"),
        ("post", "weeks/", {"name": "9", "completion": "ABC"}, "completion", "not apply"),
        ("post", "fixtures/", new, "away", "already meet"),
        ("post", "fixtures/", new | {"week": "7"}, "week", "The weeks are: 1, 2."),
        ("patch", game, {"kickoff": "2030-01-01T12:00"}, "kickoff", "offset"),
        ("patch", game, {"kickoff": "0001-01-01T12:00Z"}, "kickoff", "year"),
        ("patch", game, {"home_odds": 2}, "home_odds", "every outcome"),
        ("patch", game, {"closed": False}, "closed", "Unknown"),
        ("put", f"{game}result/", {"home_score": 1}, "away_score", "both scores"),
        ("put", f"{game}result/", {"home_score": 1, "away_score": 0}, "home_score", "kicked off"),
        ("put", f"{game}result/", {"winner": "Team F"}, "winner", "Team A or Team B"),
    ]:
        assert words in program.call(method, path, **body).json()["fields"][field][0]
    assert not season.changes.filter(actor__startswith="admin").exists()


def test_a_result_is_logged_once_and_kept_from_feeds_until_cleared(season, program, time_machine):
    fixture = season.fixtures.first()
    time_machine.move_to(fixture.kickoff + timedelta(hours=5))
    path = f"fixtures/{fixture.pk}/result/"
    for _ in range(2):
        game = program.ok("put", path, home_score=1, away_score=1, winner="team b")
    assert (game["status"], game["winner"], game["result_by_admin"]) == ("final", "Team B", True)
    assert season.changes.filter(text__contains="1–1, Team B through").count() == 1
    game = program.ok("put", path, status="scheduled")
    assert (game["home_score"], game["result_by_admin"], game["closed"]) == (None, False, True)
    assert program.ok("patch", f"fixtures/{fixture.pk}/", kickoff=soon(3))["closed"]


def test_a_game_with_answers_can_be_moved_but_not_deleted(season, program):
    first, second = season.weeks.all()
    second.fixtures.first().delete()
    newcomer().finish(first)
    path = f"fixtures/{first.fixtures.first().pk}/"
    assert program.refusal("delete", path) == (409, "has_answers")
    moved = program.ok("patch", path, move_to="2", kickoff=soon(9))
    assert (moved["week"], moved["status"]) == ("2", "scheduled")
    assert program.ok("get", path)["status"] == "postponed"
