import csv
import io

import pytest
from django.core.management import call_command

from tests.analysis.scripted import command, play
from tests.builders import make_season

# From JAGS with 60,000 draws: the five curves' probabilities, then alpha, beta, mu and sigma.
JAGS = {
    ("elo", None): ([0, 0.54, 0.09, 0.31, 0.06], 1, 0.96, 0.662, 0.106),
    ("surprisingly_popular", "extremely"): ([0, 0.31, 0.01, 0.64, 0.03], 0.80, 2.63, 0.619, 0.071),
    ("confidence_weighted", "extremely"): ([0, 0.04, 0.01, 0.73, 0.23], 0.78, 1.36, 0.807, 0.172),
    ("majority", "extremely"): ([0, 0.27, 0.15, 0.37, 0.22], 0.81, 1.47, 0.757, 0.091),
    ("media_majority", None): ([0, 0.11, 0.03, 0.68, 0.19], 0.78, 1.26, 0.983, 0.228),
}


def test_the_2017_season_gives_what_jags_gives(shared, admin):
    for name, file, *options in (
        ("import_fixtures", "formats/nflverse_games.csv", "--year=2017"),
        ("import_ratings", "nfl2017/elo_start.csv"),
        ("import_answers", "nfl2017/answers.csv"),
        ("import_experts", "nfl2017/media_picks.csv"),
    ):
        call_command(name, "nfl", str(shared / "data" / file), *options, stdout=io.StringIO())
    rows = command("calibration", season="nfl")

    ranked = command("leaderboard", season="nfl")
    # A coin flip never picks, so it has nothing to calibrate.
    assert set(rows) == {key for key in ranked if not key[0].startswith(("expert:", "coin_flip"))}
    for key, (models, alpha, beta, mu, sigma) in JAGS.items():
        assert rows[key]["models"] == pytest.approx(models, abs=0.03), key
        assert rows[key]["alpha"] == pytest.approx(alpha, abs=0.02), key
        assert rows[key]["beta"] == pytest.approx(beta, rel=0.1), key
        assert (rows[key]["mu"], rows[key]["sigma"]) == pytest.approx((mu, sigma), abs=0.01), key
    assert rows["majority", "extremely"]["games"] == 256 - 9
    page = admin.get("/seasons/nfl/analysis/calibration/").text
    assert "For Elo, the likeliest curve is deterministic" in page


def test_the_command_finishes_pending_work_and_its_csv_has_one_number_a_cell(db, time_machine):
    play(time_machine, refreshed=False, knowledge=1)
    lines = csv.DictReader(io.StringIO(command("calibration", form="csv")))
    line = next(line for line in lines if line["method"] == "majority")
    curves = [float(value) for name, value in line.items() if name.startswith("p_")]
    assert curves == command("calibration")["majority", "all"]["models"]
    assert sum(curves) == pytest.approx(1)


def test_a_season_without_results_has_no_rows(db):
    make_season()
    assert command("calibration") == {}


def test_with_three_outcomes_draws_are_set_aside_and_the_page_says_so(admin, time_machine):
    play(time_machine, league="football", games=6, skill=1)
    page = admin.get("/seasons/cup/analysis/calibration/?methods=majority")
    assert "draws are set aside" in page.text
    assert page.context["content"].tables[2].rows[0][:3] == ["Majority", "90–100%", "4 / 4"]
    assert "calibration.svg" in page.text
    assert "Majority" in admin.get("/seasons/cup/analysis/calibration.svg?methods=majority").text
