"""What each forecaster said of one game, and whether it was right."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

import aggregation
from crowdsurvey.forecasts.inputs import probability_fields
from crowdsurvey.forecasts.leaderboard import scored_outcome
from crowdsurvey.forecasts.methods import METHODS, POST_METHODS
from crowdsurvey.forecasts.models import Forecast
from crowdsurvey.forecasts.names import name_of, source_of
from crowdsurvey.forecasts.wording import counted
from crowdsurvey.seasons.models import Fixture, Season

_OF_METHODS = ["vote_of_methods", "blend", "blend_with_market"]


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

    @property
    def basis(self) -> str:
        """Its source, and how many voices it was made from."""
        method, size = self.forecast.forecaster.method, self.forecast.size
        if method in POST_METHODS:
            return counted(size, "vote")
        voices = counted(size, "method" if method in _OF_METHODS else "pick")
        alone = size == 1 and not self.forecast.forecaster.crowd_id
        return self.source if alone else ", ".join(filter(None, [self.source, voices]))


def judge(season: Season, forecasts: Sequence[Forecast]) -> list[Verdict]:
    """Each must come with its fixture and forecaster loaded."""
    fields = probability_fields(season)
    rows = [[getattr(forecast, name) for name in fields] for forecast in forecasts]
    probability = np.array(rows).reshape(-1, len(fields))
    outcomes = [scored_outcome(season, forecast.fixture) for forecast in forecasts]
    choices = aggregation.choose(probability).tolist()
    credits = aggregation.score(probability, [outcome or 0 for outcome in outcomes]).credit.tolist()
    return [
        Verdict(
            each,
            name_of(each.forecaster),
            source_of(each.forecaster),
            pick=None if choice == aggregation.TIE else each.fixture.side(season.outcomes[choice]),
            confidence=max(row),
            credit=None if outcome is None else credit,
        )
        for each, row, outcome, choice, credit in zip(
            forecasts, rows, outcomes, choices, credits, strict=True
        )
    ]


def verdicts(season: Season, fixture: Fixture) -> list[Verdict]:
    """The methods in their usual order, then imported sources and experts by name."""
    order = {method: place for place, method in enumerate(METHODS)}
    forecasts = sorted(
        fixture.forecasts.select_related("forecaster__crowd"),
        key=lambda f: (order.get(f.forecaster.method, len(order)), f.forecaster.method),
    )
    return judge(season, forecasts)
