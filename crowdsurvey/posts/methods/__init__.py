"""The forecasting methods that draw on posts, from UzZaman, Blanco and Matthews (2012)."""

from collections.abc import Callable

import numpy as np
from django.db.models import Count
from numpy.typing import NDArray

import aggregation
from aggregation import Forecasts, PostAuthors, PostVotes
from crowdsurvey.forecasts import history
from crowdsurvey.forecasts.inputs import Board, keep_only
from crowdsurvey.forecasts.methods import post_method
from crowdsurvey.posts.methods.votes import KINDS, OWN, Kind, Votes, counted, mentions


def _votes(board: Board) -> Votes | None:
    if not board.season.posts.exists():
        return None
    votes = counted(board.season)
    # A game can be added while the season is being refreshed, which then starts again.
    return votes.take(np.isin(votes.fixture, [game.pk for game in board.games]))


def _ballots(board: Board, votes: Votes) -> PostVotes:
    return PostVotes(votes.fixture, votes.pick, votes.negated, draws=board.draws)


def _count(board: Board, *kinds: Kind) -> Forecasts:
    votes = board.once(_votes)
    return _ballots(board, votes.of(*kinds)).count() if votes else board.nothing


def _strong(board: Board) -> tuple[Votes, PostAuthors] | None:
    votes = board.once(_votes)
    if not votes or not (votes := votes.of(Kind.STRONG)):
        return None
    return votes, PostAuthors(
        _ballots(board, votes),
        votes.author,
        votes.at,
        schedule=history.schedule(board),
        followers=votes.followers,
        friends=votes.friends,
    )


def _weighed(
    board: Board,
    method: Callable[[PostAuthors], Forecasts],
    needs: Callable[[Votes], NDArray[np.bool_]] = lambda votes: votes.signed,
) -> Forecasts:
    """Only games with a vote that has what the method `needs`: the rest would be a plain count."""
    if strong := board.once(_strong):
        votes, authors = strong
        if games := np.unique(votes.fixture[needs(votes)]).tolist():
            return keep_only(method(authors), games)
    return board.nothing


@post_method("Posts: strong predictions")
def posts_strong(board: Board) -> Forecasts:
    """The side that most authors firmly predicted."""
    return _count(board, Kind.STRONG)


@post_method("Posts: predictions", headline=True)
def posts_predictions(board: Board) -> Forecasts:
    """The side that most authors predicted, whether firmly or not."""
    return _count(board, *OWN)


@post_method("Posts: every kind")
def posts_all(board: Board) -> Forecasts:
    """The side with most predictions of any kind, even support, questions and reposts."""
    return _count(board, *KINDS)


@post_method("Posts: support")
def posts_support(board: Board) -> Forecasts:
    """The side that most authors cheered for."""
    return _count(board, Kind.SUPPORT)


@post_method("Posts: mentions")
def posts_mentions(board: Board) -> Forecasts:
    """The side that more posts named before the game, whatever they said of it."""
    sides = mentions(board.season).values_list("fixture", "side").annotate(posts=Count("*"))
    fixture, side, posts = np.array(list(sides), dtype=np.int64).reshape(-1, 3).T
    return PostVotes(fixture, side, draws=board.draws).count_repeated(posts)


@post_method("Posts by accuracy")
def posts_by_accuracy(board: Board) -> Forecasts:
    """Strong predictions, weighed by how often the author had been right."""
    return _weighed(board, PostAuthors.by_accuracy)


@post_method("Posts by history")
def posts_by_history(board: Board) -> Forecasts:
    """Strong predictions, weighed by how many the author had made before."""
    return _weighed(board, PostAuthors.by_history)


@post_method("Posts by followers")
def posts_by_followers(board: Board) -> Forecasts:
    """Strong predictions, weighed by how many people follow the author."""
    return _weighed(board, PostAuthors.by_followers, lambda votes: ~np.isnan(votes.followers))


@post_method("Posts by friends")
def posts_by_friends(board: Board) -> Forecasts:
    """Strong predictions, weighed by how many people the author follows."""
    return _weighed(board, PostAuthors.by_friends, lambda votes: ~np.isnan(votes.friends))


@post_method("Posts by all four")
def posts_by_average(board: Board) -> Forecasts:
    """Strong predictions, weighed by the average of accuracy, history, followers and friends."""
    return _weighed(
        board,
        PostAuthors.by_average,
        lambda votes: votes.signed & ~np.isnan(votes.followers + votes.friends),
    )


@post_method("Posts by trust")
def posts_by_trust(board: Board) -> Forecasts:
    """Strong predictions, weighed by the mix of accuracy and history that had worked best."""
    return _weighed(board, PostAuthors.by_trust)


@post_method("Posts by logistic regression")
def posts_logistic(board: Board) -> Forecasts:
    """Strong predictions, weighed by a logistic regression on the author's record and reach."""
    return _weighed(board, aggregation.logistic_weighted)


@post_method("Posts by SVM")
def posts_svm(board: Board) -> Forecasts:
    """Strong predictions, weighed by a support vector machine on the author's record and reach."""
    return _weighed(board, aggregation.svm_weighted)
