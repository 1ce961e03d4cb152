import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from crowdsurvey.survey.models import Answer, Ballot, Contact, Participant
from tests.api.calling import half_played, staff
from tests.builders import sweep


@pytest.fixture
def season(db):
    return half_played()


@pytest.fixture
def researcher(season):
    return staff(season, "researcher")


def test_nothing_that_staff_read_depends_on_an_open_games_picks(season):
    admin, game = staff(season, "admin"), season.fixtures.get(closed=False)
    person = season.participants.first().pseudonym
    paths = ["answers/", f"answers/?fixture={game.pk}", f"answers/?participant={person}"]
    paths += ["answers/?week=1&crowd=all", "ballots/", "forecasts/", "fixtures/", "leaderboard/"]
    before = [admin.ok("get", path) for path in paths]

    assert game.answers.update(pick=2, confidence=1, agreement=5) == 3

    assert [admin.ok("get", path) for path in paths] == before
    assert [len(page["results"]) for page in before[:4]] == [6, 0, 2, 6]
    assert game.pk not in {row["fixture"] for row in admin.all("forecasts/")}
    assert admin.refusal("get", f"fixtures/{game.pk}/breakdown/") == (409, "not_closed")
    for probe in ("answers/?pick=home", "ballots/?answers__pick=0", "ballots/?ordering=pick"):
        assert admin.refusal("get", probe) == (400, "invalid")


def test_an_unfinished_imports_ballots_are_hidden(season, researcher):
    staged = Ballot.objects.first()
    Ballot.objects.filter(pk=staged.pk).update(staged_by=7)
    assert (len(researcher.all("ballots/")), len(researcher.all("answers/"))) == (2, 4)
    assert researcher.refusal("get", f"ballots/{staged.pk}/") == (404, "not_found")


def test_only_admins_learn_who_gave_a_ballot(season, researcher):
    ballot, admin = Ballot.objects.first(), staff(season, "admin")
    Contact.objects.create(
        season=season, participant=ballot.participant, email="SECRET", outside_id="SECRET"
    )
    Participant.objects.filter(ballots=ballot).update(imported_id="SECRET")
    Ballot.objects.filter(pk=ballot.pk).update(study_id="SECRET", session_id="SECRET")
    for path in ("ballots/", f"ballots/{ballot.pk}/"):
        assert admin.call("get", path).text.count("SECRET") == 5
        assert "SECRET" not in researcher.call("get", path).text
    assert "SECRET" not in researcher.call("delete", f"ballots/{ballot.pk}/exclusion/").text


@pytest.mark.parametrize("name", ["answers", "ballots", "forecasts", "teams"])
def test_pages_of_any_size_give_each_row_once(researcher, name):
    whole = researcher.ok("get", f"{name}/?page_size=5000")
    assert whole["next"] is None
    assert len(whole["results"]) >= 3
    for size in (1, 2, 3, 4):
        assert researcher.all(f"{name}/?page_size={size}") == whole["results"]


def test_a_longer_page_takes_no_more_queries(season, time_machine):
    time_machine.move_to(season.fixtures.last().kickoff, tick=False)
    admin = staff(season, "admin")
    admin.ok("get")
    for name in ("answers", "ballots", "forecasts", "fixtures", "seals", "log"):
        counts = []
        for size in (1, 5000):
            with CaptureQueriesContext(connection) as queries:
                admin.ok("get", f"{name}/?page_size={size}")
            counts.append(len(queries))
        assert counts[0] == counts[1], name


def test_answers_are_found_in_an_indexs_order_with_no_scan_or_sort(researcher):
    if connection.vendor != "sqlite":
        return  # PostgreSQL rightly scans a table this small.
    for path in ("answers/?", "answers/?crowd=extremely&", "answers/?week=1&", "ballots/?"):
        link = researcher.ok("get", f"{path}page_size=1")["next"]
        with CaptureQueriesContext(connection) as queries:
            researcher.ok("get", f"{path}page_size=1")
            researcher.ok("get", link)
        for query in [each["sql"] for each in queries if "survey_answer" in each["sql"]]:
            plan = str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {query}").fetchall())
            assert "SCAN" not in plan
            assert "ORDER BY" not in plan


def test_results_say_what_the_crowd_said(season, researcher):
    game = season.fixtures.first()
    sides = researcher.ok("get", f"fixtures/{game.pk}/breakdown/")["results"]
    assert [(s["outcome"], s["picks"]) for s in sides if s["crowd"] == "all"] == [
        ("home", 2),
        ("away", 1),
    ]
    [forecast] = researcher.all(f"forecasts/?fixture={game.pk}&method=majority&crowd=all")
    assert (forecast["pick"], forecast["p_home"], forecast["size"]) == (
        "home",
        pytest.approx(2 / 3),
        3,
    )
    board = researcher.ok("get", "leaderboard/?week=Week 1&result=final&common=majority")
    majority = next(row for row in board["results"] if row["method"] == "majority")
    assert (board["up_to_date"], majority["games"], majority["correct"]) == (True, 2, 2)
    fits = researcher.ok("get", "calibration/")["results"]
    assert sum(next(f for f in fits if f["method"] == "majority")["models"]) == pytest.approx(1)
    assert [row["pick"] for row in researcher.all("answers/?crowd=extremely")] == ["home"] * 4
    assert "nonsense" in researcher.call("get", "leaderboard/?common=nonsense").json()["detail"]


def test_a_crowd_is_listed_by_its_peoples_details_and_flags(season, researcher):
    season.crowds.create(slug="women", name="Women", gender="woman", without_speeders=True)
    member, speeder, _ = Ballot.objects.all()
    Participant.objects.filter(ballots__in=[member, speeder]).update(gender="woman")
    Ballot.objects.update(speeder=False)
    Ballot.objects.filter(pk=speeder.pk).update(speeder=True)
    assert [row["id"] for row in researcher.all("ballots/?crowd=women")] == [member.pk]
    assert [row["ballot"] for row in researcher.all("answers/?crowd=women")] == [member.pk] * 2


def test_a_researcher_excludes_and_restores_a_ballot(season, researcher):
    ballot = Answer.objects.filter(pick=2).first().ballot_id
    assert researcher.ok("put", f"ballots/{ballot}/exclusion/", reason="Bot")["exclusion"] == "Bot"
    assert not researcher.ok("get", "leaderboard/")["up_to_date"]
    sweep()
    assert {row["p_home"] for row in researcher.all("forecasts/?method=majority")} == {1}
    assert [row["id"] for row in researcher.all("ballots/?only=excluded")] == [ballot]
    assert len(researcher.all("answers/?crowd=all")) == 4
    assert researcher.ok("get", "plan/")["departures"]
    assert researcher.ok("delete", f"ballots/{ballot}/exclusion/")["exclusion"] == ""
    assert season.changes.first().text.startswith("Restored")


def test_an_export_is_started_watched_and_downloaded(researcher):
    path = f"exports/{researcher.ok('post', 'exports/', kind='csv')['id']}/"
    assert researcher.refusal("get", f"{path}file/") == (409, "not_ready")
    sweep()
    export, content = researcher.ok("get", path), researcher.call("get", f"{path}file/").getvalue()
    assert (export["state"], export["size"]) == ("ready", len(content))
    assert len(list(csv.DictReader(io.StringIO(content.decode())))) == 6


def test_the_chain_of_seals_ends_at_its_head(researcher):
    seals = researcher.all("seals/?page_size=2")
    assert [seal["number"] for seal in seals] == list(range(1, len(seals) + 1))
    assert researcher.ok("get", "seals/?page_size=1")["head"] == seals[-1]
