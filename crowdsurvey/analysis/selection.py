"""What an analysis is about: one season, one crowd and a range of weeks."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

import numpy as np
from django.utils.text import slugify
from numpy.typing import NDArray

import aggregation
from crowdsurvey.forecasts.inputs import probability_fields
from crowdsurvey.forecasts.leaderboard import FULL_COVERAGE, scored_outcome
from crowdsurvey.forecasts.methods import METHODS
from crowdsurvey.forecasts.models import Forecast, Forecaster
from crowdsurvey.forecasts.names import name_of
from crowdsurvey.seasons.models import Fixture, Season, Week
from crowdsurvey.survey.models import Crowd

PAPER_METHODS = ["surprisingly_popular", "confidence_weighted", "majority", "media_majority", "elo"]
"""The five that Lee, Danileiko and Vi compare, in their order."""


def in_order(forecasters: Iterable[Forecaster]) -> list[Forecaster]:
    """The paper's methods, then the other methods, then imported sources by name."""
    order = {
        method: place for place, method in enumerate(dict.fromkeys([*PAPER_METHODS, *METHODS]))
    }
    return sorted(forecasters, key=lambda each: (order.get(each.method, len(order)), each.method))


@dataclass(frozen=True, eq=False)
class Record:
    """One forecaster's forecasts of a selection's scored games. A row is a game it forecast."""

    forecaster: Forecaster
    game: NDArray[np.int64]
    """Indices into `Selection.games`, ascending."""
    probability: NDArray[np.float64]
    size: NDArray[np.int64]
    outcome: NDArray[np.int64]

    @property
    def method(self) -> str:
        return self.forecaster.method

    @property
    def name(self) -> str:
        return name_of(self.forecaster)

    @cached_property
    def scores(self) -> aggregation.Scores:
        return aggregation.score(self.probability, self.outcome)


@dataclass(frozen=True, eq=False)
class Selection:
    season: Season
    crowd: Crowd
    weeks: list[Week]
    options: Mapping[str, Any] = field(default_factory=dict)
    """The cleaned values of a figure's own fields."""

    def with_options(self, options: Mapping[str, Any]) -> "Selection":
        """A copy that shares the games and forecasts already loaded."""
        copy = replace(self)
        vars(copy).update(vars(self), options=options)
        return copy

    @property
    def left_out(self) -> list[str]:
        """The names of the ticked methods that have nothing to show."""
        absent = set(self.options.get("methods", [])) - self.methods.keys()
        forecasters = in_order(self.season.forecasters.filter(method__in=absent))
        return list(dict.fromkeys(map(name_of, forecasters)))

    @property
    def span(self) -> str:
        if len(self.weeks) < 2:
            return str(self.weeks[0]) if self.weeks else "No weeks"
        return f"{self.weeks[0]} to {self.weeks[-1]}"

    @property
    def query(self) -> str:
        """The crowd and weeks, spelt out for an address."""
        ends = {"first": self.weeks[0].name, "last": self.weeks[-1].name} if self.weeks else {}
        return urlencode({"crowd": self.crowd.slug, **ends})

    def file_name(self, subject: str) -> str:
        return slugify(f"{subject} {self.crowd.slug} {self.span}")

    @cached_property
    def games(self) -> list[Fixture]:
        """The scored games, by week and then by kick-off."""
        fixtures = self.season.fixtures.filter(week__in=self.weeks)
        ordered = fixtures.order_by("week__position", "kickoff", "pk")
        return [
            fixture
            for fixture in ordered.select_related("week", "home", "away")
            if scored_outcome(self.season, fixture) is not None
        ]

    @property
    def scored_weeks(self) -> list[Week]:
        scored = {game.week_id for game in self.games}
        return [week for week in self.weeks if week.pk in scored]

    @cached_property
    def outcomes(self) -> NDArray[np.int64]:
        """How each of `games` ended, as an index into the season's outcomes."""
        return np.array([scored_outcome(self.season, game) for game in self.games], dtype=np.int64)

    @cached_property
    def methods(self) -> dict[str, Record]:
        """By key: the methods on this crowd and the benchmarks, then imported probabilities."""
        forecasters = self.season.forecasters.exclude(kind=Forecaster.Kind.EXPERT)
        relevant = in_order(each for each in forecasters if each.crowd_id in (None, self.crowd.pk))
        return {record.method: record for record in self._records(relevant)}

    @property
    def headline(self) -> list[str]:
        """The keys of `methods` that the short leaderboard shows."""
        return [key for key in self.methods if key not in METHODS or METHODS[key].headline]

    @cached_property
    def experts(self) -> list[Record]:
        """Each media expert who picked a scored game."""
        experts = self.season.forecasters.filter(kind=Forecaster.Kind.EXPERT).order_by("method")
        return self._records(list(experts))

    def covered_by(self, record: Record) -> bool:
        """Whether a forecaster missed few enough games for the leaderboard to rank it."""
        return len(record.game) / len(self.games) >= FULL_COVERAGE

    def _records(self, forecasters: list[Forecaster]) -> list[Record]:
        index = {game.pk: place for place, game in enumerate(self.games)}
        fields = ["forecaster", "size", *probability_fields(self.season)]
        rows = Forecast.objects.filter(forecaster__in=forecasters, fixture__week__in=self.weeks)
        scored = [
            (index[fixture], *row)
            for fixture, *row in rows.values_list("fixture", *fields)
            if fixture in index
        ]
        table = np.array(sorted(scored), dtype=float).reshape(-1, len(fields) + 1)
        game, owner, size = table[:, :3].astype(np.int64).T
        return [
            Record(each, game[theirs], table[theirs, 3:], size[theirs], self.outcomes[game[theirs]])
            for each in forecasters
            if (theirs := owner == each.pk).any()
        ]
