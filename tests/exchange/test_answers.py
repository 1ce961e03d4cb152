import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from crowdsurvey.exchange.answers import spool
from crowdsurvey.exchange.answers.staging import Stage
from crowdsurvey.survey.models import Answer, Ballot, Participant
from tests.exchange.samples import ANSWERS, answers, games

FIRST = ANSWERS + "ann,1,Bills,Jets,BUF,5,80,very\nann,1,Bears,Lions,Detroit,2,40,\n"
STORED = [("ann", "Bills", 5, 80, 4), ("ann", "Lions", 2, 40, 4)]


def test_games_are_found_in_either_order_and_picks_by_any_name(nfl, load):
    load("answers", FIRST + "7.0,Week 1,NYJ,BUF,home,Very high confidence,62%,Not at all")
    assert answers() == [("7", "Jets", 5, 62, 1), *STORED]
    assert all(ballot.imported for ballot in Ballot.objects.all())


def test_three_shares_follow_their_teams(clubs, load):
    header = "participant,week,home,away,pick,expect_home,expect_draw,expect_away\n"
    load("answers", header + "1,1,Sao Paulo,Atletico,draw,50,30,20")
    stored = Answer.objects.values_list("pick", "expect_home", "expect_draw", "expect_away")
    assert stored.get() == (1, 20, 30, 50)
    with pytest.raises(CommandError, match=r"Row 2, column expect_home: .* sum to 100"):
        load("answers", header + "1,1,Sao Paulo,Atletico,draw,50,30,30")


def test_a_second_file_adds_and_corrects_without_losing_answers(nfl, load):
    load("answers", FIRST)
    assert "0 added, 0 changed, 2 unchanged" in load("answers", FIRST)
    second = ANSWERS + "ann,1,Bills,Jets,Bills,3,,\nann,2,Jets,Bears,Jets,1,10,slightly"
    assert "1 added, 1 changed, 0 unchanged" in load("answers", second)
    assert answers() == [("ann", "Bills", 3, 80, 4), ("ann", "Jets", 1, 10, 2), STORED[1]]
    load("answers", ANSWERS + "ann,1,Bills,Jets,Jets,,,extremely")
    assert answers() == [
        ("ann", "Jets", None, None, 5),
        ("ann", "Jets", 1, 10, 2),
        ("ann", "Lions", 2, 40, 5),
    ]
    assert (Ballot.with_staged.count(), Answer.objects.count()) == (2, 3)


def test_an_excluded_ballot_stays_excluded_when_corrected(nfl, load):
    load("answers", FIRST)
    Ballot.objects.update(exclusion="Took part twice")
    assert "1 changed" in load("answers", ANSWERS + "ann,1,Bills,Jets,Jets")
    assert Ballot.objects.get().exclusion == "Took part twice"


def test_answers_to_a_game_of_another_week_are_kept_unscored(nfl, load):
    file = ANSWERS + "bo,1,Dolphins,Bucs,Bucs,1,50,\ncy,1,TB,MIA,home,2,50,"
    assert "kept on a postponed fixture" in load("answers", file, "--dry-run")
    assert len(games()) == 4
    load("answers", file)
    stray = ("1", "2023-09-10 17:00", "Miami Dolphins v Tampa Bay Buccaneers", "postponed")
    assert stray in games()
    assert [answer[1] for answer in answers()] == ["Buccaneers"] * 2


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("ann,1,Jets,Bills,Jets,5,80,", "Row 4, column pick: Row 2 has another answer"),
        ("ann,1,Bears,Lions,Lions,2,40,slightly", "Row 4, column knowledge: Row 2 gives"),
        ("bo,1,Bills,Jets,Bears", "Row 4, column pick: “Bears” is neither"),
        ("bo,1,Bills,Jets,draw", "Row 4, column pick: A draw cannot"),
        ("bo,9,Bills,Jets,Jets", "Row 4, column week"),
        (",1,Bills,Jets,Jets", "Row 4, column participant: The cell is empty"),
        ("bo,1,Bills,Jets,Jets,6", "Row 4, column confidence"),
        ("bo,1,Bills,Jets,Jets,5,101", "Row 4, column agreement"),
    ],
)
def test_one_bad_row_refuses_the_file(nfl, load, row, message):
    with pytest.raises(CommandError, match=message):
        load("answers", FIRST + row)
    assert not Participant.objects.exists()


def test_proportions_and_codes_are_asked_about(nfl, load):
    file = ANSWERS + "ann,1,Bills,Jets,Bills,5,0.57,1"
    with pytest.raises(CommandError, match="--shares proportions"):
        load("answers", file)
    with pytest.raises(CommandError, match="--knowledge-codes"):
        load("answers", file, "--shares", "proportions")
    load("answers", file, "--shares", "proportions", "--knowledge-codes", "1=extremely,0=blank")
    assert answers() == [("ann", "Bills", 5, 57, 5)]


def test_rows_may_come_in_any_order(nfl, load, monkeypatch):
    monkeypatch.setattr(spool, "RUN_ROWS", 7)
    monkeypatch.setattr(spool, "GROUP_ROWS", 5)
    monkeypatch.setattr("crowdsurvey.exchange.tables.BATCH_ROWS", 3)
    picks = {"Bills": "1,Bills,Jets", "Lions": "1,Bears,Lions", "Jets": "2,Jets,Bears"}
    expected = sorted((f"p{n}", team, 1 + n % 5, n + 2, 4) for n in range(20) for team in picks)
    rows = [f"{who},{picks[team]},{team},{c},{a},very\n" for who, team, c, a, _ in expected]
    random.Random(1).shuffle(rows)
    load("answers", ANSWERS + "".join(rows[:25]))
    assert "35 added, 0 changed, 25 unchanged" in load("answers", ANSWERS + "".join(rows * 2))
    assert answers() == expected


def test_an_interrupted_import_shows_nothing_and_is_cleared_by_the_next(nfl, load, monkeypatch):
    def interrupt(stage):
        raise KeyboardInterrupt

    load("answers", FIRST)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(Stage, "publish", interrupt)
        load("answers", ANSWERS + "ann,1,Bills,Jets,Jets\nbo,1,Bills,Jets,Jets")
    assert (answers(), Ballot.with_staged.count()) == (STORED, 3)
    load("answers", FIRST)
    assert (Answer.objects.count(), Participant.objects.count()) == (2, 1)


@pytest.mark.django_db(transaction=True)
def test_imports_at_the_same_time_all_count(nfl, tmp_path):
    def run(pair):
        path = tmp_path / f"{pair}.csv"
        path.write_text(ANSWERS + "".join(f"{n},1,{pair},home\n" for n in range(300)))
        try:
            call_command("import_answers", "s", str(path))
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        list(pool.map(run, ["Bills,Jets", "Bears,Lions", "Jets,Bills"]))
    assert (Ballot.objects.count(), Ballot.with_staged.count()) == (300, 300)
    assert Answer.objects.count() == 600
