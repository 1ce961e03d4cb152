"""Columns long enough to be shared among threads."""

import numpy as np
import pandas as pd
import pytest

import aggregation

ROWS = 1_100_000


@pytest.fixture(autouse=True, params=[1, 2, 3, 16])
def cores(request, monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: request.param)


@pytest.fixture
def answers():
    random = np.random.default_rng(5)
    return pd.DataFrame(
        {
            "question": random.integers(0, 7, ROWS),
            "pick": random.integers(0, 2, ROWS),
            "confidence": random.choice([1, 2, 3, 4, 5, np.nan], ROWS),
            "agreement": random.choice([0, 12.5, 60, 100, np.nan], ROWS),
        }
    )


def test_every_answer_is_summed_once(answers):
    found = aggregation.crowd_methods(**answers)

    by_question = answers.groupby("question")
    assert found["majority"].size.tolist() == by_question.size().tolist()
    assert found["surprisingly_popular"].size.tolist() == by_question.agreement.count().tolist()
    tally = answers.pivot_table("confidence", "question", "pick", aggfunc="sum").to_numpy()
    assert found["confidence_weighted"].probability == pytest.approx(
        tally / tally.sum(axis=1, keepdims=True), abs=1e-12
    )
    estimated = answers.dropna(subset="agreement")
    expected = estimated.agreement.where(estimated.pick == 1, 100 - estimated.agreement) / 100
    surprise = (estimated.pick - expected).groupby(estimated.question).mean().to_numpy()
    assert found["surprisingly_popular"].probability[:, 1] == pytest.approx(
        0.5 + surprise, abs=1e-12
    )


@pytest.mark.parametrize("rows", [[ROWS - 1], [500_000, 900_000], [3, ROWS - 1]])
def test_the_first_bad_row_is_the_one_named(answers, rows):
    answers.loc[rows, "confidence"] = 6
    with pytest.raises(aggregation.InputError) as refused:
        aggregation.crowd_methods(**answers)
    assert refused.value.position == rows[0]
