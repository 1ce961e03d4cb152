import math
from collections import deque
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any

import numpy as np

from aggregation.arrays import Array, Column, Floats
from aggregation.columns import check_lengths, numbers, refuse
from aggregation.errors import InputError, brief
from aggregation.labels import encode
from aggregation.times import intervals


@dataclass(frozen=True)
class EloRules:
    """A league's constants."""

    k: float
    """How far a result moves the ratings."""
    home_advantage: float
    """Rating points given to the home team, except at a neutral site."""
    initial: float
    """A new team's rating, and the mean that ratings return to between seasons."""
    reversion: float
    """The part of the way to `initial` that ratings move between seasons."""
    draw_rate: float
    """The probability of a draw between evenly matched teams."""

    def __post_init__(self) -> None:
        limits = {"k": math.inf, "reversion": 1, "draw_rate": 0.5}
        for name, value in asdict(self).items():
            if not math.isfinite(value):
                raise InputError(f"must be a finite number, not {value}", name)
            if name in limits and not 0 <= value <= limits[name]:
                raise InputError(f"must be from 0 to {limits[name]}, not {value}", name)


NFL_ELO = EloRules(k=20, home_advantage=65, initial=1505, reversion=1 / 3, draw_rate=0.004)
FOOTBALL_ELO = EloRules(k=25, home_advantage=60, initial=1500, reversion=0.2, draw_rate=0.29)


@dataclass(frozen=True, eq=False)
class EloForecasts:
    probability: Floats
    """A row for each game, in input order: home, away; or home, draw, away."""
    ratings: dict[Any, float]
    """Every team's rating after all the results."""


def elo(
    home: Column,
    away: Column,
    home_score: Column,
    away_score: Column,
    *,
    start: Column | None = None,
    duration: float | timedelta = 0,
    neutral: Column | None = None,
    ratings: Mapping[Any, float] | None = None,
    rules: EloRules = NFL_ELO,
    draws: bool = False,
) -> EloForecasts:
    """Forecast each game from team ratings that earlier results have moved.

    The home team's expected score is p = 1 / (1 + 10^(-d / 400)), where d is its lead in rating
    plus home advantage. A result y (1, 0.5 or 0) moves k · m · (y - p) points to it from the
    away team. m = ln(max(margin, 1) + 1) · 2.2 / (0.001 · d_winner + 2.2), with a divisor of 1
    for a draw. With `draws`, a draw has probability 4 · draw_rate · p · (1 - p), taken equally
    from both sides, so the expected score is still p.

    A result feeds only the games that start later, and no sooner than `duration` after it
    started. Without `start`, games follow each other in input order. A game without scores is
    forecast and changes nothing.

    Source: Elo (1978), "The Rating of Chessplayers, Past and Present", with the margin
    multiplier of FiveThirtyEight's NFL model.

    >>> season = elo(["Bills", "Jets"], ["Jets", "Bills"], [21, None], [12, None])
    >>> season.probability.round(3).tolist()
    [[0.592, 0.408], [0.541, 0.459]]
    >>> round(season.ratings["Bills"])
    1523
    """
    hosts, visitors = _teams("home", home), _teams("away", away)
    scored, conceded = _scores("home_score", home_score), _scores("away_score", away_score)
    flags = np.zeros(len(hosts)) if neutral is None else numbers("neutral", neutral)
    starts, ends = intervals(range(len(hosts)), 0) if start is None else intervals(start, duration)
    check_lengths(
        home=hosts,
        away=visitors,
        home_score=scored,
        away_score=conceded,
        start=starts,
        neutral=flags,
    )
    refuse("away", visitors, hosts == visitors, "a team cannot play itself")
    refuse(
        "away_score",
        conceded,
        np.isnan(scored) != np.isnan(conceded),
        "give both scores or neither",
    )
    refuse("neutral", flags, ~(np.isin(flags, (0, 1)) | np.isnan(flags)), "must be true or false")

    advantages = np.where(flags == 1, 0, rules.home_advantage).tolist()
    margins = (scored - conceded).tolist()
    current = dict.fromkeys([*hosts, *visitors], float(rules.initial)) | _ratings(
        {} if ratings is None else ratings
    )
    leads = np.empty(len(hosts))
    under_way: deque[int] = deque()

    def finish(game: int) -> None:
        shift = rules.k * _surprise(float(leads[game]), margins[game])
        current[hosts[game]] += shift
        current[visitors[game]] -= shift

    for game in sorted(range(len(hosts)), key=starts.__getitem__):
        now = starts[game]
        while under_way and ends[under_way[0]] <= now and starts[under_way[0]] < now:
            finish(under_way.popleft())
        leads[game] = current[hosts[game]] - current[visitors[game]] + advantages[game]
        if not math.isnan(margins[game]):
            under_way.append(game)
    for game in under_way:
        finish(game)
    return EloForecasts(_probability(leads, rules, draws), current)


def carry_over(ratings: Mapping[Any, float], rules: EloRules = NFL_ELO) -> dict[Any, float]:
    """The ratings that open the next season: each moves part of the way to the mean.

    >>> carry_over({"Patriots": 1805}, NFL_ELO)
    {'Patriots': 1705.0}
    """
    return {
        team: rating + rules.reversion * (rules.initial - rating)
        for team, rating in _ratings(ratings).items()
    }


def _expected_score(lead: float) -> float:
    # The logistic curve, in the form that cannot overflow.
    return 0.5 + 0.5 * math.tanh(lead * math.log(10) / 800)


def _surprise(lead: float, margin: float) -> float:
    """m · (y - p)."""
    sign = (margin > 0) - (margin < 0)
    divisor = 0.001 * sign * lead + 2.2 if sign else 1
    if divisor <= 0:
        cause = f"a team won from {abs(lead):.0f} points behind; the update holds below 2200"
        raise InputError(cause, "ratings")
    multiplier = math.log(max(abs(margin), 1) + 1) * 2.2 / divisor
    return multiplier * ((1 + sign) / 2 - _expected_score(lead))


def _probability(leads: Floats, rules: EloRules, draws: bool) -> Floats:
    home = np.fromiter(map(_expected_score, leads.tolist()), dtype=np.float64)
    away = 1 - home
    if not draws:
        return np.column_stack([home, away])
    draw = 4 * rules.draw_rate * home * away
    return np.column_stack([home - draw / 2, draw, away - draw / 2])


def _teams(name: str, values: Column) -> Array:
    coded = encode(name, values).complete()
    teams: Array = coded.labels.astype(object)[coded.codes]
    return teams


def _scores(name: str, values: Column) -> Floats:
    scores = numbers(name, values).astype(np.float64)
    refuse(name, scores, (scores < 0) | np.isinf(scores), "must be a finite score of 0 or more")
    return scores


def _ratings(ratings: Mapping[Any, float]) -> dict[Any, float]:
    given = dict(ratings)
    values = dict(zip(given, map(float, numbers("ratings", list(given.values()))), strict=True))
    for team, rating in values.items():
        if not math.isfinite(rating):
            raise InputError(f"{brief(team)} has {rating}, not a finite number", "ratings")
    return values
