"""Every forecasting method. Adding one is a function and its decorator.

A crowd method turns one crowd's answers into forecasts. A season method works from the fixtures,
the experts and the forecasts of the methods above it.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import aggregation
from aggregation import Forecasts
from crowdsurvey.forecasts.inputs import Board, CrowdAnswers
from crowdsurvey.survey.crowds import EXTREMELY

CrowdMethod = Callable[[CrowdAnswers], Forecasts]
SeasonMethod = Callable[[Board], Forecasts]


@dataclass(frozen=True)
class Method:
    name: str
    summary: str
    crowd: str | None = None
    """The one crowd that a season method draws on."""
    headline: bool = True
    """Whether the short leaderboard shows it."""


METHODS: dict[str, Method] = {}
CROWD_METHODS: dict[str, CrowdMethod] = {}
SEASON_METHODS: dict[str, SeasonMethod] = {}


def crowd_method(name: str) -> Callable[[CrowdMethod], CrowdMethod]:
    def register(function: CrowdMethod) -> CrowdMethod:
        METHODS[function.__name__] = Method(name, function.__doc__ or "")
        CROWD_METHODS[function.__name__] = function
        return function

    return register


def season_method(name: str, crowd: str | None = None) -> Callable[[SeasonMethod], SeasonMethod]:
    def register(function: SeasonMethod) -> SeasonMethod:
        METHODS[function.__name__] = Method(name, function.__doc__ or "", crowd)
        SEASON_METHODS[function.__name__] = function
        return function

    return register


@crowd_method("Surprisingly popular")
def surprisingly_popular(answers: CrowdAnswers) -> Forecasts:
    """The side that more people picked than the crowd itself expected."""
    return aggregation.surprisingly_popular(
        answers.fixture, answers.pick, outcomes=answers.outcomes, **answers.expectations
    )


@crowd_method("Majority")
def majority(answers: CrowdAnswers) -> Forecasts:
    """The side that most people picked."""
    return aggregation.majority(answers.fixture, answers.pick, outcomes=answers.outcomes)


@crowd_method("Confidence-weighted")
def confidence_weighted(answers: CrowdAnswers) -> Forecasts:
    """The side with the larger sum of confidence ratings."""
    return aggregation.confidence_weighted(
        answers.fixture, answers.pick, answers.confidence, outcomes=answers.outcomes
    )


@season_method("Media majority")
def media_majority(board: Board) -> Forecasts:
    """The side that most media experts picked."""
    fixture, pick = board.expert_picks()
    return aggregation.majority(fixture, pick, outcomes=range(board.season.outcome_count))


@season_method("Elo")
def elo(board: Board) -> Forecasts:
    """The likelier side by team ratings, which follow earlier results."""
    season, games = board.season, board.games
    ratings = {team.pk: team.starting_rating for team in season.teams.all()}
    run = aggregation.elo(
        [game.home_id for game in games],
        [game.away_id for game in games],
        [game.home_score for game in games],
        [game.away_score for game in games],
        start=[game.kickoff.timestamp() for game in games],
        duration=season.rules.game_length.total_seconds(),
        neutral=[game.neutral for game in games],
        ratings={team: rating for team, rating in ratings.items() if rating is not None},
        rules=season.rules.elo,
        draws=season.outcome_count == 3,
    )
    return board.per_game(run.probability)


@season_method("Market")
def market(board: Board) -> Forecasts:
    """The bookmakers' favourite, from their odds with the margin taken out."""
    odds = [(game.home_odds, game.draw_odds, game.away_odds) for game in board.games]
    offered = np.array(odds, dtype=float).reshape(-1, 3)[:, board.season.outcomes]
    offered[np.isnan(offered).any(axis=1)] = np.nan
    return board.per_game(aggregation.implied_probabilities(offered))


@season_method("Vote of methods", crowd=EXTREMELY)
def vote_of_methods(board: Board) -> Forecasts:
    """The side that most of five methods picked: the crowd's three, the media majority and Elo."""
    crowds = ["surprisingly_popular", "majority", "confidence_weighted"]
    voters = [board.forecasts(method, EXTREMELY) for method in crowds]
    voters += [board.forecasts("media_majority"), board.forecasts("elo")]
    return board.where_surveyed(aggregation.vote_of_methods(voters))
