import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aggregation.arrays import Floats, fractions_of_total, objects
from aggregation.errors import InputError
from aggregation.forecasts import Forecasts
from aggregation.labels import natural, sort_order
from aggregation.methods.logistic import leanings, smoothed_logs, walk_forward
from aggregation.methods.schedule import Schedule
from aggregation.methods.vote_of_methods import labels_by_question

_FLOOR = 0.01
_VOTE_SCALE = 0.3
_SPREAD = 0.2
# Odds already reflect most of what the others know, and leave less for a fit to correct.
_MARKET_WEIGHT = 20
_MARKET_SPREAD = 0.1


@dataclass(frozen=True)
class Source:
    """One input to a blend."""

    forecasts: Forecasts
    votes: bool = False
    """Whether the probabilities are really shares of `size` votes, as `majority` gives."""
    weight: float = 1

    def __post_init__(self) -> None:
        if not 0 < self.weight < math.inf:
            raise InputError(f"must be a finite number above 0, not {self.weight}", "weight")

    @property
    def logs(self) -> Floats:
        probability = self.forecasts.probability
        if self.votes:
            return _VOTE_SCALE * smoothed_logs(probability * self.forecasts.size[:, None])
        return np.log(np.maximum(probability, _FLOOR))


def blend(sources: Sequence[Source], *, schedule: Schedule) -> Forecasts:
    """Pool several forecasters, trusting each as far as earlier results bear out.

    The probability of k is proportional to exp(Σⱼ (mⱼ + wⱼ) · xⱼ(k) + c(k)), over the sources j
    that forecast the question. xⱼ is the log of a source's probability, at least 1%; for votes it
    is 0.3 times the log share, with one vote added to each outcome. mⱼ is the source's part of the
    weight of those present. The corrections wⱼ and c(k) - c(i) are the posterior mode given the
    results that `schedule` allows, each with the prior N(0, 0.2²).

    A question needs two sources, and `size` is their number.

    Source: the logarithmic pool of Genest and Zidek (1986), "Combining probability
    distributions", Statistical Science 1(1).

    >>> crowd, elo = Forecasts([1], [[0.8, 0.2]], [50]), Forecasts([1], [[0.5, 0.5]], [1])
    >>> blend([Source(crowd), Source(elo)], schedule=Schedule([1], start=[0]))
    Forecasts of 1 question
    question  pick  confidence  size
    1         0     0.667       2
    """
    return _pool(sources, schedule, _SPREAD)


def blend_with_market(
    sources: Sequence[Source], market: Forecasts, *, schedule: Schedule
) -> Forecasts:
    """`blend`, with the market as one more source, of weight 20, and the priors N(0, 0.1²).

    >>> crowd, market = Forecasts([1], [[0.8, 0.2]], [50]), Forecasts([1], [[0.4, 0.6]], [1])
    >>> blend_with_market([Source(crowd)], market, schedule=Schedule([1], start=[0]))
    Forecasts of 1 question
    question  pick  confidence  size
    1         1     0.579       2
    """
    return _pool([*sources, Source(market, weight=_MARKET_WEIGHT)], schedule, _MARKET_SPREAD)


def _pool(offered: Sequence[Source], schedule: Schedule, spread: float) -> Forecasts:
    sources = [source for source in offered if len(source.forecasts)]
    widths = {source.forecasts.probability.shape[1] for source in sources or offered} or {2}
    if sources and len(widths) > 1:
        raise InputError("some have two outcomes and some three", "sources")
    width = max(widths)
    asked = objects({label for each in sources for label in each.forecasts.question.tolist()})
    question = natural(asked[sort_order("question", asked)])
    row = {label: place for place, label in enumerate(question.tolist())}

    logs = np.zeros((len(question), width, len(sources)))
    weight = np.zeros((len(question), len(sources)))
    for column, source in enumerate(sources):
        rows = [row[label] for label in source.forecasts.question.tolist()]
        logs[rows, :, column], weight[rows, column] = source.logs, source.weight
    size = np.count_nonzero(weight, axis=1)
    question, logs, weight, size = (array[size > 1] for array in (question, logs, weight, size))

    known = labels_by_question([source.forecasts for source in sources])
    named = [known.get(label, list(range(width))) for label in question.tolist()]
    outcomes = np.array(named, dtype=object).reshape(-1, width)
    belief = (logs * fractions_of_total(weight)[:, None]).sum(axis=2)
    probability = walk_forward(
        belief,
        np.dstack([spread * logs, leanings(belief, spread)]),
        schedule.timeline(question),
        schedule.results(question, outcomes),
    )
    return Forecasts(question, probability, size, outcomes)
