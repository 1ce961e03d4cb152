"""What each forecaster said of one game, and whether it was right."""

from dataclasses import dataclass

import numpy as np

import aggregation
from crowdsurvey.forecasts.inputs import probability_fields
from crowdsurvey.forecasts.leaderboard import scored_outcome
from crowdsurvey.forecasts.methods import METHODS
from crowdsurvey.forecasts.models import Forecast
from crowdsurvey.forecasts.names import name_of, source_of
from crowdsurvey.seasons.models import Fixture, Season


@dataclass(frozen=True)
class Verdict:
    forecast: Forecast
    name: str
    source: str
    pick: str | None
    """None for a tie."""
    confidence: float
    credit: float | None
    """None while the game is not scored."""


def verdict(season: Season, fixture: Fixture, forecast: Forecast) -> Verdict:
    probability = np.array([[getattr(forecast, name) for name in probability_fields(season)]])
    choice = int(aggregation.choose(probability)[0])
    outcome = scored_outcome(season, fixture)
    return Verdict(
        forecast,
        name_of(forecast.forecaster),
        source_of(forecast.forecaster),
        pick=None if choice == aggregation.TIE else fixture.side(season.outcomes[choice]),
        confidence=float(probability.max()),
        credit=None if outcome is None else aggregation.score(probability, [outcome]).correct,
    )


def verdicts(season: Season, fixture: Fixture) -> list[Verdict]:
    """The methods in their usual order, then imported sources and experts by name."""
    order = {method: place for place, method in enumerate(METHODS)}
    forecasts = sorted(
        fixture.forecasts.select_related("forecaster__crowd"),
        key=lambda f: (order.get(f.forecaster.method, len(order)), f.forecaster.method),
    )
    return [verdict(season, fixture, forecast) for forecast in forecasts]
