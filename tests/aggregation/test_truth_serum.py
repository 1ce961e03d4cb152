import numpy as np
import pytest

from aggregation import InputError, truth_serum


@pytest.mark.parametrize("width", [2, 3])
def test_scores_follow_the_formula_and_sum_to_nothing(width):
    random = np.random.default_rng(width)
    question, pick = random.integers(4, size=120), random.integers(width, size=120)
    expected = 0.02 + (1 - 0.02 * width) * random.dirichlet([1] * width, 120)
    scores = truth_serum(question, pick, expected=100 * expected, outcomes=range(width))
    for row, score in enumerate(scores):
        same = question == question[row]
        observed = np.bincount(pick[same]) / same.sum()
        geometric = expected[same].prod(axis=0) ** (1 / same.sum())
        information = np.log(observed / geometric)[pick[row]]
        assert score == pytest.approx(information + observed @ np.log(expected[row] / observed))
    assert np.bincount(question, scores) == pytest.approx(0, abs=1e-7)


def test_agreement_is_the_share_expected_for_ones_own_pick():
    picks, expected = ["a", "b", "b"], [(30, 70), (10, 90), (100, 0)]
    scores = truth_serum([1] * 3, picks, [30, 90, 0])
    assert np.isfinite(scores).all()
    assert scores == pytest.approx(
        truth_serum([1] * 3, picks, expected=expected, outcomes=picks[:2])
    )


def test_an_incomplete_answer_has_no_score_and_moves_no_other():
    scores = truth_serum([1] * 4, ["a", "b", "a", None], [30, 90, None, 10])
    assert np.isnan(scores[2:]).all()
    assert scores[:2].tolist() == truth_serum([1, 1], ["a", "b"], [30, 90]).tolist()


def test_a_percentage_out_of_range_is_refused():
    with pytest.raises(InputError, match=r"agreement\[1\] is 101"):
        truth_serum([1, 1], ["a", "b"], [30, 101])
