import csv
import io
import re
from collections import defaultdict
from importlib.metadata import version

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from crowdsurvey.analysis import report_queue
from crowdsurvey.analysis.figures import FIGURES
from crowdsurvey.people.exclusions import set_exclusion
from crowdsurvey.provenance import chain
from crowdsurvey.survey.models import Ballot
from tests.analysis.studies import small_study, tables
from tests.builders import enter_result, make_season, member, sweep

MARKUP = '--><img src="x"> $^$'
INDEX = "/seasons/cup/analysis/"
REPORT = f"{INDEX}report.html"


def run(*arguments):
    call_command(*map(str, arguments), stdout=io.StringIO())


def test_the_report_is_complete_and_refers_to_nothing_outside_itself(db):
    season = small_study(simulated=True)
    season.teams.filter(name="Team C").update(name=MARKUP)
    set_exclusion(season, Ballot.objects.filter(knowledge=1, week__name="1"), "Secret", "test")
    Ballot.objects.filter(knowledge=5, week__name="2").update(imported=True)
    researcher = member(season, "researcher")
    researcher.post(REPORT)
    sweep()
    response = researcher.get(REPORT)
    assert "cup-report-extremely-week-1-to-week-2.html" in response["Content-Disposition"]
    report = response.getvalue().decode()

    for expected in (version("crowdsurvey"), "Exploratory", "1 excluded ballot."):
        assert expected in report
    assert "3 ballots came from a file" in report
    assert chain.head(season).hash in report
    assert all(f"<h2>{figure.title}</h2>" in report for figure in FIGURES)
    assert report.count("<!-- Simulated data -->") == report.count("<svg") >= 5
    assert not re.search(r"Secret|\bann\b|<img|<script|<link", report)
    assert "--&gt;&lt;img" in report

    ids = re.findall(r' id="([^"]+)"', report)
    assert len(ids) == len(set(ids))
    targets = re.findall(r'href="([^"]*)"|url\(([^)]*)\)', report)
    assert {href or url for href, url in targets} <= {f"#{each}" for each in ids}
    counts = re.search(r'<th scope="row">Everyone</th>(.*?)</tr>', report)[1]
    assert re.findall(r">([^<]+)<", counts) == ["4", "7", "14", "14", "3.5", "3 to 4"]


@pytest.fixture
def written(monkeypatch):
    """The selections that were written up, with no time spent on drawing."""
    selections = []

    def write(selection):
        selections.append(selection)
        return f"Report {len(selections)}"

    monkeypatch.setattr(report_queue, "season_report", write)
    return selections


def test_the_worker_writes_a_report_once_for_each_state_and_selection(admin, written):
    season = small_study()
    assert "Prepare the season report" in admin.get(REPORT, follow=True).text
    assert "being prepared" in admin.post(REPORT, follow=True).text
    assert not written
    for address in (REPORT, f"{REPORT}?crowd=extremely&last=2", f"{REPORT}?crowd=all"):
        admin.post(address)
        sweep()
    assert [selection.crowd.slug for selection in written] == ["extremely", "all"]
    assert "Download the season report" in admin.get(INDEX).text
    assert admin.get(REPORT).text == "Report 1"

    enter_result(admin, season.fixtures.first(), home_score=0)
    assert "Prepare the season report" in admin.get(REPORT, follow=True).text
    admin.post(REPORT)
    sweep()
    assert admin.get(REPORT).text == "Report 3"
    assert season.reports.count() == 1


def test_a_report_of_a_season_that_changed_meanwhile_is_never_offered(admin, written, monkeypatch):
    season, write = small_study(), report_queue.season_report

    def interrupted(selection):
        enter_result(admin, season.fixtures.first(), home_score=5 + len(written))
        return write(selection)

    monkeypatch.setattr(report_queue, "season_report", interrupted)
    admin.post(REPORT)
    sweep()
    sweep()
    assert "could not be written" in admin.get(REPORT, follow=True).text
    monkeypatch.setattr(report_queue, "season_report", write)
    admin.post(REPORT)
    sweep()
    assert admin.get(REPORT).text == "Report 4"


