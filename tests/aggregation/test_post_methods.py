"""The methods on posts, with simulated authors of known skill."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

import aggregation
from aggregation import InputError, PostAuthors, PostVotes, Schedule
from aggregation.last_word import last_words

METHODS = [
    PostAuthors.by_accuracy,
    PostAuthors.by_history,
    PostAuthors.by_followers,
    PostAuthors.by_friends,
    PostAuthors.by_average,
    PostAuthors.by_trust,
    aggregation.logistic_weighted,
    aggregation.svm_weighted,
]
LENGTH = 2


@dataclass
class Study:
    draws: bool
    start: np.ndarray
    result: np.ndarray
    rows: dict

    def authors(self):
        rows = dict(self.rows)
        votes = PostVotes(rows.pop("game"), rows.pop("pick"), rows.pop("negated"), draws=self.draws)
        schedule = Schedule(range(len(self.start)), self.start, self.result, duration=LENGTH)
        return PostAuthors(votes, schedule=schedule, **rows)

    def keep(self, rows):
        return replace(self, rows={name: column[rows] for name, column in self.rows.items()})


def simulate(seed, draws, games=30, people=20, skill=None, turnout=0.7, negation=0.1):
    """An author knows the result with the chance `skill`, and otherwise guesses."""
    random = np.random.default_rng(seed)
    picks = np.array([0, 1, 2] if draws else [0, 2])
    start, result = np.sort(random.integers(0, 2 * games, games)), random.choice(len(picks), games)
    game, author = np.nonzero(random.random((games, people)) < turnout)
    skill = random.random(people) if skill is None else skill
    knows = random.random(len(game)) < skill[author]
    rows = {
        "game": game,
        "author": author,
        "pick": np.where(knows, picks[result[game]], random.choice(picks, len(game))),
        "negated": random.random(len(game)) < negation,
        "at": start[game] - random.integers(1, 6, len(game)),
        "followers": random.integers(0, 5000, people)[author],
        "friends": random.integers(0, 500, people)[author],
    }
    return Study(draws, start, result, rows)


@pytest.mark.parametrize(
    ("draws", "pick", "negated", "expected"),
    [
        (False, 0, True, [0, 1]),
        (False, 1, False, [0.5, 0.5]),
        (False, 1, True, [0.5, 0.5]),
        (False, 2, False, [0, 1]),
        (True, 0, True, [0, 0.5, 0.5]),
        (True, 1, False, [0, 1, 0]),
        (True, 1, True, [0.5, 0, 0.5]),
    ],
)
def test_what_a_draw_and_a_negation_vote_for(draws, pick, negated, expected):
    assert PostVotes([1], [pick], [negated], draws=draws).count().probability.tolist() == [expected]


@pytest.mark.parametrize("draws", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_records_are_those_that_a_plain_loop_finds(seed, draws):
    study = simulate(seed, draws, games=12, people=6)
    rows, authors = study.rows, study.authors()
    happened = study.result[rows["game"]] * (1 if draws else 2)
    right = (rows["pick"] == happened) != rows["negated"]
    for vote, (author, at) in enumerate(zip(rows["author"], rows["at"], strict=True)):
        over = study.start[rows["game"]] + LENGTH <= at
        mine, most = over & (rows["author"] == author), np.bincount(rows["author"], over).max()
        guess = 1 / 3 if draws else 1 / 2
        assert authors.accuracy[vote] == pytest.approx(
            (right[mine].sum() + guess) / (mine.sum() + 1)
        )
        assert authors.history[vote] == pytest.approx((mine.sum() + 1) / (most + 1))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(4))
def test_no_later_result_or_post_changes_an_earlier_forecast(method, seed):
    study, other = (simulate(each, seed % 2 == 1) for each in (seed, seed + 100))
    now = study.start[10 + 3 * seed]
    changed = study.keep(study.rows["at"] < now)
    other.rows["at"] = study.start[other.rows["game"]] - 0.5
    other.rows["author"] += 1000
    other.rows["followers"] *= 1000
    later = other.keep(other.rows["at"] >= now).rows
    changed.rows = {name: np.concatenate([changed.rows[name], later[name]]) for name in later}
    changed.result = np.where(study.start + LENGTH > now, other.result, study.result)
    before, after = (method(each.authors()).probability for each in (study, changed))
    earlier = study.start <= now
    assert np.array_equal(before[earlier], after[earlier])
    assert not np.array_equal(before[~earlier], after[~earlier])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("draws", [False, True])
def test_neither_the_order_of_rows_nor_any_id_changes_a_forecast(method, draws):
    study, random = simulate(7, draws), np.random.default_rng(0)
    shuffled = study.keep(random.permutation(len(study.rows["game"])))
    renamed = random.permutation(len(study.start))
    shuffled.rows["game"] = renamed[shuffled.rows["game"]]
    shuffled.rows["author"] = -(shuffled.rows["author"] ** 9)
    shuffled.start, shuffled.result = (c[np.argsort(renamed)] for c in (study.start, study.result))
    expected = method(study.authors()).probability
    assert np.array_equal(method(shuffled.authors()).probability[renamed], expected)


@pytest.mark.parametrize("method", [METHODS[0], *METHODS[5:]])
@pytest.mark.parametrize("draws", [False, True])
def test_methods_that_learn_who_is_skilled_beat_the_plain_count(method, draws):
    skill = np.repeat([0.9, 0], [10, 30])
    study = simulate(1, draws, games=80, people=40, skill=skill, negation=0)
    authors = study.authors()
    plain, weighed = (
        aggregation.score(each.probability, study.result).rmse
        for each in (authors.votes.count(), method(authors))
    )
    assert weighed < 0.95 * plain


@pytest.mark.parametrize("seed", range(5))
def test_last_words_are_those_that_a_plain_loop_finds(seed):
    random = np.random.default_rng(seed)
    voice, post, pick, negated = random.integers(0, [20, 4, 3, 2], (150, 4)).T
    at = random.integers(0, 2, 4)[post]
    expected = set()
    for each in set(voice):
        theirs = [((at[r], post[r], -negated[r]), pick[r]) for r in np.flatnonzero(voice == each)]
        last = max(theirs)[0]
        if len(picks := {said for when, said in theirs if when == last}) == 1:
            expected.add((each, last[1], picks.pop(), -last[2]))
    rows = last_words(voice, at, post, pick, negated == 1)
    assert sorted(zip(voice[rows], post[rows], pick[rows], negated[rows], strict=True)) == sorted(
        expected
    )


def test_trust_starts_at_a_half_and_moves_to_whichever_of_its_parts_has_worked():
    skill = np.repeat([0.9, 0], [5, 95])
    regulars, rarely = np.repeat([1, 0.05], [5, 95]), np.repeat([0.4, 1], [5, 95])
    for turnout, side in [(regulars, 1), (rarely, -1)]:
        lambdas = simulate(2, False, 60, 100, skill, turnout, 0).authors().lambdas()
        assert lambdas[0] == 0.5
        assert side * (lambdas[-1] - 0.5) > 0.3


def test_counts_of_followers_weigh_votes_and_a_post_without_one_has_none():
    votes = PostVotes([1, 1, 1, 2], [0, 2, 2, 0])
    counts = {"followers": [29, 9, None, None], "friends": [0, 0, 0, 0]}
    schedule = Schedule([1, 2], start=[1, 1])
    authors = PostAuthors(votes, [1, 2, 3, 4], [0] * 4, schedule=schedule, **counts)
    assert authors.by_followers().probability.tolist() == [pytest.approx([0.75, 0.25])]
    assert authors.by_friends().size.tolist() == [3, 1]
    home, away = 0.5 + 1 + 1 + 1, 0.5 + 1 + 1 / 3 + 1
    assert authors.by_average().confidence.tolist() == [pytest.approx(home / (home + away))]


@pytest.mark.parametrize("method", METHODS)
def test_no_votes_give_no_forecasts(method):
    assert len(method(simulate(0, True, turnout=0).authors())) == 0


@pytest.mark.parametrize("method", METHODS[-2:])
def test_weights_stay_equal_while_every_vote_has_been_right(method):
    authors = simulate(0, False, skill=np.ones(20), negation=0).authors()
    assert np.array_equal(method(authors).probability, authors.votes.count().probability)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: PostVotes([1], [3]), "pick"),
        (lambda: PostVotes([1], [0], [2]), "negated"),
        (lambda: PostVotes([1], [0]).count([-1]), "weight"),
        (lambda: aggregation.ranking([0], [1]), "home_rank"),
        (lambda: aggregation.betting_returns([[0.5, 0.5]], [[2, 3, 4]], [0]), "odds"),
    ],
)
def test_bad_input_names_its_column(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
