"""Rows in time order, and whether neighbours miss alike."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from ...arrays import Floats, Indices
from ...design import SECONDS, Design, Observations, named_rows, row_numbers
from ...errors import InputError
from ...lazy import cached_property
from ...structure import NO_TIME, ROW_ORDER, time_and_series
from ...tables import column_kind
from ..uncertainty import Timeline
from .glimpses import FEWEST_SPARE_ROWS, LEVEL
from .projection import Projection

_MOST_ORDERED_CASES = 2_000_000
ALIKE = 0.1  # the correlation of neighbours from which runs matter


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


def misses_in_runs(design: Design, timeline: Timeline) -> bool:
    """Whether what least squares leaves of the target fails Durbin–Watson by enough to matter."""
    rows = design.observations
    if design.is_exact or rows.n_cases - design.n_terms < FEWEST_SPARE_ROWS:
        return False
    span, y = Projection.of(design), rows.weighted(rows.y_less_offset - design.target_shift)
    found = Series(span, timeline.order).neighbours(y - span.part_of(y))
    return found.p_value < LEVEL and found.correlation >= ALIKE


def timeline_of(
    rows: Observations, time: str | None, cluster: str | None = None
) -> Timeline | None:
    """Return the order of the column named or, with none, of a date or a year that gives one."""
    # The cases of a row share their time, so only the user can say that they are in order.
    if time == NO_TIME or (time is None and rows.n_cases > len(rows)):
        return None
    if rows.n_cases > max(len(rows), _MOST_ORDERED_CASES):
        raise InputError(
            f"A time order gives each case a place of its own, and has room for "
            f"{_MOST_ORDERED_CASES:,}. Choose no time order, or cluster by the time."
        )
    timeline = _timeline_of_rows(rows, time, cluster)
    if timeline is None or rows.counts is None:
        return timeline
    repeats = rows.counts[timeline.order].astype(int)
    return replace(
        timeline, order=timeline.order.repeat(repeats), times=timeline.times.repeat(repeats)
    )


def _timeline_of_rows(rows: Observations, time: str | None, cluster: str | None) -> Timeline | None:
    if time == ROW_ORDER:
        return Timeline(time, np.arange(len(rows)), np.asarray(row_numbers(rows.index)))
    if time is not None:
        rows.column(time)  # refuses a name that is not there
    time, series = time_and_series(
        rows.frame.iloc[rows.positions], time, cluster, [rows.spec.target]
    )
    if time is None:
        return None
    return _by(rows.column(time), None if series is None else rows.column(series))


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
