import html
import re
import subprocess
import sys

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from crowdsurvey.analysis.figures import FIGURES
from crowdsurvey.forecasts.refresh import refresh
from crowdsurvey.people.exclusions import set_exclusion
from crowdsurvey.seasons.schedule import changing
from crowdsurvey.survey.models import Ballot
from tests.analysis.scripted import play
from tests.analysis.studies import small_study, tables
from tests.builders import AWAY, HOME, enter_result, make_season, member

BASE = "/seasons/cup/analysis/"
FROM_THE_PAPER = ["knowledge", "among-experts", "disagreements", "overlap", "every-game"]


@pytest.fixture
def study(db):
    return small_study()


def downloads(page):
    return [html.unescape(url) for url in re.findall(r'href="([^"]+download=\w+)"', page.text)]


def test_returning_people_count_once_and_open_games_not_at_all(study, admin):
    found = tables(admin, "knowledge")
    assert found["Accuracy by knowledge"] == [
        ["Extremely knowledgeable", "3", "12", "66.7%", "28.9%"],
        ["Not knowledgeable at all", "1", "4", "50.0%", "–"],
    ]
    confidence = found["Picks that were right, by confidence"][0][1:]
    assert confidence == ["0.0% of 4", "–", "–", "100.0% of 2", "100.0% of 6"]
    # Nobody shares Dan's first pick, and one of the three others shares his second.
    assert found["Estimated and actual agreement"][1][1:] == ["4", "35.0%", "16.7%", "1.00"]


def test_a_crowd_is_judged_on_its_estimates_of_everybody(study, admin):
    everyone = tables(admin, "knowledge")["Estimated and actual agreement"]
    alone = tables(admin, "knowledge", people="crowd")["Estimated and actual agreement"]
    assert alone == everyone[:1]
    assert alone[0][3] == "50.0%"


def test_an_excluded_ballot_counts_nowhere_even_before_forecasts_catch_up(study, admin):
    assert len(tables(admin, "knowledge")["Accuracy by knowledge"]) == 2
    set_exclusion(study, Ballot.objects.filter(knowledge=1), "A bot", "test")
    for _ in ("before", "after"):
        (row,) = tables(admin, "knowledge")["Estimated and actual agreement"]
        assert row[3] == "66.7%"
        refresh(study)


def test_a_corrected_result_shows_without_the_answers_being_read_again(study, admin):
    tables(admin, "knowledge")
    enter_result(admin, study.fixtures.first(), home_score=0)
    refresh(study)
    with CaptureQueriesContext(connection) as queries:
        assert tables(admin, "knowledge")["Accuracy by knowledge"][1][3] == "75.0%"
        assert admin.get(f"{BASE}knowledge.svg").status_code == 200
    assert not [query for query in queries if "survey_answer" in query["sql"]]


def test_the_crowd_and_the_weeks_choose_what_is_counted(study, admin):
    def majority(**query):
        return tables(admin, "among-experts", methods="majority", **query)["The methods"]

    assert majority() == [["Majority", "2", "4", "50.0%", "0"]]
    assert majority(crowd="all", first="2") == [["Majority", "1.5", "2", "75.0%", "1"]]


def test_overlap_and_every_game_tell_a_tie_from_a_right_pick(study, admin):
    query = {"crowd": "all", "methods": ["confidence_weighted", "majority"]}
    (pair,) = tables(admin, "overlap", **query)["Games by who got them right"]
    assert pair == ["Confidence-weighted", "Majority", "2", "2", "0", "0", "4"]
    assert "Ties count as wrong here: 2 for Majority." in admin.get(f"{BASE}overlap/", query).text
    games = tables(admin, "every-game", **query)["Every game"]
    assert [row[3:] for row in games] == [["✓", "✓"], ["✓", "Tie"]] * 2


def test_disagreements_lead_to_their_games(study, admin):
    rows = tables(admin, "disagreements", last="1")["The games on which they disagree"]
    assert [" ".join(cell.split()) for row in rows for cell in row] == [
        *("1", "Team C v Team D", "0–1"),
        *("✓ Team D", "✓ Team D", "✗ Team C"),
    ]
    game = study.fixtures.filter(home__name="Team C").first()
    assert f"/games/{game.pk}/?crowd=extremely" in admin.get(f"{BASE}disagreements/").text


@pytest.mark.parametrize("figure", ["every-game", "calibration"])
def test_a_ticked_method_without_forecasts_is_named(figure, study, admin):
    query = {"crowd": "all", "methods": ["majority", "vote_of_methods"]}
    assert "these weeks: Vote of methods." in admin.get(f"{BASE}{figure}/", query).text


@pytest.mark.parametrize("figure", FROM_THE_PAPER)
def test_a_researcher_downloads_a_figure_marked_as_simulated(figure, db):
    researcher = member(small_study(simulated=True, outcome_count=3), "researcher")
    page = researcher.get(f"{BASE}{figure}/", {"crowd": "all", "last": "1"})
    assert "Exploratory" in page.text
    assert all("?crowd=all&last=1&" in url for url in downloads(page))
    svg, pdf = map(researcher.get, downloads(page))
    assert "Simulated data" in svg.text
    assert "<text" not in svg.text
    assert pdf["Content-Disposition"] == f'attachment; filename="cup-{figure}-all-week-1.pdf"'
    assert b"/FontFile2" in pdf.content
    assert b"/Type3" not in pdf.content


