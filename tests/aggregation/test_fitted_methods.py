"""The methods that learn from earlier games, on simulated panels."""

from datetime import datetime, timedelta

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

import aggregation
from aggregation import Forecasts, InputError, Schedule, Source

METHODS = ["calibrated_crowd", "blend", "blend_with_market", "contribution_weighted", "dawid_skene"]
LENGTH = 3.5


def simulate(seed, width, games=24, people=15):
    """Games at a few shared hours, some overlapping, and people of unequal skill who skip some."""
    random = np.random.default_rng(seed)
    result = random.integers(width, size=games)
    game, person = np.nonzero(random.random((games, people)) < 0.8)
    knows = random.random(len(game)) < np.linspace(0, 0.8, people)[person]
    return {
        "start": random.integers(0, 14, games) * LENGTH / 2,
        "result": result,
        "rival": random.dirichlet([3] * width, (2, games)),
        "game": game,
        "person": person,
        "pick": np.where(knows, result[game], random.integers(width, size=len(game))),
        "expected": 100 * random.dirichlet([3] * width, len(game)),
    }


def run(method, data, ids=None):
    """Probabilities by game. `ids` renames the games."""
    games, width = len(data["start"]), data["expected"].shape[1]
    ids = np.arange(games) if ids is None else ids
    schedule = Schedule(ids, data["start"], data["result"], duration=LENGTH)
    common = {"schedule": schedule, "outcomes": range(width)}
    game, function = ids[data["game"]], getattr(aggregation, method)
    if method in ("contribution_weighted", "dawid_skene"):
        found = function(game, data["person"], data["pick"], **common)
    else:
        found = aggregation.calibrated_crowd(
            game, data["pick"], expected=data["expected"], **common
        )
        elo, market = (Forecasts(ids, each, np.ones(games)) for each in data["rival"])
        if method != "calibrated_crowd":
            extra = [market] if method == "blend_with_market" else []
            found = function([Source(found), Source(elo)], *extra, schedule=schedule)
    rows = dict(zip(found.question.tolist(), found.probability.tolist(), strict=True))
    return {place: rows[name] for place, name in enumerate(ids.tolist()) if name in rows}


@pytest.mark.parametrize("width", [2, 3])
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(3))
def test_nothing_unfinished_at_kick_off_can_change_a_forecast(method, width, seed):
    data, noise = simulate(seed, width), simulate(seed + 100, width, people=40)
    before = run(method, data)
    for game in np.argsort(data["start"])[[10, 14]]:
        unfinished = data["start"] + LENGTH > data["start"][game]
        others = unfinished & (np.arange(len(unfinished)) != game)
        kept, added = ~others[data["game"]], others[noise["game"]]
        changed = data | {
            name: np.concatenate([data[name][kept], noise[name][added]])
            for name in ("game", "person", "pick", "expected")
        }
        changed["result"] = np.where(unfinished, (data["result"] + 1) % width, data["result"])
        changed["rival"] = np.where(others[:, None], noise["rival"], data["rival"])
        assert run(method, changed)[game] == before[game]


@pytest.mark.parametrize("width", [2, 3])
@pytest.mark.parametrize("method", METHODS)
def test_the_order_of_answers_and_their_ids_change_nothing(method, width):
    data, random = simulate(5, width), np.random.default_rng(6)
    order = random.permutation(len(data["game"]))
    mixed = data | {name: data[name][order] for name in ("game", "person", "pick", "expected")}
    mixed["person"] = 1000 * random.permutation(15)[mixed["person"]]
    assert run(method, mixed, ids=7 * random.permutation(24)) == run(method, data)


@pytest.mark.parametrize("width", [2, 3])
def test_the_calibrated_crowd_is_the_documented_posterior_mode(width):
    data = simulate(1, width, games=60)
    shares = aggregation.shares(
        data["game"], data["pick"], expected=data["expected"], outcomes=range(width)
    )
    logs = np.log(shares.observed * shares.size[:, None] + 1)
    last = data["start"].argmax()
    past = data["start"] + LENGTH <= data["start"][last]

    def utility(w):
        return w[0] * logs + w[1] * (shares.observed - shares.expected) + w[2:]

    def loss(w):
        prior = ((w[0] - 0.3) / 0.15) ** 2 + ((w[1] - 0.5) / 0.5) ** 2 + w[2:] @ w[2:] / 0.02
        return prior / 2 - log_softmax(utility(w), axis=1)[past, data["result"][past]].sum()

    best = minimize(loss, np.zeros(2 + width)).x
    assert run("calibrated_crowd", data)[last] == pytest.approx(
        softmax(utility(best)[last]), abs=1e-5
    )


def test_a_game_without_estimates_is_calibrated_from_its_vote():
    found = aggregation.calibrated_crowd(
        ["a", "b", "b"],
        ["home", "home", "away"],
        [None, 50, 50],
        outcomes=("home", "away"),
        schedule=Schedule(["a", "b"], [0, 0]),
    )
    assert found.probability[0, 0] == pytest.approx(2**0.3 / (2**0.3 + 1))
    assert found.pick.tolist() == ["home", None]


