from fractions import Fraction

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from aggregation import TIE, confidence_weighted, crowd_methods, majority, surprisingly_popular

quick = settings(derandomize=True, database=None, deadline=None, max_examples=80)
# Few distinct values, so that ties are common.
percent = st.sampled_from([0, 25, 50, 75, 100, Fraction(301, 10), Fraction(699, 10)])
split = st.sampled_from([(100, 0, 0), (50, 25, 25), (40, 40, 20), (10, 30, 60)]).flatmap(
    st.permutations
)


def answers(outcomes, value):
    row = st.tuples(st.integers(0, 2), st.integers(0, outcomes - 1), value)
    return st.lists(row, min_size=1, max_size=12)


def assert_matches(forecasts, rows, reference):
    questions = sorted({question for question, _, _ in rows})
    assert forecasts.question.tolist() == questions
    for place, question in enumerate(questions):
        scores = reference([row[1:] for row in rows if row[0] == question])
        best = max(scores)
        assert forecasts.choice[place] == (TIE if scores.count(best) > 1 else scores.index(best))
        exact = [float(score / sum(scores)) for score in scores]
        np.testing.assert_allclose(forecasts.probability[place], exact, atol=1e-12)


@quick
@given(answers(3, st.integers(1, 5)))
def test_votes_and_tallies_match_plain_counting(rows):
    question, pick, rating = zip(*rows, strict=True)
    assert_matches(
        majority(question, pick, outcomes=range(3)),
        rows,
        lambda group: [sum(p == k for p, _ in group) for k in range(3)],
    )
    assert_matches(
        confidence_weighted(question, pick, rating, outcomes=range(3)),
        rows,
        lambda group: [sum(r for p, r in group if p == k) for k in range(3)],
    )


@quick
@given(answers(2, percent))
def test_the_two_outcome_rule_matches_exact_fractions(rows):
    def reference(group):
        observed = Fraction(sum(p == 0 for p, _ in group), len(group))
        expected = Fraction(sum(a if p == 0 else 100 - a for p, a in group), 100 * len(group))
        first = min(max(Fraction(1, 2) + observed - expected, 0), 1)
        return [first, 1 - first]

    assert_matches(
        surprisingly_popular(*zip(*rows, strict=True), outcomes=range(2)), rows, reference
    )


def general_rule(rows, outcomes):
    question, pick, expected = zip(*rows, strict=True)
    return surprisingly_popular(question, pick, expected=expected, outcomes=outcomes)


@quick
@given(answers(3, split))
def test_the_three_outcome_rule_matches_exact_fractions(rows):
    def reference(group):
        by_pick = {k: [e for p, e in group if p == k] for k, _ in group}

        def mean(i, k):
            return max(Fraction(sum(e[i] for e in by_pick[k]), len(by_pick[k])), Fraction(1, 2))

        return [
            len(by_pick[k]) * sum(mean(i, k) / mean(k, i) for i in by_pick) if k in by_pick else 0
            for k in range(3)
        ]

    assert_matches(general_rule(rows, range(3)), rows, reference)


@quick
@given(answers(3, split), st.data())
def test_the_order_of_answers_changes_nothing(rows, data):
    shuffled = data.draw(st.permutations(rows))
    assert general_rule(shuffled, range(3)).to_dict() == general_rule(rows, range(3)).to_dict()


@quick
@given(answers(3, split), st.permutations(range(3)))
def test_no_outcome_is_favoured_by_its_place(rows, order):
    before = general_rule(rows, range(3))
    after = general_rule([(q, p, [e[k] for k in order]) for q, p, e in rows], order)
    assert after.pick.tolist() == before.pick.tolist()
    np.testing.assert_allclose(after.probability, before.probability[:, order])


inner = st.sampled_from([10, 25, 50, 62.5, 75, 90])


@quick
@given(st.lists(inner, min_size=1, max_size=5), st.lists(inner, min_size=1, max_size=5))
def test_the_general_rule_picks_as_the_two_outcome_rule_does(first, second):
    rows = [(0, 0, (a, 100 - a)) for a in first] + [(0, 1, (100 - a, a)) for a in second]
    simple = surprisingly_popular([0] * len(rows), [row[1] for row in rows], first + second)
    assert general_rule(rows, range(2)).choice.tolist() == simple.choice.tolist()


@quick
@given(
    st.lists(
        st.tuples(
            st.integers(0, 2),
            st.sampled_from(["home", "away", None]),
            st.sampled_from([1, 2, 5, None]),
            st.sampled_from([0, 30.1, 50, 100, None]),
        ),
        min_size=1,
        max_size=12,
    )
)
def test_one_call_gives_what_each_method_gives_on_the_answers_that_it_can_use(rows):
    named = {"outcomes": ["home", "away"]}
    together = crowd_methods(*zip(*rows, strict=True), **named)
    for method, needs in ((majority, []), (confidence_weighted, [2]), (surprisingly_popular, [3])):
        places = [0, 1, *needs]
        usable = [row for row in rows if all(row[place] is not None for place in places)]
        alone = method(*([row[place] for row in usable] for place in places), **named)
        assert together[method.__name__].to_dict() == alone.to_dict()
        assert alone.size.sum() == len(usable)
