import pytest
from django.core.cache import cache
from scipy import stats

from aggregation import games_needed
from crowdsurvey.analysis.crowd_size import curve
from crowdsurvey.analysis.forms import SelectionForm
from crowdsurvey.seasons.schedule import changing
from crowdsurvey.survey.models import Answer, Ballot
from tests.analysis.scripted import command, play


def steps(season):
    season.refresh_from_db()
    return {step.size: step for step in curve(SelectionForm(season, {}).selection())}


def test_a_majoritys_curve_is_what_drawing_without_replacement_gives(db, time_machine):
    season = play(time_machine, people=31, skill=0.6, weeks=2)
    right = [game.answers.filter(pick=game.outcome()).count() for game in season.fixtures.all()]
    found = steps(season)
    for size in (1, 5, 15, 31):
        expected = stats.hypergeom.sf(size // 2, 31, right, size).mean()
        assert found[size].results["majority"].accuracy == pytest.approx(expected, abs=0.025)
    cache.clear()
    assert steps(season) == found


@pytest.mark.parametrize("league", ["other", "football"])
def test_the_whole_crowd_scores_as_on_the_leaderboard(admin, time_machine, league):
    season = play(time_machine, people=6, skill=0.55, league=league)
    board, results = command("leaderboard"), steps(season)[6].results
    assert len(results) == 3
    for method, result in results.items():
        row = board[method, "extremely"]
        assert (result.accuracy, result.brier) == pytest.approx((row["accuracy"], row["brier"]))
    assert admin.get("/seasons/cup/analysis/crowd-size.svg").status_code == 200


def test_excluded_ballots_are_never_drawn(db, time_machine):
    season = play(time_machine, people=6)
    assert max(steps(season)) == 6
    with changing(season):
        Ballot.objects.filter(pk__in=Ballot.objects.all()[:2]).update(exclusion="Test ballots")
    assert max(steps(season)) == 4


def test_answers_with_only_a_pick_still_give_the_majoritys_curve(admin, time_machine):
    play(time_machine)
    Answer.objects.update(confidence=None, agreement=None)
    table = admin.get("/seasons/cup/analysis/crowd-size/").context["content"].tables[0]
    assert table.columns[:3] == ["People", "Majority", "Weeks with so many"]


def test_the_planner_counts_games_from_how_often_the_two_disagree(admin, time_machine):
    play(time_machine, skill=1)  # Elo, knowing no team, backs the home side: right in half.
    url = "/seasons/cup/analysis/planner/"
    page = admin.get(url, {"method": "majority", "rival": "elo", "edge": 10})
    games = games_needed(0.1, 0.5)
    row = [5, f"{games:,}", f"{5 * games:,}", "+50.0", "50.0%"]
    assert page.context["content"].tables[0].rows[-1] == row
    assert admin.get(f"{url[:-1]}.svg?rival=elo").status_code == 200
    assert "disagree too seldom" in admin.get(url).text
    assert "a number from 0.1 to 50" in admin.get(url, {"edge": "nan"}).text