def test_each_selection_has_its_own_chart(study, admin):
    assert "Week 2" in admin.get(f"{BASE}every-game.svg").text
    assert "Week 2" not in admin.get(f"{BASE}every-game.svg?last=1").text


def test_the_game_and_race_charts_download_too(study, admin):
    urls = downloads(admin.get(f"/seasons/cup/games/{study.fixtures.first().pk}/"))
    urls += downloads(admin.get("/seasons/cup/leaderboard/"))
    assert [admin.get(url).content[:4] for url in urls] == [b"<?xm", b"%PDF"] * 4
    assert "Surprisingly popular: Team A ✓" in admin.get(urls[4]).text
    assert admin.get("/seasons/cup/leaderboard/race.svg?download=png").status_code == 404


def test_the_race_follows_the_chosen_crowd(study, admin):
    for crowd, majority in [("extremely", "50.0%"), ("all", "75.0%")]:
        page = admin.get("/seasons/cup/leaderboard/", {"crowd": crowd})
        chart = admin.get(downloads(page)[0])
        assert f"<!-- Majority  {majority} -->" in chart.text
        assert f"cup-race-{crowd}.svg" in chart["Content-Disposition"]


def test_the_planner_says_how_many_to_recruit_for_a_chosen_crowd(study, admin):
    page = admin.get(f"{BASE}planner/").text
    assert "a study with 3 people a week" in page
    assert "gave about 6 of 8 ballots. At that rate, recruit about 4 a week." in page
    assert "recruit" not in admin.get(f"{BASE}planner/", {"crowd": "all"}).text


def test_a_week_that_nobody_answered_is_left_out_but_can_be_analysed(study, admin):
    with changing(study):
        Ballot.objects.filter(week__name="2").delete()
        study.weeks.update(needs_aggregating=True)
    refresh(study)
    season = admin.get("/seasons/cup/leaderboard/").text
    assert "2 scored games in 1 week. Nobody answered 1 other week, which is left out." in season
    week = re.search(r'href="([^"]+)">2</a>', season)[1]
    (link,) = re.findall(r'href="([^"]+/evaluation/[^"]+)"', admin.get(week).text)
    assert admin.get(html.unescape(link)).context["selection"].span == "Week 2"
    for figure in FIGURES:
        assert admin.get(f"{BASE}{figure.slug}/", {"first": 2, "last": 2}).status_code == 200


def test_one_game_without_a_forecast_does_not_hide_the_lowest_error(admin, time_machine):
    season = play(time_machine)
    source = season.forecasters.create(kind="imported", method="Oracle")
    for game in season.fixtures.all()[1:]:
        source.forecasts.create(fixture=game, p_home=game.home_score, p_away=game.away_score)
    assert re.search(
        r"On 7 games shared by \d+ forecasters, Oracle has the lowest RMSE.*: 0.0000",
        admin.get(f"{BASE}evaluation/").text,
    )


def test_bare_picks_are_enough_for_the_figure_on_knowledge(admin):
    small_study({"ann": (None, [(HOME, None, None), (AWAY, None, None)])})
    assert tables(admin, "knowledge")["Accuracy by knowledge"] == [
        ["Knowledge not given", "1", "4", "100.0%", "–"]
    ]
    assert "r = –" in admin.get(f"{BASE}knowledge.svg?narrow&dark").text


@pytest.mark.parametrize("weeks", [0, 1])
def test_a_season_without_results_says_what_it_waits_for(weeks, admin):
    make_season(weeks=weeks)
    assert "Nothing to analyse yet" in admin.get(BASE).text
    for figure in FIGURES:
        assert admin.get(f"{BASE}{figure.slug}/").status_code == 200
    for figure in FROM_THE_PAPER:
        assert "has a result yet" in admin.get(f"{BASE}{figure}/").text
        assert admin.get(f"{BASE}{figure}.svg").status_code == 404


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("crowd=pundits", "There is no crowd “pundits”. Choose from: extremely, all."),
        ("last=3", "There is no surveyed or played week “3”. Choose from: 1, 2."),
        ("first=2&last=1", "Week 2 comes after Week 1."),
        ("methods=dice", "The season has no forecasts by “dice”."),
    ],
)
def test_a_bad_selection_is_explained(query, message, study, admin):
    for address in ("overlap/", "overlap.svg"):
        response = admin.get(f"{BASE}{address}?{query}")
        assert response.status_code == 400
        assert message in response.text


def test_the_web_server_starts_without_matplotlib(tmp_path, monkeypatch):
    monkeypatch.setenv("CROWDSURVEY_HOME", str(tmp_path))
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "crowdsurvey.settings")
    code = "import sys, django; django.setup(); import crowdsurvey.urls; print(*sys.modules)"
    assert "matplotlib" not in subprocess.check_output([sys.executable, "-c", code], text=True)
