import io
import json
import random
import re
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from crowdsurvey.survey.models import Answer
from tests.exchange.samples import answers
from tests.exchange.surveys import WEEKLY, about, as_csv, export

MANUAL = (Path(__file__).parents[2] / "docs/mappings.md").read_text("utf-8")
EXAMPLES = dict(re.findall(r"```\w+ (\S+)\n(.*?)```", MANUAL, re.DOTALL))
STUDY = json.loads(EXAMPLES["study.json"])
WEEK_1 = about("Jets at Bills", "Lions at Bears")
CODED = WEEKLY | {"codes": {"pick": {"1": "first", "2": "second"}, "confidence": {"7": 5, "4": 1}}}


@pytest.fixture
def mapped(load, tmp_path):
    def run(content, mapping, *options, participants=None):
        (tmp_path / "mapping.json").write_text(json.dumps(mapping))
        if participants:
            (tmp_path / "people.csv").write_text(participants)
            options += ("--participants", str(tmp_path / "people.csv"))
        return load("answers", content, "--mapping", str(tmp_path / "mapping.json"), *options)

    return run


def test_the_manuals_examples_run(nfl, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in EXAMPLES.items():
        Path(name).write_text(content)
    for arguments in re.findall(r"crowdsurvey import_answers nfl (.*)", MANUAL):
        call_command("import_answers", "s", *arguments.split(), stdout=io.StringIO())
    assert answers() == [
        ("1", "Bills", 5, 86, 4),
        ("1", "Lions", 3, 55, 4),
        ("2", "Jets", 1, 40, 5),
        ("R_1", "Bills", 4, 80, 4),
        ("R_1", "Lions", 1, 45, 4),
        ("R_2", "Jets", 2, 30, 2),
    ]
    assert [mapping.name for mapping in nfl.mappings.all()] == ["study", "weekly"]


def test_the_study_as_published_gives_the_same_leaderboard(shared, db, tmp_path):
    def run(command, season, *arguments):
        out = io.StringIO()
        call_command(command, season, *map(str, arguments), stdout=out)
        return out.getvalue()

    data, published = shared / "data", shared / "data/nfl2017/as_published"
    (mapping := tmp_path / "study.json").write_text(EXAMPLES["study.json"])
    for season in ("tidy", "mapped"):
        run("import_fixtures", season, data / "formats/nflverse_games.csv", "--year", 2017)
    run("import_answers", "tidy", data / "nfl2017/answers.csv")
    second = ["--participants", published / "participants.csv"]
    run("import_answers", "mapped", published / "trials.csv", "--mapping", mapping, *second)
    tidy, mapped = (json.loads(run("leaderboard", s, "--format=json")) for s in ("tidy", "mapped"))
    assert mapped == tidy
    assert 171.5 in [row["correct"] for row in mapped]
    again = run("import_answers", "mapped", data / "nfl2017/answers.csv")
    assert "0 added, 0 changed, 25,700 unchanged" in again


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (0, "Jets,2,1", "Jets,3,1", "Row 4, column prediction: The mapping does not say what"),
        (0, "0.55", "55", "Row 3, column meta: “55” is not between 0 and 1"),
        (0, "Bears", "Beers", "Row 3, column option1: “Beers” is not a team"),
        (0, "meta", "mesa", "no column meta. If “mesa” is that column"),
        (1, "2,1,1", "2,1,7", "file of participants:\nRow 3, column knowledge: The mapping"),
        (1, "2,1,1", "1,1,1", "Row 3, column knowledge: Row 2 gives this participant another"),
    ],
)
def test_a_refusal_points_into_the_users_own_file(nfl, mapped, file, old, new, message):
    files = [EXAMPLES["trials.csv"], EXAMPLES["participants.csv"]]
    files[file] = files[file].replace(old, new)
    with pytest.raises(CommandError, match=message):
        mapped(files[0], STUDY, participants=files[1])
    assert answers() == []


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ([], "must be a JSON object"),
        (STUDY, "Send that file too"),
        (STUDY | {"colums": {}}, "cannot have “colums”"),
        (STUDY | {"columns": {"participant": "p"}}, "must name a column for week"),
        (STUDY | {"codes": {"pick": {"1": "draw"}}}, "must be one of home, away, blank"),
        (STUDY | {"columns": STUDY["columns"] | {"away": "option1"}}, "for both home and away"),
    ],
)
def test_a_faulty_mapping_is_explained(nfl, mapped, mapping, message):
    with pytest.raises(CommandError, match=message):
        mapped(EXAMPLES["trials.csv"], mapping)


@pytest.mark.parametrize("header_rows", [2, 3])
def test_previews_spam_and_non_responses_are_left_out_and_counted(nfl, mapped, header_rows):
    responses = ["0,R_a,2,7,80,-99,-99,-99", "1,R_b,1,4,5", "8,R_c,1,4,5", "2,R_d,1,4,5", "0,R_e"]
    printed = mapped(export(WEEK_1, *responses, header_rows=header_rows), CODED)
    assert answers() == [("R_a", "Bills", 5, 80, None)]
    assert "1 empty response, 1 preview, 1 spam response, 1 test response" in printed
    assert "picks for 1 game, and none for" in printed


def test_the_oldest_kind_of_export_is_read(nfl, mapped):
    names = ["ResponseID", "ResponseSet", "Name", "IPAddress", "Status"]
    rows = [["V1", "V2", "V3", "V6", "V7", "Q1"], names + WEEK_1, ["R_a", *"xxx0", 1, 4, 9]]
    mapped(as_csv(rows), CODED)
    assert answers() == [("R_a", "Jets", 1, 9, None)]


