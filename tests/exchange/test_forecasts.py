import pytest
from django.core.management import CommandError

from crowdsurvey.exchange.forecasts import save_picks
from crowdsurvey.exchange.jobs import Summary
from crowdsurvey.forecasts.models import Forecast

EXPERTS = "expert,week,home,away,pick\n"


def forecasts(method):
    rows = Forecast.objects.filter(forecaster__method=method).order_by("fixture")
    return list(rows.values_list("p_home", "p_draw", "p_away"))


def test_an_experts_picks_are_certain_and_can_be_corrected_or_withdrawn(nfl, load):
    load("experts", EXPERTS + "Pat,1,Jets,Bills,Jets\nPat,1,Bears,Lions,Bears")
    assert forecasts("expert:Pat") == [(0, 0, 1), (1, 0, 0)]
    assert "1 changed" in load("experts", EXPERTS + "PAT,1,Bills,Jets,Bills")
    save_picks(nfl, {"Pat": {nfl.fixtures[1].pk: None}}, Summary("picks"))
    assert forecasts("expert:Pat") == [(1, 0, 0)]


def test_an_expert_cannot_pick_both_teams(nfl, load):
    with pytest.raises(CommandError, match=r"Row 3, column pick: .* row 2"):
        load("experts", EXPERTS + "Pat,1,Jets,Bills,Jets\nPat,1,Jets,Bills,Bills")


def test_probabilities_follow_their_teams(nfl, load):
    load("probabilities", "week,home,away,p_home\n1,Jets,Bills,70%", "--name", "model")
    assert forecasts("model") == [(0.3, 0, 0.7)]


def test_an_even_game_stays_a_tie_and_needs_its_draw(clubs, load):
    row = "\n1,Atlético,São Paulo,0.35,0.3"
    with pytest.raises(CommandError, match="no column p_draw"):
        load("probabilities", "week,home,away,p_home" + row, "--name", "model")
    load("probabilities", "week,home,away,p_home,p_draw" + row, "--name", "model")
    assert forecasts("model") == [(0.35, 0.3, 0.35)]


@pytest.mark.parametrize("name", ["elo", "Majority", "expert:Pat"])
def test_a_source_cannot_take_a_methods_name(nfl, load, name):
    with pytest.raises(CommandError, match="is kept for"):
        load("probabilities", "week,home,away,p_home\n1,Jets,Bills,0.7", "--name", name)


def test_ratings_feed_elo_at_once(nfl, load):
    load("ratings", 'team,rating\nBills,"1,535"\nJets,"1600,0"')
    assert forecasts("elo")[0] == (0.5, 0, 0.5)
