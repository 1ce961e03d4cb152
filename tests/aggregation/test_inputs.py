import re
from datetime import datetime
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest

from aggregation import (
    Forecasts,
    InputError,
    choose,
    confidence_weighted,
    decimal_odds,
    elo,
    implied_probabilities,
    majority,
    score,
    score_forecasts,
    surprisingly_popular,
    tallies,
    vote_of_methods,
)

ANY_COLUMN = [list, tuple, np.array, pd.Series, partial(pd.Series, dtype="category"), pl.Series]
TEXT = [
    *ANY_COLUMN,
    partial(pd.Series, dtype="string"),
    partial(pd.Series, dtype=object),
    partial(pl.Series, dtype=pl.Categorical),
    partial(pl.Series, dtype=pl.Enum(["z", "y", "x", "c", "b", "a"])),
]
NUMBERS = [
    *ANY_COLUMN,
    partial(np.array, dtype=float),
    partial(pd.Series, dtype="Int64"),
    partial(pd.Series, dtype="Float32"),
    partial(pl.Series, dtype=pl.UInt8),
    lambda values: [pd.NA if value is None else value for value in values],
    lambda values: np.ma.masked_equal([9 if value is None else value for value in values], 9),
]


@pytest.mark.parametrize("column", TEXT)
def test_text_columns_of_every_kind_give_the_same_forecasts(column):
    question, pick = column(["y", "x", "y", "y", "x"]), column(["c", "a", "c", "b", None])
    forecasts = majority(question, pick, outcomes=(column(list("babba")), column(list("cbccb"))))
    assert forecasts.question.tolist() == ["x", "y"]
    assert forecasts.pick.tolist() == ["a", "c"]
    assert forecasts.probability.tolist() == [[1, 0], [1 / 3, 2 / 3]]
    assert majority(question, pick).outcomes.tolist() == [["a", "b", "c"]] * 2


@pytest.mark.parametrize("column", NUMBERS)
def test_number_columns_of_every_kind_give_the_same_tallies(column):
    found = tallies(
        column([200, 7, 7, 7, 7]), column([1, 0, 1, None, 1]), column([2, 5, 3, 4, None])
    )
    assert found.question.tolist() == [7, 200]
    assert found.tally.tolist() == [[5, 3], [0, 2]]


@pytest.mark.parametrize(
    "question",
    [
        np.array([127, -128], np.int8),
        np.array([-1, -3]),
        np.array([2**64 - 1, 2**64 - 2], np.uint64),
        np.array([10**15, 0]),
        [(2, "a"), (1, "b")],
        pl.Series([datetime.fromisoformat("2017-09-08"), datetime.fromisoformat("2017-09-07")]),
    ],
)
def test_questions_can_be_any_sortable_labels(question):
    forecasts = majority(question, [True, False])
    assert forecasts.question.tolist() == list(question)[::-1]
    assert forecasts.pick.tolist() == [False, True]


@pytest.mark.parametrize(
    "frame", [pd.DataFrame, lambda data: pd.DataFrame(data, dtype="Int64"), pl.DataFrame]
)
def test_expected_shares_can_be_a_data_frame_beside_team_columns(frame):
    expected = frame({"home": [70, 60, None], "draw": [20, 20, None], "away": [10, 20, None]})
    forecasts = surprisingly_popular(
        [1] * 3,
        ["Spurs", "Leeds", "draw"],
        expected=expected,
        outcomes=(["Spurs"] * 3, "draw", ["Leeds"] * 3),
    )
    assert (forecasts.pick.tolist(), forecasts.size.tolist()) == (["Leeds"], [2])


