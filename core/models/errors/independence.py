"""Rows in time order, and whether neighbours miss alike."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from ...arrays import Floats, Indices
from ...design import SECONDS, Observations, named_rows, row_numbers
from ...errors import InputError
from ...lazy import cached_property
from ...tables import column_kind, open_questions
from ..uncertainty import NO_TIME, ROW_ORDER, Timeline
from .projection import Projection

_YEAR = re.compile(r"(?i)(.*[\W_])?(years?|yr|jahr|année|año|anno)([\W_].*)?")
_PART_OF_A_YEAR = re.compile(r"(?i)(.*[\W_])?(month|quarter|qtr|season|week|period)([\W_].*)?")
_MOST_CANDIDATES, _MOST_ORDERED_CASES = 20, 2_000_000


class Neighbours(NamedTuple):
    correlation: float  # of each residual with the next
    durbin_watson: float
    p_value: float  # against positive correlation


@dataclass(frozen=True, eq=False)
class Series:
    """A model's columns, with the order that its rows came in."""

    span: Projection
    order: Indices

    def neighbours(self, e: Floats) -> Neighbours:
        """Return the Durbin–Watson test of these residuals.

        The p-value is from a beta distribution with the statistic's exact mean and variance.
        """
        e, (mean, variance) = e[self.order], self._moments
        statistic = float(np.sum(np.diff(e) ** 2) / (e @ e))
        size = mean * (4 - mean) / variance - 1
        p = special.betainc(size * mean / 4, size * (1 - mean / 4), statistic / 4)
        return Neighbours(lag_correlation(e), statistic, float(p))

    @cached_property
    def _moments(self) -> tuple[float, float]:
        """The exact mean and variance of the statistic (Durbin and Watson, 1950).

        They come from the traces of MA and (MA)², where eᵀAe = Σ(Δe)².
        """
        m, df = len(self.order), self.span.df
        steps = np.array([np.diff(column[self.order]) for column in self.span.basis.T])
        bends = sum(np.sum(np.diff(each, prepend=0, append=0) ** 2) for each in steps)
        gram = steps @ steps.T
        first, second = 2 * (m - 1) - np.trace(gram), 2 * (3 * m - 4) - 2 * bends + np.sum(gram**2)
        return first / df, 2 * (second - first**2 / df) / (df * (df + 2))


def lag_correlation(e: Floats) -> float:
    return float(e[1:] @ e[:-1] / (e @ e))


def timeline_of(rows: Observations, time: str | None) -> Timeline | None:
    """Return the order of the column named or, with none, of a date or a year that gives one.

    Rows that are sorted by the target or by a group also look correlated, so their mere order
    counts as time only if the user says so.
    """
    # The cases of a row share their time, so only the user can say that they are in order.
    if time == NO_TIME or (time is None and rows.n_cases > len(rows)):
        return None
    if rows.n_cases > max(len(rows), _MOST_ORDERED_CASES):
        raise InputError(
            f"A time order gives each case a place of its own, and has room for "
            f"{_MOST_ORDERED_CASES:,}. Choose no time order, or cluster by the time."
        )
    timeline = _timeline_of_rows(rows, time)
    if timeline is None or rows.counts is None:
        return timeline
    repeats = rows.counts[timeline.order].astype(int)
    return replace(
        timeline, order=timeline.order.repeat(repeats), times=timeline.times.repeat(repeats)
    )


def _timeline_of_rows(rows: Observations, time: str | None) -> Timeline | None:
    frame = rows.frame
    if time == ROW_ORDER:
        return Timeline(time, np.arange(len(rows)), np.asarray(row_numbers(rows.index)))
    if time is not None:
        return _by(times := rows.column(time), _series_in(frame, rows, times))
    asked = open_questions(frame)
    names = [name for name in frame.columns.unique() if name not in (rows.spec.target, *asked)]
    kinds = frame.dtypes.groupby(level=0, sort=False).first()
    dates = [name for name in names if kinds[name].kind == "M"]
    years = [name for name in names if kinds[name].kind in "fiu" and _YEAR.fullmatch(str(name))]
    for name in (*dates, *years):
        if isinstance(frame[name], pd.Series) and _could_be_time(times := rows.column(name)):
            series = _series_in(frame, rows, times)
            has_parts = any(_PART_OF_A_YEAR.fullmatch(str(each)) for each in names)
            is_listed = name in years and has_parts and times.is_monotonic_increasing
            if series is not None or is_listed or times.is_unique:
                return _by(times, series)
    return None


def _could_be_time(times: pd.Series) -> bool:
    is_plausible = times.dtype.kind == "M" or times.between(1000, 2200).all()
    return is_plausible and not times.hasnans and times.nunique() > 2


def _series_in(frame: pd.DataFrame, rows: Observations, times: pd.Series) -> pd.Series | None:
    """Return the column that tells apart a panel's rows of one time, such as the shop."""
    if times.is_unique:
        return None
    asked = (rows.spec.target, times.name, *open_questions(frame))
    labels = [name for name, kind in frame.dtypes.items() if kind.kind not in "fM"]
    for name in [name for name in labels if name not in asked][:_MOST_CANDIDATES]:
        if not _PART_OF_A_YEAR.fullmatch(str(name)) and isinstance(frame[name], pd.Series):
            series = rows.column(name)
            pairs = pd.DataFrame({"series": series.array, "time": times.array})
            if 3 * series.nunique() <= len(series) and not pairs.duplicated().any():
                return series
    return None


def _by(times: pd.Series, series: pd.Series | None) -> Timeline:
    """Return the order of these times. A panel's series follow one another."""
    if column_kind(times) == "category":
        raise InputError(f"{times.name} holds neither dates nor numbers, so it cannot be the time.")
    if times.hasnans:
        raise InputError(
            f"{times.name} is missing in {named_rows(times.index[times.isna()])}, so the time "
            "order is unknown. Exclude those rows, or choose another time."
        )
    order = np.asarray(times.array.argsort(kind="stable"))
    columns = tuple(str(each.name) for each in (times, series) if each is not None)
    if series is not None:
        order = order[np.argsort(pd.factorize(series)[0][order], kind="stable")]
    if times.dtype.kind == "M":
        since = times.dt.tz_localize(None) - pd.Timestamp(2000, 1, 1).as_unit("s")
        times = 2000 + since.dt.total_seconds() / SECONDS["years"]
    return Timeline(" within ".join(columns), order, times.to_numpy(float)[order], columns)
