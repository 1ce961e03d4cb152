"""The measures of UzZaman, Blanco and Matthews (2012), for any forecaster on a leaderboard."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

import aggregation
from crowdsurvey.forecasts.inputs import offered_odds
from crowdsurvey.forecasts.leaderboard import Standing, scored_outcome
from crowdsurvey.seasons.models import Season

STAKE = 10
"""On each game."""
FEWEST_TO_CORRELATE = 3
COLUMNS = [
    *("method", "crowd", "games", "accuracy", "rmse"),
    *("games_with_odds", "rmse_market", "staked", "return_on_pick", "return_split"),
]
MEASURES = ["1 − RMSE, results", "1 − RMSE, market", "Accuracy", "Bets on the pick", "Split bets"]


@dataclass(frozen=True)
class Evaluation:
    """All but the standing is about the games with odds. Without any, each float is NaN."""

    standing: Standing
    priced: NDArray[np.bool_]
    """Which of the standing's games have odds."""
    rmse_market: float
    """Against the market's probabilities, in place of the results."""
    markets_rmse: float
    """How the market itself did against the results of these games."""
    return_on_pick: float
    return_split: float

    @property
    def bets(self) -> int:
        return int(self.priced.sum())

    @property
    def staked(self) -> int:
        return STAKE * self.bets

    @property
    def measures(self) -> list[float]:
        """As `MEASURES` names them. Higher is better."""
        scores = self.standing.scores[self.priced]
        returns = [self.return_on_pick / self.staked, self.return_split / self.staked]
        return [1 - scores.rmse, 1 - self.rmse_market, scores.accuracy, *returns]


def evaluate(
    season: Season, standings: Sequence[Standing], *, fair: bool = True
) -> list[Evaluation]:
    """Lowest RMSE first. If `fair`, bets are placed at odds without the bookmaker's margin."""
    games = list(season.fixtures.order_by("pk"))
    ids, odds = [game.pk for game in games], offered_odds(season, games)
    market = aggregation.implied_probabilities(odds)
    # Odds that price a draw are settled before any tie-break, whichever result is being scored.
    tie_breaks = season.outcome_count == 2
    settled = np.array([scored_outcome(season, game, tie_breaks=tie_breaks) for game in games])
    evaluations = []
    for standing in standings:
        rows = np.searchsorted(ids, standing.fixtures)
        priced = ~np.isnan(market[rows, 0])
        rows, probability = rows[priced], standing.probability[priced]
        values = [math.nan] * 4
        if len(rows):
            returns = aggregation.betting_returns(probability, odds[rows], settled[rows], fair=fair)
            values = [
                aggregation.rmse_between(probability, market[rows]),
                aggregation.score(market[rows], standing.outcomes[priced]).rmse,
                *(STAKE * math.fsum(each) for each in returns),
            ]
        evaluations.append(Evaluation(standing, priced, *values))
    return sorted(evaluations, key=lambda e: (round(e.standing.scores.rmse, 10), e.standing.name))


def correlations(evaluations: Sequence[Evaluation]) -> NDArray[np.float64]:
    """Pearson's r between the `MEASURES`, over forecasters with bets. NaN where one is constant."""
    table = np.array([each.measures for each in evaluations])
    table[:, np.ptp(table, axis=0) < 1e-9] = np.nan
    return np.asarray(np.corrcoef(table, rowvar=False))


def as_rows(evaluations: Sequence[Evaluation]) -> list[dict[str, Any]]:
    rows = []
    for each in evaluations:
        scores = each.standing.scores
        values = [*each.standing.key, scores.games, scores.accuracy, scores.rmse, each.bets]
        with_odds = [each.rmse_market, each.staked, each.return_on_pick, each.return_split]
        values += [value if each.bets else None for value in with_odds]
        rows.append(dict(zip(COLUMNS, values, strict=True)))
    return rows
