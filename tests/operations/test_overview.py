from datetime import timedelta

import pytest
from django.utils import timezone

from crowdsurvey.forecasts.methods import SEASON_METHODS
from crowdsurvey.forecasts.models import Forecast
from crowdsurvey.forecasts.tasks import refresh_season
from tests.builders import Person, make_season, sweep


@pytest.fixture
def season(db):
    return make_season(games=2)


def test_it_counts_started_and_finished_forms_by_knowledge(season, admin):
    Person(season).begin(5).finish()
    Person(season).begin(5)
    Person(season).begin(2)
    page = admin.get("/seasons/cup/")
    assert [row[1:] for row in page.context["levels"]] == [(2, 1), (0, 0), (0, 0), (1, 0), (0, 0)]
    assert "Closes in <strong>23\xa0hours" in page.text


def test_a_silent_worker_shows_there_and_in_the_health_check(season, admin, time_machine):
    sweep()
    assert admin.get("/health/").status_code == 200
    assert "Nothing needs your attention" in admin.get("/seasons/cup/").text
    time_machine.move_to(timezone.now() + timedelta(minutes=2))
    assert admin.get("/health/").json() == {"database": True, "worker": False}
    assert "nothing is counted or sent" in admin.get("/seasons/cup/").text


def test_a_failing_task_shows_and_the_sweep_repairs_it(season, admin, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setitem(SEASON_METHODS, "elo", lambda board: 1 / 0)
        refresh_season.apply([season.pk], throw=False)
    assert not Forecast.objects.exists()
    sweep()
    assert Forecast.objects.exists()
    assert "Failing: refresh_season" in admin.get("/seasons/cup/").text


def test_missing_results_show_and_are_mailed_about_once(season, admin, smtp, time_machine):
    for days in (2, 6, 7):
        time_machine.move_to(season.created_at + timedelta(days=days))
        sweep()
        assert "Week 1 lacks 2 results" in admin.get("/seasons/cup/").text
        assert len(smtp.received) == (days > 2)


class TestExpertsGrid:
    def send(self, admin, season, *rows):
        url = f"{season.weeks.get().get_absolute_url()}experts/"
        layout = admin.get(url).context["layout"]
        cells = [cell for row in rows for cell in row]
        return admin.post(url, {"layout": layout, "cell": cells}, follow=True)

    def shown(self, page):
        return [[value for _, value in row] for row in page.context["rows"] if row[0][1]]

    def test_picks_in_any_order_find_their_games_and_can_be_withdrawn(self, season, admin):
        page = self.send(admin, season, ["One", "team d", "Team A"], ["Two", "away", ""], [""] * 3)
        assert self.shown(page) == [["One", "Team A", "Team D"], ["Two", "Team B", ""]]
        page = self.send(admin, season, ["One", "", "Team D"])
        assert self.shown(page) == [["One", "", "Team D"], ["Two", "Team B", ""]]

    def test_a_fault_names_its_cell_saves_nothing_and_keeps_what_was_typed(self, season, admin):
        rows = [["One", "Team A", "Team C"], ["Two", "Team A", "Team B"], ["Three", "Taem A", ""]]
        page = self.send(admin, season, *rows)
        assert "Row 2, column Team C v Team D: The row has two picks" in page.text
        assert "Did you mean" in page.text
        assert self.shown(page) == rows
        assert not Forecast.objects.exists()
