"""Names and numbers as people and spreadsheets retype them mean the same, or are pointed out."""

import pytest
from django.core.management import CommandError

from tests.exchange.samples import ANSWERS, answers

PICKS = "expert,week,home,away,pick\n"


def answered_by(*names):
    return ANSWERS + "".join(f'"{name}",1,Bills,Jets,Bills,5,80,very\n' for name in names)


def test_an_expert_stays_one_person_under_a_curly_apostrophe(load, nfl):
    load("experts", f"{PICKS}Pat O'Neil,1,Bills,Jets,Jets\nPAT O’NEIL,1,Bears,Lions,Bears\n")
    load("experts", f"{PICKS}Pat O’Neil,2,Jets,Bears,Jets\n")
    expert = nfl.forecasters.get(kind="expert")
    assert (expert.method, expert.forecasts.count()) == ("expert:Pat O'Neil", 3)


@pytest.mark.parametrize(("one", "other"), [("Ann", "ann"), ("007", "7"), ("1001", "1,001")])
def test_participants_who_may_be_one_are_pointed_out(load, nfl, one, other):
    assert "two people" not in load("answers", answered_by(one, "bo", "0", "?"))
    assert f"“{other}” and “{one}” are taken for two people." in load("answers", answered_by(other))


@pytest.mark.parametrize(
    ("name", "cause"),
    [("1.23457E+11", "has rounded it"), ("#REF!", "formula's error"), ("n/a", "for a blank")],
)
def test_a_name_that_a_spreadsheet_has_lost_is_refused(load, nfl, name, cause):
    with pytest.raises(CommandError, match=f"Row 2, column participant: .*{cause}"):
        load("answers", answered_by(name))


def test_a_point_groups_thousands_in_a_rating(load, nfl):
    load("ratings", "team;rating\nBills;1.498\nJets;1.612,5\nLions;987.125\n")
    rated = nfl.teams.exclude(imported_rating=None).values_list("imported_rating", flat=True)
    assert sorted(rated) == [987.125, 1498, 1612.5]


def test_wide_letters_and_colour_codes_change_nothing(load, nfl):
    load("answers", f"{ANSWERS}\x1b[32mZoë\x1b[0m,1,Bills,Jets,Bills,5,80,ｖｅｒｙ\n")
    assert answers() == [("Zoë", "Bills", 5, 80, 4)]
