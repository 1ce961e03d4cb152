import html
import re
from math import log

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from crowdsurvey.forecasts.leaderboard import as_rows, leaderboard
from crowdsurvey.survey.models import Ballot
from tests.analysis.scripted import command, play

URL = "/seasons/cup/leaderboard/"
BADGE = '<span class="badge">Pre-registered</span>'


def shown(page):
    return {standing.key: (standing.rank, beaten) for standing, beaten in page.context["rows"]}


def add(season, kind, name, right):
    """A forecaster who calls the first `right` games correctly."""
    forecaster = season.forecasters.create(kind=kind, method=name)
    for place, game in enumerate(season.fixtures.order_by("kickoff")):
        home = (game.home_score > game.away_score) == (place < right)
        forecaster.forecasts.create(fixture=game, p_home=home, p_away=not home)


def test_the_short_board_ranks_one_crowd_and_the_rest_is_a_click_away(admin, time_machine):
    season = play(time_machine, skill=0)
    add(season, "imported", "Model", 7)
    add(season, "expert", "expert:Best", 8)
    add(season, "expert", "expert:Middling", 6)
    short = shown(admin.get(URL))
    assert (short["Model", None], short["elo", None]) == ((1, 1), (2, 0))
    assert {crowd for _, crowd in short} == {"extremely", None}
    rows = command("leaderboard", "--crowd=extremely")
    assert {key: row["rank"] for key, row in rows.items()} == {k: v[0] for k, v in short.items()}
    everyone = shown(admin.get(URL, {"crowd": "all"}))
    assert ("majority", "all") in everyone
    assert ("blend", "all") not in everyone
    full = shown(admin.get(f"{URL}?full"))
    assert {key: rank for key, (rank, _) in full.items()} == {
        key: row["rank"] for key, row in command("leaderboard").items()
    }
    assert full["Model", None] == (2, 1)
    assert admin.get(URL, {"crowd": "nobody"}).status_code == 404


def test_everyone_is_shown_when_nobody_is_extremely_knowledgeable(admin, time_machine):
    play(time_machine, knowledge=2)
    assert ("majority", "all") in shown(admin.get(URL))


def test_only_the_planned_result_over_the_whole_season_is_not_exploratory(admin, time_machine):
    season = play(time_machine, weeks=2, plan=("majority", "all", "elo"))

    def planned(*options):
        return [k for k, row in command("leaderboard", *options).items() if not row["exploratory"]]

    assert planned() == [("majority", "all")]
    assert planned("--week=1") == planned("--common=elo") == planned("--result=final") == []
    assert admin.get(URL).context["crowd"].slug == "all"
    game = admin.get(f"/seasons/cup/games/{season.fixtures.first().pk}/")
    assert game.context["shown"].crowd.slug == "all"
    assert admin.get(URL).text.count(BADGE) == 1
    assert admin.get(URL, {"crowd": "extremely"}).text.count(BADGE) == 1
    assert BADGE not in admin.get(f"{URL}{season.weeks.first().pk}/").text
    Ballot.objects.filter(pk=Ballot.objects.first().pk).update(exclusion="Looked odd")
    assert planned() == []


def test_rows_carry_the_interval_and_the_log_score_for_any_weeks(db, time_machine):
    season = play(time_machine, weeks=3, skill=1)
    rows = as_rows(leaderboard(season, weeks=list(season.weeks.all())[1:]))
    row = next(row for row in rows if row["method"] == "majority")
    assert (row["games"], row["accuracy_high"]) == (16, 1)
    assert row["accuracy_low"] == pytest.approx(16 / (16 + 1.96**2), abs=1e-4)
    assert row["log_score"] == pytest.approx(-log(0.99))


def test_a_lead_is_judged_more_strictly_than_a_pair_chosen_beforehand(admin, time_machine):
    season = play(time_machine, skill=1)
    add(season, "imported", "Poor", 2)
    for url in (URL, f"{URL}{season.weeks.get().pk}/?crowd=all"):
        lead = "6 games ahead of Poor over 8 shared games; chance would"
        link = re.search(rf'{lead} often do that\. <a href="(.*?)"', admin.get(url).text)[1]
        assert f"{lead} rarely do that" in admin.get(html.unescape(link)).text


def test_more_forecasters_cost_no_more_queries(admin, time_machine, django_assert_num_queries):
    season = play(time_machine)
    admin.get(URL)
    with CaptureQueriesContext(connection) as before:
        admin.get(URL)
    count = len(before)
    for number in range(5):
        add(season, "imported", f"Model {number}", number)
    with django_assert_num_queries(count):
        admin.get(URL)
