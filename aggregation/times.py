"""Reading kick-off times."""

from datetime import date, datetime, timedelta
from typing import Any

import numpy as np

from aggregation.arrays import Column
from aggregation.columns import as_array, is_missing, numbers, refuse
from aggregation.errors import InputError, brief


def intervals(start: Column, duration: float | timedelta) -> tuple[list[float], list[float]]:
    """When each game starts and ends, on one numeric scale."""
    times = as_array("start", start)
    if times.dtype.kind == "M":
        times = times.astype("datetime64[us]").astype(object)
    dated = times.dtype == object and any(isinstance(time, date) for time in times)
    starts = numbers("start", _seconds(times.tolist()) if dated else times)
    refuse("start", times, ~np.isfinite(starts), "must be a time")

    if isinstance(duration, np.timedelta64):
        duration = duration.astype("timedelta64[us]").item()
    if len(starts) and duration and dated != isinstance(duration, timedelta):
        kind = "a timedelta, as start holds dates" if dated else "a number, as start holds numbers"
        raise InputError(f"must be {kind}", "duration")
    length = duration.total_seconds() if isinstance(duration, timedelta) else duration
    if not isinstance(length, int | float | np.number) or not length >= 0:
        raise InputError(f"must be zero or more, not {brief(duration)}", "duration")
    return starts.tolist(), [time + length for time in starts.tolist()]


def _seconds(times: list[Any]) -> list[float]:
    origin = next((time for time in times if isinstance(time, date) and not is_missing(time)), None)
    seconds = []
    for position, time in enumerate(times):
        try:
            if isinstance(time, datetime) and time.tzinfo and getattr(origin, "tzinfo", None):
                # Subtraction within one zone would ignore a change of the clocks.
                seconds.append(time.timestamp())
            else:
                seconds.append((time - origin).total_seconds())
        except TypeError:
            cause = f"must be a time of the same kind as {origin}"
            raise InputError(cause, "start", position, time) from None
    return seconds
