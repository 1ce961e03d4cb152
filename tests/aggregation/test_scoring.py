import math

import numpy as np
import pytest

from aggregation import decimal_odds, implied_probabilities, score


def test_three_outcome_scores_follow_their_definitions():
    scores = score([[0.4, 0.2, 0.4], [0.4, 0.2, 0.4], [1 / 3] * 3, [1, 0, 0]], [0, 1, 1, 2])
    assert scores.credit == pytest.approx([0.5, 0, 1 / 3, 0])
    assert scores.squared_error == pytest.approx([0.28, 0.48, 1 / 3, 1])
    assert scores.log_loss == pytest.approx(-np.log([0.4, 0.2, 1 / 3, 0.01]))
    assert scores.points_error == pytest.approx([0.25, 0, 0, 1])
    assert (scores.games, scores.ties) == (4, 3)
    assert scores.rmse == pytest.approx(math.sqrt(1.25 / 4))


@pytest.mark.parametrize("games", [slice(1, None), [1, 2], np.array([False, True, True])])
def test_scores_can_be_narrowed_to_some_games(games):
    scores = score([[0.9, 0.1], [0.5, 0.5], [0.2, 0.8]], [1, 1, 1])[games]
    assert (scores.games, scores.correct, scores.accuracy) == (2, 1.5, 0.75)
    assert scores.brier == pytest.approx(0.145)


def test_no_games_have_no_accuracy():
    scores = score([], [])
    assert scores.games == scores.correct == 0
    assert math.isnan(scores.accuracy)


def test_a_game_without_both_prices_has_no_market_probability():
    found = implied_probabilities(decimal_odds([[-110, -110], [None, 120], [300, -300]]))
    np.testing.assert_allclose(found, [[0.5, 0.5], [np.nan, np.nan], [0.25, 0.75]])
