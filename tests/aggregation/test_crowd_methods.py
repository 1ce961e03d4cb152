import subprocess
import sys
from dataclasses import FrozenInstanceError

import numpy as np
import pandas as pd
import polars as pl
import pytest

from aggregation import (
    TIE,
    Forecasts,
    choose,
    confidence_weighted,
    majority,
    score_forecasts,
    shares,
    surprisingly_popular,
    tallies,
    vote_of_methods,
)


def test_the_library_imports_neither_django_nor_a_data_frame_library():
    code = "import aggregation, sys; print({'django', 'pandas', 'polars'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_surprisingly_popular_knows_45_capitals_where_the_majority_knows_26(shared):
    answers = pd.read_csv(shared / "data/capitals/answers.csv")
    truth = answers.set_index("question")["truth"]
    columns = answers["question"], answers["pick"]
    assert (
        score_forecasts(surprisingly_popular(*columns, answers["agreement"]), truth).correct == 45
    )
    assert score_forecasts(majority(*columns), truth).correct == 26


def test_a_missing_value_leaves_the_answer_out_of_that_method_only():
    question, pick = [1, 1, 1, 2, 3], [0, 1, 1, 0, None]
    assert majority(question, pick).size.tolist() == [3, 1]
    rated = tallies(question, pick, [5, None, 2, None, 3])
    assert (rated.question.tolist(), rated.tally.tolist()) == ([1], [[5, 2]])
    found = shares(question, pick, [np.nan, 60, 80, 90, 50])
    assert found.observed.tolist() == [[0, 1], [1, 0]]
    assert found.expected.tolist() == [[0.3, 0.7], [0.9, 0.1]]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    "agreement", [[62.5, 10, 70, 2.5], [60.1, 70.2, 90.3, 40], [100 / 3, 200 / 3, 50, 50]]
)
def test_fractional_agreement_ties_exactly(agreement, dtype):
    forecasts = surprisingly_popular([1] * 4, [0, 0, 1, 1], np.array(agreement, dtype))
    assert forecasts.probability.tolist() == [[0.5, 0.5]]
    assert forecasts.pick.tolist() == [None]


def test_three_outcomes_tie_exactly_where_floats_would_not():
    # One person scores 1 + n, and n others score n · (1 + 1/n).
    for n in range(1, 100):
        expected = [(100 - n, 0, n)] + [(1, 0, 99)] * n
        pick = [0] + [2] * n
        forecasts = surprisingly_popular([1] * (n + 1), pick, expected=expected, outcomes=range(3))
        assert forecasts.probability.tolist() == [[0.5, 0, 0.5]]


def test_long_columns_give_the_totals_of_a_group_by():
    random = np.random.default_rng(1)
    frame = pd.DataFrame(
        {
            "question": random.integers(10**6, 10**6 + 9, 300_000),
            "pick": random.integers(0, 2, 300_000),
            "rating": random.choice([1, 2, 5, np.nan], 300_000),
        }
    )
    sums = frame.groupby(["question", "pick"])["rating"].sum().unstack()
    found = tallies(frame["question"], frame["pick"], frame["rating"])
    assert found.question.tolist() == sums.index.tolist()
    assert found.tally.tolist() == sums.to_numpy().tolist()


def test_no_answers_give_no_forecasts():
    for forecasts in (
        majority([], [], outcomes=range(3)),
        confidence_weighted([1], [0], [None], outcomes=range(3)),
        surprisingly_popular([], [], expected=[], outcomes=range(3)),
        vote_of_methods([majority([], [], outcomes=range(3))]),
    ):
        assert forecasts.probability.shape == (0, 3)
        assert forecasts.to_dict()["pick"] == []
    assert len(vote_of_methods([])) == len(Forecasts([], [], [])) == 0
    assert len(surprisingly_popular([], [], [], outcomes=([], []))) == 0


def test_tied_and_missing_methods_abstain_from_the_vote():
    vote = vote_of_methods(
        [
            Forecasts([3, 1, 2], [[0.5, 0.5], [0.9, 0.1], [0.2, 0.8]], [1, 1, 1]),
            Forecasts([1, 4], [[0.4, 0.6], [0.7, 0.3]], [1, 1]),
            Forecasts([], [], []),
        ]
    )
    assert vote.question.tolist() == [1, 2, 4]
    assert vote.choice.tolist() == [TIE, 1, 0]
    assert vote.size.tolist() == [2, 1, 1]


def test_the_vote_keeps_the_labels():
    crowd = majority([1, 1, 1], ["a", "b", "b"])
    assert vote_of_methods([crowd, crowd]).pick.tolist() == ["b"]


def test_only_a_shared_top_probability_is_a_tie():
    assert choose([[0.4, 0.2, 0.4], [0.2, 0.6, 0.2]]).tolist() == [TIE, 1]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_forecasts_become_a_data_frame(frame):
    table = frame(majority(["x", "x", "y"], ["a", "b", "b"]).to_dict())
    assert list(table["tied"]) == [True, False]
    assert table["pick"][1] == "b"
    assert list(table["probability_1"]) == [0.5, 1]


def test_forecasts_cannot_be_changed():
    forecasts = majority([1, 1], [0, 1])
    with pytest.raises(FrozenInstanceError):
        forecasts.size = None
    with pytest.raises(ValueError, match="read-only"):
        forecasts.probability[0, 0] = 1
