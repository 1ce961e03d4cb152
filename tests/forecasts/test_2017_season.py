"""The study of Lee, Danileiko and Vi, against figures calculated independently from its data."""

import io
import json

import numpy as np
import pytest
from django.core.management import call_command
from scipy.stats import binom

# Correct, ties, games and, where there is a reference, the Brier score.
EXPECTED = {
    ("surprisingly_popular", "extremely"): (171.5, 1, 256, 0.2223),
    ("majority", "extremely"): (172.5, 9, 256, 0.2250),
    ("confidence_weighted", "extremely"): (169, 0, 256, 0.2282),
    ("surprisingly_popular", "all"): (162, 0, 256),
    ("majority", "all"): (162, 4, 256, 0.2231),
    ("confidence_weighted", "all"): (161, 0, 256),
    ("media_majority", None): (174, 0, 256, 0.2366),
    ("elo", None): (166, 0, 256, 0.2166),
    ("vote_of_methods", "extremely"): (173.5, 3, 256, 0.2717),
    ("coin_flip", None): (128, 256, 256, 0.25),
    ("market", None): (182, 2, 255, 0.2000),
}
# Our own Brier scores, as the docs give them. Nobody returned, so the panel methods are absent.
FITTED = {
    ("calibrated_crowd", "extremely"): 0.2171,
    ("calibrated_crowd", "all"): 0.2241,
    ("blend", "all"): 0.2152,
    ("blend_with_market", "all"): 0.2012,
}


def test_five_commands_give_the_reference_table_and_the_page_agrees(shared, admin):
    def run(command, *arguments):
        out = io.StringIO()
        call_command(command, "nfl-2017", *map(str, arguments), stdout=out)
        return out.getvalue()

    data = shared / "data"
    run("import_fixtures", data / "formats/nflverse_games.csv", "--year", 2017)
    run("import_ratings", data / "nfl2017/elo_start.csv")
    run("import_answers", data / "nfl2017/answers.csv")
    run("import_experts", data / "nfl2017/media_picks.csv")
    rows = {(r["method"], r["crowd"]): r for r in json.loads(run("leaderboard", "--format=json"))}

    assert len(rows) == len(EXPECTED) + len(FITTED) + 71
    for key, brier in FITTED.items():
        assert (rows[key]["games"], round(rows[key]["brier"], 4)) == (256, brier), key
    for key, expected in EXPECTED.items():
        found = [rows[key][name] for name in ("correct", "ties", "games", "brier")]
        assert found[: len(expected)] == pytest.approx(expected, abs=0.00005), key

    accuracy = json.loads(run("compare", "--format=json"))[0]
    assert accuracy["difference"] == pytest.approx(-1 / 256)
    # Ten games differ by a whole point and ten by a half, and a coin decides each one's side.
    whole, half = np.meshgrid(*[np.arange(11)] * 2)
    level = binom.pmf([whole, half], 10, 0.5).prod(axis=0)[2 * whole + half == 15].sum()
    assert accuracy["p_value"] == pytest.approx(1 - level)

    page = admin.get("/seasons/nfl-2017/leaderboard/")
    shown = [standing.scores.correct for standing in page.context["board"].standings]
    assert shown == [row["correct"] for row in rows.values()]
    assert "171.5" in page.text
    assert "Surprisingly popular  67.0%" in admin.get("/seasons/nfl-2017/leaderboard/race.svg").text

    fixtures = json.loads(run("fixtures", "--format=json"))
    assert [(f["week"], f["home"]) for f in fixtures if f["status"] != "final"] == [
        (1, "Miami Dolphins")
    ]
    assert fixtures[0]["kickoff"] == "2017-09-08T00:30:00Z"