def test_the_command_takes_a_crowd_and_weeks_whose_names_hold_dashes(db, tmp_path):
    small_study(outcome_count=3).weeks.filter(name="2").update(name="Semi-final")
    run("report", "cup", tmp_path / "r.html", "--crowd=all", "--weeks=Semi-final-semi-final")
    report = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "<dd>Semi-final</dd>" in report
    assert "<dd>Everyone." in report
    assert "2 scored games in 1 week" in report


def test_an_empty_seasons_report_says_what_is_missing(db, tmp_path):
    make_season(weeks=0)
    run("report", "cup", tmp_path / "r.html")
    assert "Not shown. No game" in (tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "option", "message"),
    [
        (
            "r.html",
            "--weeks=1-9",
            "“1-9” is not a week or a range such as 1-8. The weeks are: 1, 2",
        ),
        ("r.html", "--weeks=2-1", "Week 2 comes after Week 1"),
        ("r.html", "--crowd=pundits", "There is no crowd “pundits”"),
        ("r.pdf", "--weeks=1", "must end in .html"),
        ("absent/r.html", "--weeks=1", "Cannot write .*No such file"),
    ],
)
def test_the_command_names_what_is_wrong_and_writes_nothing(name, option, message, db, tmp_path):
    make_season(weeks=2)
    with pytest.raises(CommandError, match=message):
        run("report", "cup", tmp_path / name, option)
    assert not list(tmp_path.iterdir())


def read(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_2017_figures_agree_with_plain_loops_over_its_files(shared, admin):
    data = shared / "data"
    run("import_fixtures", "nfl", data / "formats/nflverse_games.csv", "--year=2017")
    run("import_answers", "nfl", data / "nfl2017/answers.csv")
    run("import_experts", "nfl", data / "nfl2017/media_picks.csv")
    season = admin.get("/seasons/nfl/analysis/").context["season"]
    winners = {
        (game.week.name, frozenset([game.home.name, game.away.name])): game.side(game.outcome())
        for game in season.fixtures.filter(status="final").select_related("week", "home", "away")
    }
    games = defaultdict(list)
    for row in read(data / "nfl2017/answers.csv"):
        games[row["week"], frozenset([row["home"], row["away"]])].append(row)
    records, estimates = defaultdict(list), []
    for game, winner in winners.items():
        picks = [row["pick"] for row in games[game]]
        for row in games[game]:
            if row["knowledge"] == "extremely":
                records[row["participant"]].append(row["pick"] == winner)
                actual = (picks.count(row["pick"]) - 1) / (len(picks) - 1)
                estimates.append((float(row["agreement"]), actual))
    accuracy = [np.mean(record) for record in records.values()]

    found = tables(admin, "knowledge", "nfl")
    experts, extremely = found["Accuracy by knowledge"][:2]
    assert experts[1] == "71"
    assert extremely[1:5] == [
        *(f"{len(accuracy):,}", f"{len(estimates):,}"),
        *(f"{np.mean(accuracy):.1%}", f"{np.std(accuracy, ddof=1):.1%}"),
    ]
    correlation = np.corrcoef(np.transpose(estimates))[0, 1]
    assert found["Estimated and actual agreement"][0][-1] == f"{correlation:.2f}"

    totals = defaultdict(int)
    for row in read(data / "nfl2017/media_picks.csv"):
        winner = winners.get((row["week"], frozenset([row["home"], row["away"]])))
        totals[row["expert"]] += row["pick"] == winner
    standing = [
        sum(np.sign(total - 174) == side for total in totals.values()) for side in (-1, 0, 1)
    ]
    among = tables(admin, "among-experts", "nfl", measure="count", methods="media_majority")
    assert among["The methods"] == [
        ["Media majority", "174", "256", "68.0%", "0", *map(str, standing)]
    ]
    assert "Media experts" in admin.get("/seasons/nfl/analysis/among-experts.svg").text
