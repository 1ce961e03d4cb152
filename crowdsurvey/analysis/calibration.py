"""Fitting the calibration model to a season's forecasters."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.core.cache import cache
from numpy.typing import NDArray

import aggregation
from crowdsurvey.analysis.selection import Record, Selection
from crowdsurvey.forecasts.leaderboard import covered_weeks
from crowdsurvey.forecasts.models import Forecaster
from crowdsurvey.seasons.models import Season

MAJORITIES = {"majority", "media_majority", "vote_of_methods"}
"""The methods whose confidence is a count of votes, and so is as noisy as their number is small."""
FITTED = ["games", "curve", "models", "alpha", "beta", "delta", "mu", "sigma"]
COLUMNS = ["method", "crowd", *FITTED]
"""The keys of `calibrations`, in order."""


@dataclass(frozen=True, eq=False)
class Picks:
    """A forecaster's choices between home and away, in the games that one of those won."""

    confidence: NDArray[np.float64]
    correct: NDArray[np.bool_]
    voters: NDArray[np.float64] | None
    """For a majority, how many picked either side."""

    @classmethod
    def of(cls, record: Record) -> "Picks":
        """The model's chance level is one half, so with three outcomes the draw is set aside."""
        home, away = record.probability[:, 0], record.probability[:, -1]
        won = np.isin(record.outcome, (0, record.probability.shape[1] - 1))
        keep = won & (home != away)
        home, away = home[keep], away[keep]
        computed = record.forecaster.kind == Forecaster.Kind.COMPUTED
        voted = computed and record.method in MAJORITIES
        return cls(
            confidence=np.maximum(home, away) / (home + away),
            correct=(home > away) == (record.outcome[keep] == 0),
            voters=np.rint(record.size[keep] * (home + away)) if voted else None,
        )

    @property
    def columns(self) -> list[NDArray[Any]]:
        """The arguments of `calibrate` or, for a majority, of `calibrate_majority`."""
        if self.voters is None:
            return [self.confidence, self.correct]
        return [np.rint(self.confidence * self.voters), self.voters, self.correct]

    def fit(self) -> aggregation.Calibration:
        """Remembered by its input, since a page, its chart and the report all ask for it."""
        columns = self.columns
        key = (
            f"calibration:{len(columns)}:{hashlib.sha256(np.array(columns).tobytes()).hexdigest()}"
        )
        fit: aggregation.Calibration | None = cache.get(key)
        if fit is None:
            stated = self.voters is None
            fit = (aggregation.calibrate if stated else aggregation.calibrate_majority)(*columns)
            cache.set(key, fit, timeout=24 * 3600)
        return fit


def calibrations(season: Season) -> list[dict[str, Any]]:
    """A row of plain values for each method on each crowd, each benchmark and imported source.

    A forecaster with no scored pick has no row.
    """
    weeks, crowds = covered_weeks(season), season.crowds.in_bulk()
    records = {
        record.forecaster: record
        for crowd in crowds.values()
        for record in Selection(season, crowd, weeks).methods.values()
    }
    rows = []
    for forecaster, record in records.items():
        picks = Picks.of(record)
        if len(picks.correct):
            fit = picks.fit()
            crowd = crowds[forecaster.crowd_id].slug if forecaster.crowd_id else None
            fitted = {name: getattr(fit, name) for name in FITTED} | {"models": list(fit.models)}
            rows.append({"method": forecaster.method, "crowd": crowd, **fitted})
    return rows
