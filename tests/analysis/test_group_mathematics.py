import math

import numpy as np
import pytest
from scipy import integrate, stats

import aggregation
from aggregation.meta_knowledge import correlation, moments


def test_the_bayes_factor_is_the_one_that_pingouin_documents():
    """For t = 3.5 between two groups of 20, at its scale of 0.707."""
    values = stats.zscore(np.arange(20), ddof=1)
    found = aggregation.log_bayes_factor(values + 3.5 / math.sqrt(10), values, scale=0.707)
    assert math.exp(found) == pytest.approx(26.743, abs=0.001)


@pytest.mark.parametrize("welch", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_the_bayes_factor_is_the_noncentral_t_averaged_over_a_cauchy_effect(seed, welch):
    random = np.random.default_rng(seed)
    x, y = (random.normal(random.random(), s, random.integers(2, 30)) for s in (1, 2))
    t = stats.ttest_ind(x, y, equal_var=not welch).statistic
    freedom, root = len(x) + len(y) - 2, math.sqrt(len(x) * len(y) / (len(x) + len(y)))
    effect = np.linspace(t - 12, t + 12, 1201) / root
    density = stats.nct.pdf(t, freedom, effect * root) * stats.cauchy.pdf(effect, scale=0.5**0.5)
    expected = math.log(integrate.simpson(density, x=effect) / stats.t.pdf(t, freedom))
    assert aggregation.log_bayes_factor(x, y, welch=welch) == pytest.approx(expected, abs=1e-5)


def test_overwhelming_evidence_does_not_overflow():
    values = np.tile([0.0, 1.0], 50_000)
    # The means are two standard deviations apart, which halves the unexplained variance.
    assert aggregation.log_bayes_factor(values, values + 1) == pytest.approx(
        1e5 * math.log(2), 1e-3
    )


@pytest.mark.parametrize("groups", [([], [1, 2]), ([1], [1, 2]), ([0.1] * 3, [0.7] * 3)])
def test_too_little_data_gives_no_bayes_factor(groups):
    assert math.isnan(aggregation.log_bayes_factor(*groups))


def test_a_missing_value_or_a_bad_scale_is_named():
    with pytest.raises(aggregation.InputError, match=r"second\[1\]"):
        aggregation.log_bayes_factor([1, 2], [1, None])
    with pytest.raises(aggregation.InputError, match="scale"):
        aggregation.log_bayes_factor([1, 2], [1, 3], scale=0)


@pytest.mark.parametrize("seed", range(5))
def test_actual_agreement_leaves_out_the_persons_own_answer(seed):
    question, pick = np.random.default_rng(seed).integers(0, [4, 3], (60, 2)).T
    expected = [
        100 * np.mean(pick[(question == question[row]) & (np.arange(60) != row)] == pick[row])
        for row in range(60)
    ]
    assert aggregation.actual_agreement(question, pick) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(5))
def test_a_correlation_from_added_groups_is_that_of_all_the_values(seed):
    random = np.random.default_rng(seed)
    x, noise = 100 * random.random((2, 200))
    sums = moments(random.integers(0, 7, 200), x, x + noise, 9).sum(axis=0)
    assert correlation(sums) == pytest.approx(np.corrcoef(x, x + noise)[0, 1])
    constant = moments(np.zeros(200, int), np.full(200, 100 / 3), x, 1)[0]
    assert math.isnan(correlation(constant))


def test_overlap_counts_a_tie_as_wrong():
    right, wrong, tie = [1, 0], [0, 1], [0.5, 0.5]
    first = aggregation.score([right, right, right, tie, wrong], [0] * 5)
    second = aggregation.score([right, tie, wrong, right, tie], [0] * 5)
    assert aggregation.overlap(first, second).tolist() == [[1, 2], [1, 1]]
