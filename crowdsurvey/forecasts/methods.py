"""Every forecasting method. Adding one is a function and its decorator.

A crowd method turns one crowd's answers into forecasts. A season method works from the fixtures,
the experts and the forecasts of the methods above it. A fitted method learns from earlier games; it
runs once the others are stored, so that they never wait for it. Nor do they wait for the post
methods, which `crowdsurvey.posts` registers and which run just before the fitted ones.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import aggregation
from aggregation import Forecasts
from crowdsurvey.forecasts import history
from crowdsurvey.forecasts.inputs import Board, CrowdAnswers, keep_only, offered_odds
from crowdsurvey.survey.crowds import EVERYONE, EXTREMELY

CrowdMethod = Callable[[CrowdAnswers], Forecasts]
SeasonMethod = Callable[[Board], Forecasts]
FittedMethod = Callable[[Board, str], Forecasts]
"""Takes the slug of the crowd to run on."""


@dataclass(frozen=True)
class Method:
    name: str
    summary: str
    crowd: str | None = None
    """The one crowd that a season method or a fitted method draws on."""
    headline: bool = True
    """Whether the short leaderboard shows it."""
    every_crowd: bool = False
    """Whether it runs on each of the season's crowds."""


METHODS: dict[str, Method] = {}
CROWD_METHODS: dict[str, CrowdMethod] = {}
SEASON_METHODS: dict[str, SeasonMethod] = {}
POST_METHODS: dict[str, SeasonMethod] = {}
FITTED_METHODS: dict[str, FittedMethod] = {}


def crowd_method(name: str) -> Callable[[CrowdMethod], CrowdMethod]:
    def register(function: CrowdMethod) -> CrowdMethod:
        METHODS[function.__name__] = Method(name, function.__doc__ or "", every_crowd=True)
        CROWD_METHODS[function.__name__] = function
        return function

    return register


def season_method(
    name: str,
    crowd: str | None = None,
    *,
    headline: bool = True,
    among: dict[str, SeasonMethod] = SEASON_METHODS,
) -> Callable[[SeasonMethod], SeasonMethod]:
    def register(function: SeasonMethod) -> SeasonMethod:
        METHODS[function.__name__] = Method(name, function.__doc__ or "", crowd, headline)
        among[function.__name__] = function
        return function

    return register


def post_method(name: str, *, headline: bool = False) -> Callable[[SeasonMethod], SeasonMethod]:
    return season_method(name, headline=headline, among=POST_METHODS)


def fitted_method(
    name: str, crowd: str | None = None, *, headline: bool = False
) -> Callable[[FittedMethod], FittedMethod]:
    """Without a `crowd`, it runs on every one."""

    def register(function: FittedMethod) -> FittedMethod:
        summary = function.__doc__ or ""
        METHODS[function.__name__] = Method(name, summary, crowd, headline, crowd is None)
        FITTED_METHODS[function.__name__] = function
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
        draws=board.draws,
    )
    return board.per_game(run.probability)


@season_method("Market")
def market(board: Board) -> Forecasts:
    """The bookmakers' favourite, from their odds with the margin taken out."""
    offered = offered_odds(board.season, board.games)
    return board.per_game(aggregation.implied_probabilities(offered))


@season_method("Coin flip", headline=False)
def coin_flip(board: Board) -> Forecasts:
    """Half for each side, and nothing for a draw."""
    halves = np.array([0.5, 0, 0.5])[board.season.outcomes]
    return board.per_game(np.tile(halves, (len(board.games), 1)))


@season_method("Ranking", headline=False)
def ranking(board: Board) -> Forecasts:
    """The better-ranked side, with certainty."""
    return board.per_game(aggregation.ranking(*_ranks(board), draws=board.draws))


@season_method("Ranking odds", headline=False)
def ranking_odds(board: Board) -> Forecasts:
    """The better-ranked side, the more surely the further apart the two ranks are."""
    return board.per_game(aggregation.ranking_odds(*_ranks(board), draws=board.draws))


def _ranks(board: Board) -> tuple[list[int | None], list[int | None]]:
    """A rank of 0 is none."""
    games = board.games
    return [game.home_rank or None for game in games], [game.away_rank or None for game in games]


@season_method("Vote of methods", crowd=EXTREMELY)
def vote_of_methods(board: Board) -> Forecasts:
    """The side that most of five methods picked: the crowd's three, the media majority and Elo."""
    crowds = ["surprisingly_popular", "majority", "confidence_weighted"]
    voters = [board.forecasts(method, EXTREMELY) for method in crowds]
    voters += [board.forecasts("media_majority"), board.forecasts("elo")]
    return board.where_surveyed(aggregation.vote_of_methods(voters))


@fitted_method("Calibrated crowd", headline=True)
def calibrated_crowd(board: Board, crowd: str) -> Forecasts:
    """The crowd's vote and surprise, trusted as far as earlier results bear out."""
    return aggregation.calibrated_counts(
        *history.splits(board, crowd), schedule=history.schedule(board)
    )


@fitted_method("Blend", crowd=EVERYONE)
def blend(board: Board, crowd: str) -> Forecasts:
    """The calibrated crowd, the media majority, Elo and posts, weighed by earlier results."""
    return aggregation.blend(history.blend_sources(board, crowd), schedule=history.schedule(board))


@fitted_method("Blend with market", crowd=EVERYONE)
def blend_with_market(board: Board, crowd: str) -> Forecasts:
    """The blend with the bookmakers' odds added, which start with most of the weight."""
    sources, odds = history.blend_sources(board, crowd), history.when_closed(board, "market")
    blended = aggregation.blend_with_market(sources, odds, schedule=history.schedule(board))
    # Until some game has had odds, this would only be the blend under another name.
    priced = [game.kickoff for game in board.games if game.pk in odds.question]
    first = min(priced, default=None)
    return keep_only(blended, (game.pk for game in board.games if first and game.kickoff >= first))


@fitted_method("Contribution-weighted", crowd=EVERYONE)
def contribution_weighted(board: Board, crowd: str) -> Forecasts:
    """The vote of returning people who improved the crowd in earlier weeks, by how much."""
    return history.on_panel(board, aggregation.contribution_weighted, uses_results=True)


@fitted_method("Dawid-Skene", crowd=EVERYONE)
def dawid_skene(board: Board, crowd: str) -> Forecasts:
    """The vote of returning people, each weighed by how they compared with the rest before."""
    return history.on_panel(board, aggregation.dawid_skene, uses_results=False)
