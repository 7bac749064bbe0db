"""Each row's place on a table's own calendar, whose step is whatever its times mostly take."""

import numpy as np
import pandas as pd

from ..arrays import Floats

_DAY = 86_400.0
_LONGEST_HOLIDAY = 2  # working days in a row, as at Easter
_NEARLY = 0.2  # of a step: months differ in length, and a weekly figure may come a day late
_PAUSE = 20  # times the usual wait, which is a gap even among irregular times


def places_of(times: pd.Series) -> Floats:
    """Return the number of steps from the first time to each, or NaN for a blank one."""
    codes, distinct = pd.factorize(as_numbers(times), sort=True)
    gaps = np.diff(distinct)
    if times.dtype.kind == "M" and len(gaps) and round(usual_step(gaps) / _DAY, 1) == 1:
        steps = _working_days(distinct)
    else:
        steps = steps_in(gaps)
    return np.concatenate([[0], np.cumsum(steps), [np.nan]])[codes]


def as_numbers(times: pd.Series) -> Floats:
    """Return numbers as they are, and dates as seconds since 1970 on their own clock."""
    if times.dtype.kind == "M":
        if isinstance(times.dtype, pd.ArrowDtype):  # whose plain dates have no clock
            times = pd.to_datetime(times.astype(object))
        since = times.dt.tz_localize(None) - pd.Timestamp(1970, 1, 1).as_unit("s")
        times = since.dt.total_seconds()
    values = times.to_numpy(float, na_value=np.nan)
    return np.where(np.isfinite(values), values, np.nan)


def usual_step(gaps: Floats) -> float:
    """Return the calendar's step: a short gap, though not the shortest, which may be a slip."""
    short = np.quantile(gaps, 0.25, method="lower")
    return float(np.mean(gaps[np.abs(gaps / short - 1) <= _NEARLY]))


def is_regular(gaps: Floats) -> bool:
    """Whether a third of these gaps are one step, and nearly all are a whole number of steps."""
    steps = gaps / usual_step(gaps)
    is_whole = np.abs(steps - steps.round()) <= _NEARLY
    return bool(np.mean(steps.round() == 1) >= 1 / 3 and np.mean(is_whole) >= 0.8)


def steps_in(gaps: Floats) -> Floats:
    """Return how many steps each gap is. Irregular times are a step apart, but for a long pause."""
    if not len(gaps):
        return gaps
    if is_regular(gaps):
        return np.maximum(1, np.round(gaps / usual_step(gaps)))
    waits = np.round(gaps / np.median(gaps))
    return np.where(waits > _PAUSE, waits, 1.0)


def _working_days(seconds: Floats) -> Floats:
    """Return the steps between daily times, passing over any weekend and then holidays too."""
    days = (seconds // _DAY).astype(int).astype("datetime64[D]")
    is_open = np.isin(np.arange(7), (seconds // _DAY + 3) % 7)  # 1970 began on a Thursday
    if np.ptp(seconds) < 21 * _DAY:  # too short to tell a closed day from a missing one
        is_open = np.array([True] * 5 + [is_open[5:].any()] * 2)
    if is_open.all():
        return steps_in(np.diff(seconds))
    steps = np.busday_count(days[:-1], days[1:], weekmask=is_open.tolist())
    return np.where(steps <= 1 + _LONGEST_HOLIDAY, 1.0, steps)
