"""Intervals and tests keep their promises, by enumeration and by seeded simulation."""

import itertools

import numpy as np
import pytest
from scipy import stats

import aggregation
from aggregation import accuracy_interval, compare_accuracy, compare_losses, games_needed


def rivals(random, games, noise=(0.5, 0.5)):
    """Two forecasters who see each game's true log-odds through noise, and their scores."""
    truth = random.normal(0, 0.8, games)
    outcome = (random.random(games) > stats.logistic.cdf(truth)).astype(int)
    for sd in noise:
        home = 1 / (1 + np.exp(-truth - random.normal(0, sd, games)))
        home = home.round(1)  # As a crowd of ten would vote.
        yield aggregation.score(np.column_stack([home, 1 - home]), outcome)


def seasons(games, count=2000, **how):
    a, b = rivals(np.random.default_rng(games), games * count, **how)
    parts = [slice(start, start + games) for start in range(0, len(a), games)]
    return a, b, [(a[part], b[part]) for part in parts]


@pytest.mark.parametrize("games", [16, 256])
def test_an_accuracy_interval_covers_the_truth_95_times_in_100(games):
    whole, _, each = seasons(games)
    intervals = [accuracy_interval(a.correct, games) for a, _ in each]
    assert 0.94 <= np.mean([low <= whole.accuracy <= high for low, high in intervals]) <= 0.99


def test_the_accuracy_interval_is_wilsons():
    for correct in (0, 7, 16):
        expected = stats.binomtest(correct, 16).proportion_ci(method="wilson")
        assert accuracy_interval(correct, 16) == pytest.approx(tuple(expected))


def test_the_test_of_accuracy_counts_every_swap_even_with_ties():
    random = np.random.default_rng(0)
    signs = np.array(list(itertools.product([-1, 1], repeat=10)))
    for _ in range(100):
        a, b = random.choice([0, 1 / 3, 1 / 2, 1], (2, 10))
        expected = np.mean(np.abs(signs @ (a - b)) >= abs((a - b).sum()) - 1e-9)
        assert compare_accuracy(a, b).p_value == pytest.approx(expected)


def test_without_ties_it_is_mcnemars_however_many_the_games():
    gap = compare_accuracy([1] * 2600 + [0] * 2450 + [1] * 900, [0] * 2600 + [1] * 3350)
    assert (gap.total, gap.differing) == (150, 5050)
    assert gap.p_value == pytest.approx(stats.binomtest(2600, 5050).pvalue)


@pytest.mark.parametrize("games", [16, 256])
def test_equal_forecasters_are_told_apart_at_most_once_in_twenty(games):
    gaps = [compare_accuracy(a.credit, b.credit) for a, b in seasons(games)[2]]
    assert np.mean([gap.p_value < 0.05 for gap in gaps]) <= 0.05


@pytest.mark.parametrize(
    ("compare", "column", "games"),
    [
        (compare_accuracy, "credit", 16),
        (compare_accuracy, "credit", 256),
        (compare_losses, "squared_error", 50),
        (compare_losses, "squared_error", 256),
        (compare_losses, "log_loss", 50),
        (compare_losses, "log_loss", 256),
    ],
)
def test_an_interval_covers_the_true_gap_between_unequal_forecasters(compare, column, games):
    first, second, each = seasons(games, noise=(0.3, 1.2))
    truth = np.mean(getattr(first, column) - getattr(second, column))
    gaps = [compare(getattr(a, column), getattr(b, column)) for a, b in each]
    covered = np.mean([gap.interval[0] <= truth <= gap.interval[1] for gap in gaps if gap.interval])
    assert 0.92 <= covered <= 0.985


@pytest.mark.parametrize("column", ["squared_error", "log_loss"])
def test_equal_losses_are_told_apart_about_once_in_twenty(column):
    gaps = [compare_losses(getattr(a, column), getattr(b, column)) for a, b in seasons(256)[2]]
    assert np.mean([gap.p_value < 0.05 for gap in gaps]) == pytest.approx(0.05, abs=0.012)


def test_losses_have_the_paired_t_test_but_none_on_a_few_games():
    a, b = np.random.default_rng(0).random((2, 40))
    assert compare_losses(a, b).p_value == pytest.approx(stats.ttest_rel(a, b).pvalue)
    assert compare_losses(a[:16], b[:16]).p_value is None
    assert compare_losses(a, a).p_value is None


@pytest.mark.parametrize(("edge", "disagreement"), [(0.03, 0.06), (0.05, 0.25), (0.2, 0.4)])
def test_a_study_of_the_planned_length_finds_the_edge_four_times_in_five(edge, disagreement):
    games = games_needed(edge, disagreement)
    chances = [(disagreement + edge) / 2, (disagreement - edge) / 2, 1 - disagreement]
    studies = np.random.default_rng(0).choice(3, (600, games), p=chances)
    found = np.mean([compare_accuracy(study == 0, study == 1).p_value < 0.05 for study in studies])
    assert 0.77 <= found <= 0.87


def test_an_edge_cannot_exceed_the_disagreement():
    assert games_needed(0.05, 0.04) is None


def test_a_subcrowd_is_distinct_people_with_all_their_answers_and_each_as_likely():
    person = np.random.default_rng(0).permutation(np.repeat([10, 20, 30, 40], [1, 2, 3, 4]))
    rows, draw = aggregation.subcrowds(person, size=2, draws=2000)
    counts = np.zeros((2000, 4), dtype=int)
    np.add.at(counts, (draw, person[rows] // 10 - 1), 1)
    assert ((counts == 0) | (counts == [1, 2, 3, 4])).all()
    assert ((counts > 0).sum(axis=1) == 2).all()
    assert (counts > 0).mean(axis=0) == pytest.approx(0.5, abs=0.04)
    assert sorted(aggregation.subcrowds(person, size=9, draws=1)[0]) == list(range(10))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: compare_accuracy([0.7], [1]), "must be 0, 1/3, 1/2 or 1"),
        (lambda: compare_losses([0.1, None], [0.1, 0.2]), "keep only shared games"),
        (lambda: accuracy_interval(5, 4), "from 0 to the number of games"),
        (lambda: games_needed(3, 0.2), "edge: must be between 0 and 1"),
        (lambda: aggregation.subcrowds([1], 0, 1), "size: must be at least 1"),
    ],
)
def test_unusable_input_is_named(call, message):
    with pytest.raises(aggregation.InputError, match=message):
        call()
