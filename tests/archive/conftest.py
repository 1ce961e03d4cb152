import io
from datetime import timedelta

import pytest
from django.core.management import call_command

from tests.builders import AWAY, HOME, Person, enter_result, make_season, sweep

FORMULA = "=HYPERLINK(1) Café"


@pytest.fixture
def run():
    def run(*arguments):
        out = io.StringIO()
        call_command(*map(str, arguments), stdout=out)
        return out.getvalue()

    return run


@pytest.fixture
def study(admin, time_machine):
    """A pre-registered Prolific study with one week played, and the next open and answered."""
    season = make_season(games=2, weeks=2, way_in="prolific", completion="C0DE")
    season.teams.filter(name="Team A").update(name=FORMULA)
    plan = {
        "method": "surprisingly_popular",
        "rival": "majority",
        "notes": '-1,\n\'"two"',
        "sure": "on",
    }
    admin.post("/seasons/cup/data/plan/", plan | {"crowd": season.crowds.get(slug="all").pk})
    season.people = [
        Person(season, {"PROLIFIC_PID": f"outsider{number}"})
        .begin(5, gender="woman")
        .finish(pick, agreement=share)
        for number, (pick, share) in enumerate([(HOME, 90), (HOME, 85), (AWAY, 20)])
    ]
    first = season.weeks.first()
    for fixture in first.fixtures.all():
        time_machine.move_to(fixture.kickoff)
        sweep()
    time_machine.move_to(first.closes_at + timedelta(days=1))
    for fixture in first.fixtures.all():
        enter_result(admin, fixture, home_score=1, away_score=2)
    sweep()
    season.people[0].reload()
    season.people[0].begin().finish(agreement=77)
    return season


@pytest.fixture
def exported(study, run, tmp_path):
    def export(name="out.zip", *options):
        run("export", "cup", tmp_path / name, *options)
        return tmp_path / name

    return export
