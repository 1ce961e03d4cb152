"""The gap between two forecasters on the games that both forecast, and whether it is chance."""

from dataclasses import dataclass
from functools import cached_property
from math import comb

import numpy as np

import aggregation
from aggregation.uncertainty import SIGNIFICANCE
from crowdsurvey.forecasts.leaderboard import Standing
from crowdsurvey.forecasts.models import Forecaster
from crowdsurvey.forecasts.names import name_of
from crowdsurvey.forecasts.wording import counted

OFTEN = 0.2


def how_often(p_value: float | None) -> str:
    if p_value is None:
        return "too few games to tell that from chance"
    word = "rarely" if p_value < SIGNIFICANCE else "sometimes" if p_value < OFTEN else "often"
    return f"chance would {word} do that"


def reference(forecaster: Forecaster) -> str:
    """What stands for a forecaster in an address."""
    return f"{forecaster.method}@{forecaster.crowd.slug}" if forecaster.crowd else forecaster.method


def label(forecaster: Forecaster) -> str:
    name = name_of(forecaster)
    return f"{name} ({forecaster.crowd.name})" if forecaster.crowd else name


@dataclass(frozen=True, eq=False)
class Gap:
    one: Standing
    other: Standing
    pairs: int = 1
    """How many pairs this one was picked from after seeing the scores."""

    @cached_property
    def shared(self) -> tuple[aggregation.Scores, aggregation.Scores]:
        """Each one's scores in the games that both forecast."""
        one, other = self.one, self.other
        return (
            one.scores[np.isin(one.fixtures, other.fixtures)],
            other.scores[np.isin(other.fixtures, one.fixtures)],
        )

    @cached_property
    def accuracy(self) -> aggregation.Difference:
        return aggregation.compare_accuracy(*(scores.credit for scores in self.shared))

    @cached_property
    def differences(self) -> dict[str, aggregation.Difference]:
        """By the name of the score."""
        one, other = self.shared
        return {
            "accuracy": self.accuracy,
            "brier": aggregation.compare_losses(one.squared_error, other.squared_error),
            "log_score": aggregation.compare_losses(one.log_loss, other.log_loss),
        }

    @property
    def p_value(self) -> float | None:
        """With Bonferroni's allowance for the number of pairs."""
        alone = self.accuracy.p_value
        return None if alone is None else min(1, alone * self.pairs)

    @property
    def names(self) -> tuple[str, str]:
        """Crowds are named only where the two have different ones."""
        crowds = {self.one.key[1], self.other.key[1]} - {None}
        if len(crowds) > 1:
            return label(self.one.forecaster), label(self.other.forecaster)
        return self.one.name, self.other.name

    @property
    def references(self) -> tuple[str, str]:
        return reference(self.one.forecaster), reference(self.other.forecaster)

    @property
    def sentence(self) -> str:
        (one, other), lead = self.names, self.accuracy.total
        if not self.accuracy.games:
            return f"{one} and {other} have no scored game in common."
        over = f"over {counted(self.accuracy.games, 'shared game')}"
        if not lead:
            return f"{one} is level with {other} {over}."
        side = "ahead of" if lead > 0 else "behind"
        by = counted(round(abs(lead), 2), "game")
        return f"{one} is {by} {side} {other} {over}; {how_often(self.p_value)}."


def leads(standings: list[Standing]) -> list[Gap]:
    """The leader against each other ranked forecaster. Any of them could have come first."""
    rivals = [standing for standing in standings if standing.rank]
    return [Gap(rivals[0], rival, comb(len(rivals), 2)) for rival in rivals[1:]]