def test_a_saved_mapping_finds_next_weeks_games(nfl, mapped, load):
    mapped(export(WEEK_1, "0,R_a,1,7,80"), CODED, "--save-as", "weekly")
    questions = ["Any comments?", *about("on Sunday 17th: BUF v DET", "CHI v NYJ")]
    printed = load("answers", export(questions, "0,R_b,no,2,4,20,1,7,70"), "--mapping", "weekly")
    assert "Week 2: the file has picks for 2 games." in printed
    assert answers()[1:] == [("R_b", "Bears", 5, 70, None), ("R_b", "Lions", 1, 20, None)]


def test_games_are_found_from_picks_and_an_unclear_week_is_asked_for(nfl, mapped):
    with pytest.raises(CommandError, match=r"Week 1 and Week 2 alike.*\nAdd --week"):
        mapped(export(about(""), "0,R_a,Bills,Guess,50"), WEEKLY)
    mapped(export(about(""), "0,R_a,Bills,Guess,50"), WEEKLY, "--week", "2")
    mapped(export(about(""), "0,R_b,Bills,Guess,50", "0,R_c,Jets,Guess,50"), WEEKLY)
    weeks = Answer.objects.order_by("pk").values_list("fixture__week__name", flat=True)
    assert list(weeks) == ["2", "1", "1"]


def test_a_week_column_lets_one_survey_serve_every_week(nfl, mapped):
    mapping = WEEKLY | {"columns": WEEKLY["columns"] | {"week": "week"}}
    mapped(export(["Week", *about("")], "0,R_a,1,Jets,,", "0,R_a,Week 2,Jets,,"), mapping)
    assert sorted(answer.pick for answer in Answer.objects.all()) == [0, 2]


def test_three_shares_follow_the_teams_that_their_questions_name(clubs, mapped):
    columns = {"participant": "ResponseId", "pick": "result", "expect_draw": "each draw"}
    columns |= {"expect_home": "each *", "expect_away": "each *"}
    shuffler, expected = random.Random(1), {}
    for number in range(6):
        shares = shuffler.sample([("Atlético", 50), ("Draw", 30), ("São Paulo", 20)], 3)
        game = " v ".join(shuffler.sample(["Atletico", "Sao Paulo"], 2))
        questions = [f"{game}: result?", *(f"{game}: % for each? - {s}" for s, _ in shares)]
        pick = shuffler.randrange(3)
        row = [f"0,R_{number}", ["Atlético", "Draw", "São Paulo"][pick], *(n for _, n in shares)]
        mapped(export(questions, ",".join(map(str, row))), WEEKLY | {"columns": columns})
        expected[f"R_{number}"] = [pick, 50, 30, 20]
    fields = ["pick", "expect_home", "expect_draw", "expect_away"]
    stored = Answer.objects.values_list("ballot__participant__imported_id", *fields)
    assert {name: values for name, *values in stored} == expected


@pytest.mark.parametrize(
    ("questions", "responses", "message"),
    [
        (WEEK_1, ["0,R_a,1,7,80,1,7,120"], "Row 4, column Q6: “120” is not between"),
        (WEEK_1, ["0,R_a,1,7,80,1,3,50"], "Row 4, column Q5: The mapping does not say"),
        (WEEK_1, ["0,R_a,1,7,80", "0,R_a,2,7,80"], "Row 5, column Q1: Row 4 has another answer"),
        (WEEK_1, ["0,R_a,1,7,80", "192.0.2.9,R_b,1"], "Row 5, column Status: This is not"),
        (WEEK_1, ["1,R_a,1,7,80"], "no picks. Left out: 1 preview"),
        (about(""), ["0,R_a,1,7,80"], "Column Q1: neither its question nor its picks"),
        (WEEK_1[:3] + WEEK_1[4:], ["0,R_a,1,7,80"], "Q2 and Q4 both ask for confidence"),
        (WEEK_1[:5], ["0,R_a,1,7,80"], "column Q4 lacks a question worded “will agree”"),
    ],
)
def test_an_exports_fault_is_named_by_its_own_row_and_column(
    nfl, mapped, questions, responses, message
):
    with pytest.raises(CommandError, match=message) as refusal:
        mapped(export(questions, *responses), CODED)
    assert "192.0.2" not in str(refusal.value)


def test_personal_columns_cannot_be_mapped(nfl, mapped):
    mapping = CODED | {"columns": CODED["columns"] | {"participant": "IPAddress"}}
    with pytest.raises(CommandError, match="No column is named or worded “IPAddress”"):
        mapped(export(WEEK_1, "0,R_a,1,7,80"), mapping)


def test_questions_that_name_their_game_may_come_in_any_order(nfl, mapped):
    games = ["Jets at Bills", "Lions at Bears"]
    asked = ["How confident", "What % will agree", "Who will win"]
    questions = [f"{words}: {game}?" for words in asked for game in games]
    file = export([*questions, f"{questions[-1]} - Display Order"], "0,R_a,7,4,80,30,2,1,1|2")
    mapped(file.replace("Q7", "Q6_DO"), CODED)
    assert answers() == [("R_a", "Bills", 5, 80, None), ("R_a", "Lions", 1, 30, None)]


def test_someone_missing_from_the_file_of_participants_is_pointed_out(nfl, mapped):
    printed = mapped(
        EXAMPLES["trials.csv"], STUDY, participants="participant,week,knowledge\n1,1,5"
    )
    assert "lacks 1 row, first “2” in week 1" in printed
