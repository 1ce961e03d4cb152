"""What methods work from: a crowd's answers as arrays, and the season's board."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

import aggregation
from aggregation import Forecasts
from crowdsurvey.forecasts.models import PROBABILITY_FIELDS, Forecast, Forecaster
from crowdsurvey.forecasts.quality import flags_at_closing
from crowdsurvey.seasons.models import Fixture, Season, Week
from crowdsurvey.seasons.schedule import PLAYED
from crowdsurvey.survey import crowds
from crowdsurvey.survey.models import Ballot, Crowd, share_fields

T = TypeVar("T")
Key = tuple[str, str | None]
"""A method and its crowd's slug."""
Rows = dict[int, tuple[float, ...]]
"""For each fixture id: a probability for each of the season's outcomes, then the size."""


def probability_fields(season: Season) -> list[str]:
    return [PROBABILITY_FIELDS[outcome] for outcome in season.outcomes]


def offered_odds(season: Season, games: Sequence[Fixture]) -> NDArray[np.float64]:
    """Games x outcomes. A game that lacks any of its prices has a row of NaN."""
    odds = [(game.home_odds, game.draw_odds, game.away_odds) for game in games]
    offered = np.array(odds, dtype=float).reshape(-1, 3)[:, season.outcomes]
    offered[np.isnan(offered).any(axis=1)] = np.nan
    return offered


@dataclass(frozen=True)
class CrowdAnswers:
    """One row an answer. A pick is an index into the season's outcomes; NaN is missing."""

    outcomes: range
    ballot: NDArray[np.int64]
    fixture: NDArray[np.int64]
    pick: NDArray[np.int64]
    confidence: NDArray[np.float64]
    seconds: NDArray[np.float64]
    shares: NDArray[np.float64]

    @property
    def expectations(self) -> dict[str, Any]:
        """The shares, as the argument that the aggregation library takes them in."""
        if len(self.outcomes) == 2:
            return {"agreement": self.shares[:, 0], "check_scale": False}  # Checked on the way in.
        return {"expected": self.shares}

    @property
    def agreement(self) -> NDArray[np.float64]:
        """The percentage of others that each person expects to share their own pick."""
        if len(self.outcomes) == 2:
            return self.shares[:, 0]
        return self.shares[np.arange(len(self.pick)), self.pick]

    def of(self, crowd: Crowd, week: Week) -> "CrowdAnswers":
        """The answers that count in a crowd. `self` must hold whole ballots."""
        from crowdsurvey.survey.columns import read  # Arrow is slow to load.

        members = read(crowds.candidates(crowd, week), "pk")["pk"].to_numpy()
        wanted = np.isin(self.ballot, members)
        if crowd.without_speeders or crowd.without_straight_liners:
            speeder, straight_liner = flags_at_closing(week, self)
            wanted &= ~(speeder & crowd.without_speeders)
            wanted &= ~(straight_liner & crowd.without_straight_liners)
        return self if wanted.all() else self.take(np.flatnonzero(wanted))

    def take(self, rows: NDArray[np.int64]) -> "CrowdAnswers":
        columns = {name: value[rows] for name, value in vars(self).items() if name != "outcomes"}
        return replace(self, **columns)


def closed_answers(
    season: Season, week: Week, ballots: QuerySet[Ballot] | None = None
) -> CrowdAnswers:
    """The answers to the week's closed fixtures. Methods get only the part `of` a crowd."""
    from crowdsurvey.survey.columns import answers_by_ballot  # Arrow is slow to load.

    closed = list(week.fixtures.filter(closed=True).values_list("pk", flat=True))
    fields = ["pick", "confidence", "seconds", *share_fields(season)]
    tables = [np.empty((2 + len(fields), 0))]
    if closed:
        chosen = week.ballots.all() if ballots is None else ballots
        for page, answers in answers_by_ballot(chosen, [], closed, fields):
            named = answers.set_column(0, "ballot", page["pk"].take(answers["ballot"]))
            tables.append(
                np.array([column.to_numpy(zero_copy_only=False) for column in named.columns], float)
            )
    table = np.concatenate(tables, axis=1)
    ballot, place, pick = table[:3].astype(np.int64)
    return CrowdAnswers(
        outcomes=range(season.outcome_count),
        ballot=ballot,
        fixture=np.array(closed, np.int64)[place],
        pick=np.searchsorted(season.outcomes, pick).astype(np.int64),
        confidence=table[3],
        seconds=table[4],
        shares=table[5:].T,
    )


def as_rows(forecasts: Forecasts) -> Rows:
    values = np.column_stack([forecasts.probability, forecasts.size]).tolist()
    return dict(zip(forecasts.question.tolist(), map(tuple, values), strict=True))


def keep_only(forecasts: Forecasts, fixtures: Iterable[int]) -> Forecasts:
    keep = np.isin(forecasts.question, list(fixtures))
    return Forecasts(forecasts.question[keep], forecasts.probability[keep], forecasts.size[keep])


@dataclass
class Board:
    """A season's games, and what has been forecast of them so far."""

    season: Season
    rows: dict[Key, Rows] = field(default_factory=dict)
    _loaded: dict[object, object] = field(default_factory=dict)

    def once(self, load: Callable[["Board"], T]) -> T:
        """What `load` gives, shared by the methods that ask for it."""
        if load not in self._loaded:
            self._loaded[load] = load(self)
        return cast(T, self._loaded[load])

    @property
    def draws(self) -> bool:
        return self.season.outcome_count == 3

    @cached_property
    def games(self) -> list[Fixture]:
        return list(self.season.fixtures.filter(status__in=PLAYED).order_by("pk"))

    @property
    def nothing(self) -> Forecasts:
        return Forecasts([], np.empty((0, self.season.outcome_count)), [])

    def forecasts(self, method: str, crowd: str | None = None) -> Forecasts:
        rows = dict(sorted(self.rows.get((method, crowd), {}).items()))
        table = np.array(list(rows.values())).reshape(-1, self.season.outcome_count + 1)
        return Forecasts(
            question=np.array(list(rows), dtype=np.int64),
            probability=table[:, :-1],
            size=table[:, -1].astype(np.int64),
        )

    def expert_picks(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        picks = Forecast.objects.filter(
            forecaster__season=self.season, forecaster__kind=Forecaster.Kind.EXPERT
        ).values_list("fixture", *probability_fields(self.season))
        table = np.array(list(picks)).reshape(-1, self.season.outcome_count + 1)
        return table[:, 0].astype(np.int64), aggregation.choose(table[:, 1:])

    def per_game(self, probability: NDArray[np.float64]) -> Forecasts:
        """Forecasts from a row for each of `games`; a row of NaN is no forecast."""
        ids = np.array([game.pk for game in self.games], dtype=np.int64)
        known = ~np.isnan(probability).any(axis=1)
        size = np.ones(known.sum(), dtype=np.int64)
        return Forecasts(question=ids[known], probability=probability[known], size=size)

    def where_surveyed(self, forecasts: Forecasts) -> Forecasts:
        """Only the games that some crowd answered."""
        return keep_only(forecasts, self.rows.get(("majority", crowds.EVERYONE), {}))
