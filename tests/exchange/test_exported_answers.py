import io

import pytest
from django.core.management import call_command

from crowdsurvey.survey.models import Answer, Ballot
from tests.exchange.samples import ANSWERS, CLUBS, NFL, answers

THREE = "participant,week,home,away,pick,expect_home,expect_draw,expect_away\n"
FIELDS = ["pick", "confidence", "agreement", "expect_home", "expect_draw", "ballot__knowledge"]


@pytest.mark.parametrize(
    ("fixtures", "given"),
    [
        (NFL, ANSWERS + "a,1,Bills,Jets,Jets,5,80.5,not at all\nb,1,Bills,Jets,Bills,,,"),
        (CLUBS, THREE + "a,1,Atlético,São Paulo,draw,50,30,20\nb,1,Atlético,São Paulo,home,,,"),
    ],
    ids=["two outcomes", "three outcomes"],
)
def test_our_own_export_imports_without_its_excluded_ballots(load, tmp_path, fixtures, given):
    for season in ("s", "copy"):
        load("fixtures", fixtures, season=season)
    load("answers", given)
    Ballot.objects.filter(participant__imported_id="b").update(exclusion="Too quick")
    call_command("export", "s", tmp_path / "answers.csv", stdout=io.StringIO())

    printed = load("answers", (tmp_path / "answers.csv").read_bytes(), season="copy")
    assert "1 ballot of 1 participant." in printed
    assert "Left out for being excluded: 1 answer." in printed
    kept = Answer.objects.filter(ballot__exclusion="").order_by("pk")
    original, copy = kept.values_list(*FIELDS)
    assert copy == original


def test_a_file_of_excluded_answers_alone_changes_nothing(nfl, load):
    printed = load("answers", "participant,week,home,away,pick,excluded\na,1,Bills,Jets,Jets,yes")
    assert "0 added" in printed
    assert answers() == []
