from decimal import Decimal

import pytest

from crowdsurvey.survey.models import Ballot
from tests.builders import AWAY, HOME, Person, make_season


def recruit(season, name, pick, **shares):
    Person(season, {"PROLIFIC_PID": f"id-{name}"}).begin().finish(pick, **shares)


def address(season, budget):
    return f"/seasons/cup/people/bonuses/?week={season.weeks.get().pk}&budget={budget}"


def paid(admin, season, budget):
    lines = admin.get(f"{address(season, budget)}&download=1").text.splitlines()
    return {name: Decimal(amount) for name, amount in (line.split(",") for line in lines)}


@pytest.fixture
def season(db):
    season = make_season(games=2, way_in="prolific", completion="C0DE")
    recruit(season, "insider", AWAY, agreement=20)
    recruit(season, "sure", HOME, agreement=90)
    recruit(season, "fan", HOME, agreement=85)
    return season


def test_the_budget_is_shared_at_closing_with_no_result(season, admin, time_machine):
    early = admin.get(f"{address(season, 10)}&download=1")
    assert "Come back once a week has closed" in early.text
    assert "id-insider" not in early.text
    time_machine.move_to(season.weeks.get().closes_at)
    # The scores are 0.789, -0.443 and -0.346, so the points are 1.232, 0 and 0.097.
    assert paid(admin, season, 10) == {"id-fan": Decimal("0.73"), "id-insider": Decimal("9.26")}
    assert "<strong>9.99</strong>" in admin.get(address(season, 10)).text
    assert paid(admin, season, "0.01") == {}


def test_an_excluded_ballot_earns_nothing_and_moves_nobody(season, admin, time_machine):
    recruit(season, "spoiler", AWAY, agreement=100)
    time_machine.move_to(season.weeks.get().closes_at)
    assert paid(admin, season, 10)["id-fan"] > 1
    admin.post("/seasons/cup/people/", {"ballots": Ballot.objects.last().pk, "reason": "Spite"})
    assert paid(admin, season, 10) == {"id-fan": Decimal("0.73"), "id-insider": Decimal("9.26")}


def test_equal_answers_share_evenly_with_three_outcomes(admin, time_machine):
    season = make_season(games=1, league="football", way_in="prolific", completion="C0DE")
    for name in "abc":
        recruit(season, name, HOME, expect_home=100, expect_draw=0, expect_away=0)
    time_machine.move_to(season.weeks.get().closes_at)
    assert list(paid(admin, season, 1).values()) == [Decimal("0.33")] * 3


def test_a_week_that_nobody_answered_pays_nobody(admin, time_machine):
    season = make_season(way_in="prolific", completion="C0DE")
    time_machine.move_to(season.weeks.get().closes_at)
    assert "0 people would get" in admin.get(address(season, 10)).text
