"""What the fitted methods learn from. None of it is read from the answers themselves."""

import hashlib
from collections.abc import Callable

from django.core.cache import cache

import aggregation
from aggregation import Forecasts, Source
from crowdsurvey.forecasts.inputs import Board, keep_only
from crowdsurvey.forecasts.models import Breakdown, PackedPicks
from crowdsurvey.forecasts.picks import unpack

_KEPT_SECONDS = 14 * 24 * 3600


def schedule(board: Board, *, weekly: bool = False) -> aggregation.Schedule:
    """The games by id. If `weekly`, each learns only what its week's first game could."""
    season, games = board.season, board.games
    index = {outcome: place for place, outcome in enumerate(season.outcomes)}
    return aggregation.Schedule(
        [game.pk for game in games],
        [game.kickoff.timestamp() for game in games],
        [None if (ended := game.outcome()) is None else index.get(ended) for game in games],
        duration=season.rules.game_length.total_seconds(),
        closes=[(game.closes_at or game.kickoff).timestamp() for game in games],
        round=[game.week_id for game in games] if weekly else None,
    )


def splits(board: Board, crowd: str) -> tuple[list[int], list[list[int]], list[list[float]]]:
    """The games that a crowd answered, with each side's picks and surprise."""
    stored = Breakdown.objects.filter(crowd__season=board.season, crowd__slug=crowd)
    sides = dict(stored.values_list("fixture", "sides"))
    games = [game.pk for game in board.games if game.pk in sides]
    picks = [[side["picks"] for side in sides[pk]] for pk in games]
    surprise = [[(s["observed"] or 0) - (s["expected"] or 0) for s in sides[pk]] for pk in games]
    return games, picks, surprise


def blend_sources(board: Board, crowd: str) -> list[Source]:
    """Everything that the blends pool, apart from the market. A source may be empty."""
    return [
        Source(when_closed(board, "calibrated_crowd", crowd)),
        Source(when_closed(board, "media_majority"), votes=True),
        Source(when_closed(board, "elo")),
        Source(when_closed(board, "posts_predictions"), votes=True),
    ]


def when_closed(board: Board, method: str, crowd: str | None = None) -> Forecasts:
    """A blend waits for its game to close, since the crowd is still to come."""
    return keep_only(board.forecasts(method, crowd), [g.pk for g in board.games if g.closed])


def on_panel(board: Board, method: Callable[..., Forecasts], *, uses_results: bool) -> Forecasts:
    """Run a method for returning people on everyone's picks, unless it has just run on the same.

    Records come from earlier weeks only. Otherwise Thursday's game would give a record by Sunday
    to people who never came back.
    """
    rows = list(PackedPicks.objects.filter(fixture__week__season=board.season).order_by("fixture"))
    played = {game.pk for game in board.games}
    rows = [row for row in rows if row.fixture_id in played]
    if not rows:
        return board.nothing
    inputs: list[object] = [
        method.__name__,
        board.season.outcome_count,
        board.season.rules.game_length,
    ]
    inputs += [
        (game.pk, game.week_id, game.kickoff, game.closes_at, uses_results and game.outcome())
        for game in board.games
    ]
    inputs += [(row.fixture_id, hashlib.sha256(row.data).digest()) for row in rows]
    key = f"panel:{hashlib.sha256(repr(inputs).encode()).hexdigest()}"
    found: Forecasts | None = cache.get(key)
    if found is None:
        found = method(
            *unpack(rows),
            schedule=schedule(board, weekly=True),
            outcomes=range(board.season.outcome_count),
        )
        cache.set(key, found, _KEPT_SECONDS)
    return found
