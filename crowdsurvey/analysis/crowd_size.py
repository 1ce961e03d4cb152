"""How the crowd methods would have done with fewer people, by resampling each week's ballots."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
from django.core.cache import cache
from numpy.typing import NDArray

import aggregation
from crowdsurvey.analysis.figure import NothingToShow
from crowdsurvey.analysis.selection import Selection
from crowdsurvey.forecasts.inputs import CrowdAnswers, closed_answers
from crowdsurvey.forecasts.methods import CROWD_METHODS
from crowdsurvey.seasons.models import Week
from crowdsurvey.survey import crowds
from crowdsurvey.survey.models import Ballot

RESAMPLED = ["surprisingly_popular", "majority", "confidence_weighted"]
SIZES = [1, 2, 3, 5, 7, 10, 15, 25, 50, 100, 200, 500]
POOL = 1000
"""Of a larger week only this many ballots are read. A sample of a sample is as fair as one."""
_SEED = 0

Table = NDArray[np.float64]


@dataclass(frozen=True)
class Result:
    accuracy: float
    """The mean over draws."""
    spread: tuple[float, float]
    """Holds the middle 80% of the draws' accuracies."""
    brier: float
    against: dict[str, tuple[float, float]]
    """For each rival, the mean difference in credit and its mean square."""


@dataclass(frozen=True)
class Step:
    size: int
    full_weeks: int
    """The weeks that had this many ballots. The others gave all they had."""
    draws: int
    results: dict[str, Result]


def curve(selection: Selection) -> list[Step]:
    """From one person up to the ballots of the middle week. Worked out once a state."""
    season, weeks = selection.season, selection.weeks
    state = [season.pk, season.revision, season.forecast_revision, selection.crowd.pk]
    key = f"crowd-size:{':'.join(map(str, state))}:{weeks[0].pk}:{weeks[-1].pk}"
    return cache.get_or_set(key, lambda: _curve(selection), timeout=24 * 3600) or []


def _curve(selection: Selection) -> list[Step]:
    random = np.random.default_rng(_SEED)
    pools = [_pool(selection, week, random) for week in selection.weeks]
    weeks = [answers for answers in pools if len(answers.ballot)]
    if not weeks:
        raise NothingToShow("Nobody in this crowd answered these games. Choose another crowd.")
    ballots = np.array([len(np.unique(answers.ballot)) for answers in weeks])
    largest = min(int(np.median(ballots)), SIZES[-1])
    benchmarks = {}
    for method, record in selection.methods.items():
        if record.forecaster.crowd_id is None:
            benchmarks[method] = np.full(len(selection.games), np.nan)
            benchmarks[method][record.game] = record.scores.credit
    steps = []
    for size in [*(size for size in SIZES if size < largest), largest]:
        # Large crowds differ less from draw to draw, and cost more.
        draws = int(np.clip(5000 // size, 30, 200))
        scores = _scores(selection, weeks, size, draws, random)
        rivals = benchmarks | {method: credit for method, (credit, _) in scores.items()}
        results = {key: _result(credit, error, rivals) for key, (credit, error) in scores.items()}
        steps.append(Step(size, int((ballots >= size).sum()), draws, results))
    return steps


def _pool(selection: Selection, week: Week, random: np.random.Generator) -> CrowdAnswers:
    """The crowd's answers to scored games, with `fixture` as an index into the selection's."""
    season, crowd = selection.season, selection.crowd
    ballots = crowds.candidates(crowd, week).order_by("pk").values_list("pk", flat=True)
    drawn = random.permutation(np.fromiter(ballots, np.int64))[:POOL].tolist()
    answers = closed_answers(season, week, Ballot.objects.filter(pk__in=drawn)).of(crowd, week)
    index = {game.pk: place for place, game in enumerate(selection.games)}
    game = np.array([index.get(pk, -1) for pk in answers.fixture.tolist()], dtype=np.int64)
    return replace(answers, fixture=game).take(np.flatnonzero(game >= 0))


def _scores(
    selection: Selection,
    weeks: list[CrowdAnswers],
    size: int,
    draws: int,
    random: np.random.Generator,
) -> dict[str, Table]:
    """For each method, the credit and the squared error as draws x games; NaN is no forecast."""
    games = len(selection.games)
    scores: dict[str, Table] = defaultdict(lambda: np.full((2, draws, games), np.nan))
    for answers in weeks:
        rows, draw = aggregation.subcrowds(answers.ballot, size, draws, random)
        # Each draw's copy of a game is a question of its own, so one call serves all the draws.
        drawn = replace(answers.take(rows), fixture=draw * games + answers.fixture[rows])
        for method in RESAMPLED:
            if len(forecasts := CROWD_METHODS[method](drawn)):
                which, game = np.divmod(forecasts.question, games)
                scored = aggregation.score(forecasts.probability, selection.outcomes[game])
                scores[method][:, which, game] = scored.credit, scored.squared_error
    return dict(scores)


def _result(credit: Table, squared_error: Table, rivals: dict[str, Table]) -> Result:
    accuracies = np.nanmean(credit[~np.isnan(credit).all(axis=1)], axis=1)
    low, high = np.quantile(accuracies, [0.1, 0.9]).tolist()
    against = {}
    for rival, theirs in rivals.items():
        gaps = credit - theirs
        if len(gaps := gaps[~np.isnan(gaps)]):
            against[rival] = float(gaps.mean()), float((gaps**2).mean())
    return Result(float(accuracies.mean()), (low, high), float(np.nanmean(squared_error)), against)
