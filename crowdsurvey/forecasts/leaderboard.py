"""Scoring and ranking. Scores are never stored, so they cannot lag behind a corrected result."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef
from numpy.typing import NDArray

import aggregation
from crowdsurvey.forecasts.inputs import Key, probability_fields
from crowdsurvey.forecasts.models import Breakdown, Forecast, Forecaster
from crowdsurvey.forecasts.names import name_of, source_of
from crowdsurvey.forecasts.plans import Registration, registration
from crowdsurvey.seasons.models import Fixture, Season, Week

FULL_COVERAGE = 0.8
"""A forecaster that missed more games than this allows is ranked apart."""
TOTALS = ["games", "correct", "ties", "accuracy", "brier", "rmse", "log_score"]
INTERVAL = ["accuracy_low", "accuracy_high"]
COLUMNS = ["rank", "method", "crowd", *TOTALS, *INTERVAL, "coverage", "exploratory"]
"""The keys of `as_rows`, in order."""


@dataclass
class Standing:
    forecaster: Forecaster
    scores: aggregation.Scores
    weeks: NDArray[np.int64]
    """The position of each scored game's week."""
    fixtures: NDArray[np.int64]
    """The id of each scored game, ascending."""
    probability: NDArray[np.float64]
    size: NDArray[np.int64]
    outcomes: NDArray[np.int64]
    """How each ended, as an index into the season's outcomes."""
    coverage: float
    preregistered: bool = False
    """Whether this is the result that the season's plan committed to."""
    rank: int | None = None

    @property
    def name(self) -> str:
        return name_of(self.forecaster)

    @property
    def source(self) -> str:
        return source_of(self.forecaster)

    @property
    def is_expert(self) -> bool:
        return self.forecaster.kind == Forecaster.Kind.EXPERT

    @property
    def key(self) -> Key:
        crowd = self.forecaster.crowd
        return self.forecaster.method, crowd.slug if crowd else None

    @property
    def interval(self) -> tuple[float, float]:
        """The accuracies that fit this record, at 95%."""
        return aggregation.accuracy_interval(self.scores.correct, self.scores.games)

    @property
    def merit(self) -> float:
        """Accuracy, rounded so that equal records rank equal whatever the order of summing."""
        return round(self.scores.accuracy, 10)


@dataclass
class Leaderboard:
    weeks: list[Week]
    """Those with a scored game."""
    games: int
    standings: list[Standing]
    """Best first; those that missed many games come last, without a rank."""
    registered: Registration | None

    def find(self, method: str, crowd: str) -> Standing | None:
        """A method on this crowd, or else the forecaster of that name that needs no crowd."""
        return next((s for s in self.standings if s.key in ((method, crowd), (method, None))), None)


def scored_outcome(season: Season, fixture: Fixture, *, tie_breaks: bool = False) -> int | None:
    """The result as an index into the season's outcomes, or None if the game is not scored."""
    outcome = fixture.outcome(tie_breaks=tie_breaks)
    return season.outcomes.index(outcome) if outcome in season.outcomes else None


def covered_weeks(season: Season) -> list[Week]:
    """The weeks that a crowd answered or, if there are none, all of them."""
    answered = Exists(Breakdown.objects.filter(fixture__week=OuterRef("pk")))
    return list(season.weeks.filter(answered) or season.weeks.all())


def played_weeks(season: Season) -> list[Week]:
    return list(season.weeks.filter(fixtures__status=Fixture.Status.FINAL).distinct())


def leaderboard(
    season: Season,
    week: Week | None = None,
    *,
    weeks: Sequence[Week] | None = None,
    tie_breaks: bool = False,
    common: Collection[str] = (),
) -> Leaderboard:
    """Rank every forecaster on one `week`, several `weeks` or, by default, the covered weeks.

    `common` keeps only the games that all those methods forecast.
    """
    registered, whole = registration(season), covered_weeks(season)
    if weeks is None:
        weeks = [week] if week else whole
    as_planned = not (week or tie_breaks or common) and set(weeks) == set(whole)
    chosen = {each.pk: each for each in weeks}
    played = [
        (fixture.pk, outcome, chosen[fixture.week_id].position)
        for fixture in season.fixtures.filter(week__in=chosen).order_by("pk")
        if (outcome := scored_outcome(season, fixture, tie_breaks=tie_breaks)) is not None
    ]
    fixtures, outcomes, positions = np.array(played, dtype=np.int64).reshape(-1, 3).T

    forecasters = season.forecasters.select_related("crowd").in_bulk()
    fields = ["forecaster", "fixture", "size", *probability_fields(season)]
    rows = Forecast.objects.filter(fixture__week__in=chosen).order_by().values_list(*fields)
    table = np.array(list(rows), dtype=float).reshape(-1, len(fields))
    counted = fixtures
    for method in common:
        named = [pk for pk, each in forecasters.items() if each.method == method]
        if not named:
            raise ValidationError(f"The season has no forecasts by “{method}”.")
        for pk in named:
            counted = np.intersect1d(counted, table[table[:, 0] == pk, 1].astype(np.int64))
    table = table[np.isin(table[:, 1].astype(np.int64), counted)]
    table = table[np.lexsort((table[:, 1], table[:, 0]))]

    game = np.searchsorted(fixtures, table[:, 1])
    scores = aggregation.score(table[:, 3:], outcomes[game])
    owners, starts, sizes = np.unique(table[:, 0], return_index=True, return_counts=True)
    standings = []
    for owner, start, size in zip(owners.tolist(), starts.tolist(), sizes.tolist(), strict=True):
        theirs, forecaster = slice(start, start + size), forecasters[int(owner)]
        standings.append(
            Standing(
                forecaster,
                scores[theirs],
                positions[game[theirs]],
                fixtures[game[theirs]],
                table[theirs, 3:],
                table[theirs, 2].astype(np.int64),
                outcomes[game[theirs]],
                size / len(counted),
                as_planned and registered is not None and registered.covers(forecaster),
            )
        )
    scored = set(positions[game].tolist())
    scored_weeks = [each for each in chosen.values() if each.position in scored]
    return Leaderboard(scored_weeks, len(counted), ranked(standings), registered)


def as_rows(board: Leaderboard) -> list[dict[str, Any]]:
    """The standings as plain values, as the command, the exports and the API give them."""
    return [
        {
            "rank": standing.rank,
            "method": standing.forecaster.method,
            "crowd": standing.forecaster.crowd and standing.forecaster.crowd.slug,
            **{name: getattr(standing.scores, name) for name in TOTALS},
            **dict(zip(INTERVAL, standing.interval, strict=True)),
            "coverage": standing.coverage,
            "exploratory": not standing.preregistered,
        }
        for standing in board.standings
    ]


def ranked(among: Iterable[Standing]) -> list[Standing]:
    """Copies in order, each with its rank among these. Equal accuracies share a rank."""
    standings = [replace(standing) for standing in among]
    standings.sort(key=lambda s: (s.coverage < FULL_COVERAGE, -s.merit, s.scores.brier, s.name))
    places: dict[float, int] = {}
    for place, standing in enumerate(standings, start=1):
        if standing.coverage >= FULL_COVERAGE:
            standing.rank = places.setdefault(standing.merit, place)
    return standings