def test_a_blend_learns_which_source_to_trust():
    result = np.random.default_rng(2).integers(2, size=80)
    right = np.where(np.eye(2)[result], 0.8, 0.2)
    sources = [Source(Forecasts(range(80), each, [1] * 80)) for each in (right, 1 - right)]
    found = aggregation.blend(sources, schedule=Schedule(range(80), range(80), result))
    assert found.confidence[0] == pytest.approx(0.5)
    assert found.probability[-1, result[-1]] > 0.75


def test_a_blend_uses_the_sources_that_a_game_has_and_needs_two():
    first = Forecasts([1, 2, 3], [[0.7, 0.3]] * 3, [1] * 3)
    second = Forecasts([1, 2], [[0.7, 0.3]] * 2, [1] * 2)
    experts = Forecasts([2], [[1, 0]], [9])
    sources = [Source(first), Source(second), Source(experts, votes=True)]
    found = aggregation.blend(sources, schedule=Schedule([1, 2, 3], [0, 0, 0]))
    odds = ((7 / 3) ** 2 * 10**0.3) ** (1 / 3)
    assert found.size.tolist() == [2, 3]
    assert found.probability[:, 0] == pytest.approx([0.7, odds / (1 + odds)])


@pytest.mark.parametrize("width", [2, 3])
def test_contributions_are_what_leaving_each_person_out_would_cost(width):
    data = simulate(3, width)
    game, person, pick = data["game"], data["person"], data["pick"]
    last = data["start"].argmax()
    finished = data["start"] + LENGTH <= data["start"][last]

    def error(question, without=None):
        picks = pick[(game == question) & (person != without)]
        shares = np.bincount(picks, minlength=width) / len(picks)
        return ((shares - np.eye(width)[data["result"][question]]) ** 2).sum()

    votes = np.zeros(width)
    for who, side in zip(person[game == last], pick[game == last], strict=True):
        theirs = game[(person == who) & finished[game]]
        votes[side] += max(0, np.mean([error(each, who) - error(each) for each in theirs]))
    assert run("contribution_weighted", data)[last] == pytest.approx(votes / votes.sum(), abs=1e-7)


@pytest.mark.parametrize("width", [2, 3])
def test_dawid_skene_is_the_textbook_algorithm(width):
    data = simulate(4, width, people=5)
    said = np.zeros((24, 5, width))
    said[data["game"], data["person"], data["pick"]] = 1
    truth = said.sum(axis=1) / said.sum(axis=(1, 2))[:, None]
    for _ in range(10):
        tables = np.einsum("qt,qpk->ptk", truth, said) + 0.5
        logs = np.log(tables / tables.sum(axis=2, keepdims=True))
        truth = softmax(np.log(truth.sum(axis=0) + 0.5) + np.einsum("qpk,ptk->qt", said, logs), 1)
    found = aggregation.dawid_skene(data["game"], data["person"], data["pick"])
    assert found.probability == pytest.approx(truth, abs=1e-7)


@pytest.mark.parametrize("method", METHODS[3:])
def test_people_who_never_return_give_no_forecast(method):
    data = simulate(0, 2)
    assert run(method, data | {"person": np.arange(len(data["game"]))}) == {}


@pytest.mark.parametrize("method", METHODS[3:])
def test_missing_picks_are_left_out_and_a_second_answer_is_refused(method):
    function = getattr(aggregation, method)
    common = {"schedule": Schedule([1, 2], [0, 1], ["a", None]), "outcomes": ["a", "b"]}
    people = ["Ann", "Bo", "Ann", "Bo"]
    assert function([1, 1, 2, 2], people, ["a", "b", "a", None], **common).size.tolist() == [1]
    assert len(function([], [], [], **common)) == 0
    with pytest.raises(InputError, match="'Bo' answers 1 more than once"):
        function([1, 1, 2, 1], people, ["a", "b", "a", "a"], **common)


def test_rounds_and_late_closings_hold_back_what_is_learnt():
    def known(**options):
        days = [datetime.fromisoformat(f"2017-09-{day}T17:00Z") for day in (10, 14, 17, 21)]
        options = {name: value(days) for name, value in options.items()}
        schedule = Schedule(range(4), days, duration=timedelta(hours=3), **options)
        return schedule.timeline(np.arange(4)).known.tolist()

    assert known() == [0, 1, 2, 3]
    assert known(round=lambda days: [1, 2, 2, 3]) == [0, 1, 1, 3]
    assert known(closes=lambda days: [days[3], *days[1:]]) == [0, 0, 1, 3]


@pytest.mark.parametrize(
    ("schedule", "complaint"),
    [
        (([2], [0]), "lacks the question 1"),
        (([1], [0], ["c"]), r"result\[0\] is 'c'"),
        (([1, 1], [0, 0]), "more than once"),
        (([1], [0, 1]), "has 2 rows"),
    ],
)
def test_a_faulty_schedule_is_refused(schedule, complaint):
    with pytest.raises(InputError, match=complaint):
        aggregation.calibrated_crowd([1, 1], ["a", "b"], schedule=Schedule(*schedule))
