"""Fixtures from a spreadsheet that an admin made, under headings of their own."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from crowdsurvey.seasons.creation import create_season
from crowdsurvey.seasons.models import Fixture, Season

GAMES = """\
1;15/01/2041;15:30;Köln;Mainz;Arena
1;16/01/2041;18:00;Bonn;Essen;Arena
2;22/01/2041;15:30;Mainz;Bonn;Arena
"""
READ = [
    ("1", "15 15:30", "Köln v Mainz"),
    ("1", "16 18:00", "Bonn v Essen"),
    ("2", "22 15:30", "Mainz v Bonn"),
]
GERMAN = f"Spielplan 2041;;;;;\n\nSpieltag;Datum;Anstoß;Heim;Gast;Ort\n{GAMES}".encode("cp1252")
PLAYED = "week,kickoff,home,away\n1,2020-05-02 15:30,Köln,Mainz\n1,2020-05-02 18:00,Bonn,Essen\n"


def stored():
    return [(f.week.name, f"{f.kickoff:%d %H:%M}", str(f)) for f in Fixture.objects.all()]


def results():
    return [fixture.result for fixture in Fixture.objects.all()]


def told(**columns):
    return [f"--column={ours}={theirs}" for ours, theirs in columns.items()]


@pytest.mark.parametrize("header", ["Matchday;Date;KO;Home;Away", "Round;Date;Kick-off;Home;Away"])
def test_the_usual_english_headings_need_no_question(load, header):
    assert "not read: “Venue”" in load("fixtures", f"{header};Venue\n{GAMES}")
    assert stored() == READ


def test_the_page_proposes_which_column_is_which(admin):
    create_season(Season(slug="s", league="football"), "test")
    file = SimpleUploadedFile("plan.csv", GERMAN)
    url = admin.post("/seasons/s/imports/", {"kind": "fixtures", "file": file}).url
    page = admin.get(url)
    assert "Heim (Köln, Bonn)" in page.text
    guess = page.context["form"].initial
    assert "already the home team" in admin.post(url, guess | {"away": "Heim"}).text
    admin.post(url, guess)
    admin.post(url, {"confirm": ""})
    assert stored() == READ


def test_the_page_remembers_the_columns_for_next_weeks_file(admin):
    create_season(Season(slug="s", league="football"), "test")
    chosen = {"week": "Spieltag", "date": "Datum", "time": "Anstoß", "home": "Gast", "away": "Heim"}
    for proposed in ("Heim", "Gast"):
        file = SimpleUploadedFile("plan.csv", GERMAN)
        url = admin.post("/seasons/s/imports/", {"kind": "fixtures", "file": file}).url
        assert admin.get(url).context["form"].initial["home"] == proposed
        admin.post(url, chosen)
        admin.post(url, {"confirm": ""})


def test_the_command_lists_the_columns_and_is_told_which_is_which(load):
    with pytest.raises(CommandError, match=r"(?s)Its columns are “Spieltag”, .*--column home="):
        load("fixtures", GERMAN)
    columns = {"week": "spieltag", "date": "Datum", "time": "Anstoß", "home": "Heim"}
    with pytest.raises(CommandError, match="no column “Gäste”"):
        load("fixtures", GERMAN, *told(**columns, away="Gäste"))
    load("fixtures", GERMAN, *told(**columns, away="Gast"))
    assert stored() == READ


def test_times_under_an_unknown_heading_are_never_dropped_for_midnight(load):
    content = f"Week;Date;Whistle;Home;Away;Venue\n{GAMES}"
    with pytest.raises(CommandError, match=r"no time of day\. Is it in “Whistle”"):
        load("fixtures", content)
    assert "No time of day is given for 3 games" in load("fixtures", content, *told(time=""))
    load("fixtures", content, *told(time="Whistle"))
    assert stored() == READ


def test_a_file_with_no_header_loses_no_game_to_one(load):
    with pytest.raises(CommandError, match="no header row"):
        load("fixtures", GAMES, *told(week="1", date="15/01/2041", home="Köln", away="Mainz"))


def test_weeks_can_follow_from_the_dates_and_stay_when_read_again(load):
    content = f"No;Date;Time;Home;Away;Venue\n{GAMES}"
    with pytest.raises(CommandError, match="no column week"):
        load("fixtures", content)
    load("fixtures", content, *told(week=""))
    assert "3 unchanged" in load("fixtures", content, *told(week=""))
    assert stored() == READ


def test_a_bare_date_keeps_the_time_that_is_known_on_that_day(load):
    load("fixtures", PLAYED)
    before = stored()
    load("fixtures", "week,date,home,away,home_score,away_score\n1,2020-05-02,Köln,Mainz,2,1")
    assert (stored(), results()) == (before, ["2–1", "scheduled"])


def test_results_and_postponements_need_no_dates(load):
    load("fixtures", PLAYED)
    before = stored()
    load("fixtures", "Week,Home,Away,Result\n1,Mainz,Köln,3 - 0\n1,Bonn,Essen,P-P")
    assert (stored(), results()) == (before, ["0–3", "postponed"])
    with pytest.raises(CommandError, match="has no game Bonn v Köln"):
        load("fixtures", "week,home,away,status\n1,Bonn,Köln,void")


def test_a_score_that_a_spreadsheet_made_a_date_is_refused(load):
    load("fixtures", PLAYED)
    with pytest.raises(CommandError, match=r"Row 3, column score: .* format the column as text"):
        load("fixtures", "week,home,away,score\n1,Köln,Mainz,0-0\n1,Bonn,Essen,2027-01-02")


def test_a_result_column_of_letters_is_left_unread(load):
    content = "week,kickoff,home,away,result\n1,2020-05-02 15:30,Köln,Mainz,H\n"
    assert "not read: “result”" in load("fixtures", content)


def test_a_new_date_that_leaves_a_game_in_its_old_week_or_postponed_is_pointed_out(load):
    rows = "week,kickoff,home,away,status\n1,2041-01-15 15:30,A,B,\n1,2041-01-15 15:30,C,D,\n"
    assert "far from" not in load("fixtures", f"{rows}1,2041-01-16 15:30,E,F,postponed")
    assert "but stays postponed" in load("fixtures", f"{rows}1,2041-01-17 15:30,E,F,")
    late = f"{rows}1,2041-02-17 15:30,E,F,scheduled"
    assert "E v F is far from the other games of its week" in load("fixtures", late)
    assert "far from" not in load("fixtures", late)