Q, P = [1, 1], [0, 1]
three = partial(surprisingly_popular, Q, P, outcomes=range(3))
REFUSALS = {
    "pick: has 1 rows, but question has 2": lambda: majority(Q, [0]),
    "question[1] is None: must not be missing": lambda: majority([1, None], P),
    "question: must be one column": lambda: majority("ab", P),
    "question: must hold one kind of label": lambda: majority([1, "1"], P),
    "pick[1] is 2: must be one of the outcomes": lambda: majority(Q, np.array([0, 2]), outcomes=P),
    "pick[0] is -1: must be one of": lambda: majority(Q, np.array([-1, 0]), outcomes=P),
    "pick[1] is 'a': must be one of its question's": lambda: majority(
        [1, 2], ["a", "a"], outcomes=(["a", "c"], ["b", "d"])
    ),
    "outcomes[0][1] is 'c': differs": lambda: majority(Q, ["a", "b"], outcomes=(["a", "c"], "b")),
    "outcomes[1][0] is 'a': repeats": lambda: majority([1], ["a"], outcomes=(["a"], ["a"])),
    "outcomes: cannot be told from the picks": lambda: majority([1, 1, 2, 2], list("abcd")),
    "outcomes: must list 2 or 3": lambda: majority(Q, P, outcomes=range(4)),
    "outcomes: must be given with expected": lambda: surprisingly_popular(
        Q, P, expected=[[50, 50]] * 2
    ),
    "confidence[1] is 6: must be a whole number": lambda: confidence_weighted(
        Q, P, np.array([1, 6])
    ),
    "confidence[0] is 2.5": lambda: confidence_weighted(Q, P, [2.5, None]),
    "agreement[1] is 101.0: must be a percentage": lambda: surprisingly_popular(Q, P, [None, 101]),
    "agreement[0] is 'most': must be a number": lambda: surprisingly_popular(Q, P, ["most", 1]),
    "probably proportions": lambda: surprisingly_popular(Q, P, [0.6, 1]),
    "give either agreement": lambda: surprisingly_popular(Q, P),
    "with three, give expected": lambda: three([50, 50]),
    "expected[1] is [50.0, 30.0, 30.0]: must be percentages that sum": lambda: three(
        expected=[[33.3] * 3, [50, 30, 30]]
    ),
    "must give every share or none": lambda: three(expected=[[50, 50, None]] * 2),
    "expected: has 2 columns for 3": lambda: three(expected=[[50, 50]] * 2),
    "question[0] is 1: appears more than once": lambda: Forecasts(Q, [[1, 0]] * 2, Q),
    "probability[0] is [0.5, 0.2]: must sum to 1": lambda: choose([[0.5, 0.2]]),
    "probability[0] is [nan, nan]": lambda: score([[None, None]], [0]),
    "outcome[0] is -1.0: must be an outcome index": lambda: score([[1, 0]], [-1]),
    "truth: question 1 has 'x'": lambda: score_forecasts(majority(Q, P), {1: "x"}),
    "give every method the same outcomes": lambda: vote_of_methods(
        [majority(Q, P), majority(Q, P, outcomes=(1, 0))]
    ),
    "odds[0] is [0.5, 2.0]": lambda: implied_probabilities([[0.5, 2]]),
    "american[1] is 1.9": lambda: decimal_odds([100, 1.9]),
    "a team cannot play itself": lambda: elo(["a"], ["a"], [1], [0]),
    "give both scores or neither": lambda: elo(["a"], ["b"], [1], [None]),
    "start[0] is None: must be a time": lambda: elo(["a"], ["b"], [1], [0], start=[None]),
    "duration: must be a timedelta": lambda: elo(
        ["a"], ["b"], [1], [0], start=[pd.Timestamp("2017")], duration=3
    ),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_bad_input_is_refused_with_its_place_and_cause(message):
    with pytest.raises(InputError, match=re.escape(message)):
        REFUSALS[message]()


def test_a_bad_value_deep_in_a_long_column_is_located():
    agreement = np.full(300_000, 50.0)
    agreement[277_777] = -1
    zeros = np.zeros(300_000, int)
    with pytest.raises(InputError) as caught:
        surprisingly_popular(zeros, zeros, agreement, outcomes=range(2))
    error = caught.value
    assert (error.column, error.position, error.value) == ("agreement", 277_777, -1)


@pytest.mark.parametrize("kind", ["i1", "u1", ">i4", "i8", "u8", "f4", "f8"])
def test_percentages_of_any_numeric_type_give_the_same_and_are_checked_alike(kind):
    found = surprisingly_popular([1, 1, 1], [0, 1, 1], np.array([20, 90, 100], kind))
    assert found.probability[0].tolist() == pytest.approx([11 / 15, 4 / 15])
    for bad in (-1, 101):
        with pytest.raises(InputError, match=r"agreement\[1\]"):
            surprisingly_popular([1, 1], [0, 1], np.array([50, bad]).astype(kind))
