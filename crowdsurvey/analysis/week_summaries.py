"""A week's answers, boiled down to what the figure on knowledge and the report need.

A summary knows nothing of results, so it lasts until the week's counted answers change.
"""

from dataclasses import dataclass

import numpy as np
from django.core.cache import cache
from numpy.typing import NDArray

import aggregation
from aggregation.meta_knowledge import moments
from crowdsurvey.forecasts.inputs import CrowdAnswers, closed_answers
from crowdsurvey.seasons.models import Season, Week
from crowdsurvey.survey.crowds import EVERYONE
from crowdsurvey.survey.models import Ballot, Confidence, Crowd, Knowledge

LEVELS = len(Knowledge) + 1
"""A level of knowledge indexes arrays, with 0 for a ballot that gave none."""
BINS = 10
NO_ANSWER = -1


@dataclass(frozen=True)
class WeekSummary:
    fixtures: NDArray[np.int64]
    participant: NDArray[np.int64]
    level: NDArray[np.int64]
    """Like `participant`, one for each ballot."""
    picks: NDArray[np.int8]
    """Ballots x fixtures."""
    confidence: NDArray[np.int64]
    """Answers by fixture, pick, level and confidence."""
    agreement: NDArray[np.int64]
    """Answers by fixture, level, bin of estimated agreement and bin of actual agreement."""
    moments: NDArray[np.float64]
    """Of estimated and actual agreement, by fixture, level and bin of the estimate."""


def week_summary(season: Season, crowd: Crowd, week: Week) -> WeekSummary:
    revision = season.revision if week.needs_aggregating else week.aggregated_revision
    key = f"week-summaries:{week.pk}:{revision}"
    summaries: dict[int, WeekSummary] = cache.get(key, {})
    if crowd.pk not in summaries:
        summaries = _summarise_week(season, week)
        cache.set(key, summaries, timeout=None)
    return summaries[crowd.pk]


def _summarise_week(season: Season, week: Week) -> dict[int, WeekSummary]:
    """For every crowd at once, since reading the answers is most of the work."""
    from crowdsurvey.survey.columns import read  # Arrow is slow to load.

    answers = closed_answers(season, week)
    table = read(Ballot.objects.filter(week=week), "pk", "participant", "knowledge").sort_by("pk")
    ballots = np.column_stack([column.fill_null(0).to_numpy() for column in table.columns])

    # People estimate the agreement of everybody else, not of their own crowd.
    everyone = answers.of(season.crowds.get(slug=EVERYONE), week)
    sides, first = np.unique(_side(everyone), return_index=True)
    actual = aggregation.actual_agreement(everyone.fixture, everyone.pick)[first]
    summaries = {}
    for crowd in season.crowds.all():
        ours = answers.of(crowd, week)
        summaries[crowd.pk] = _summarise(ours, ballots, actual[np.searchsorted(sides, _side(ours))])
    return summaries


def _side(answers: CrowdAnswers) -> NDArray[np.int64]:
    """A number for each combination of fixture and pick."""
    return answers.fixture * len(answers.outcomes) + answers.pick


def _summarise(
    answers: CrowdAnswers, ballots: NDArray[np.int64], actual: NDArray[np.float64]
) -> WeekSummary:
    """`ballots` has rows of id, participant and level, in order of id."""
    ids, ballot = np.unique(answers.ballot, return_inverse=True)
    _, participant, levels = ballots[np.searchsorted(ballots[:, 0], ids)].T
    fixtures, game = np.unique(answers.fixture, return_inverse=True)
    pick, level = answers.pick, levels[ballot]
    picks = np.full((len(ids), len(fixtures)), NO_ANSWER, dtype=np.int8)
    picks[ballot, game] = pick

    rating = answers.confidence
    rated = ~np.isnan(rating)
    confidence = np.zeros((len(fixtures), len(answers.outcomes), LEVELS, len(Confidence)), np.int64)
    np.add.at(
        confidence, (game[rated], pick[rated], level[rated], rating[rated].astype(int) - 1), 1
    )

    known = ~np.isnan(answers.agreement + actual)
    estimate, actual = answers.agreement[known], actual[known]
    place = (game[known], level[known], _bin(estimate))
    shape = (len(fixtures), LEVELS, BINS)
    agreement = np.zeros((*shape, BINS), np.int64)
    np.add.at(agreement, (*place, _bin(actual)), 1)
    cell = (place[0] * LEVELS + place[1]) * BINS + place[2]
    sums = moments(cell, estimate, actual, len(fixtures) * LEVELS * BINS)
    return WeekSummary(
        fixtures, participant, levels, picks, confidence, agreement, sums.reshape(*shape, 6)
    )


def _bin(percentage: NDArray[np.float64]) -> NDArray[np.int64]:
    return np.minimum(percentage * BINS // 100, BINS - 1).astype(np.int64)
