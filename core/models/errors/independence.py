"""Rows in time order, and whether neighbours miss alike."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import special

from ...arrays import Floats, Indices, Mask
from ...design import SECONDS, Design, Observations, row_numbers
from ...errors import InputError
from ...lazy import cached_property
from ...structure import (
    NO_TIME,
    ROW_ORDER,
    as_numbers,
    group_codes,
    periods,
    time_and_series,
    times_in,
)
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
    """A model's columns, with the order that its rows came in and any gaps between them."""

    span: Projection
    order: Indices
    steps: Floats | None = None  # as a `Timeline` has them; None if every one is 1

    @classmethod
    def of(cls, span: Projection, timeline: Timeline) -> Self:
        return cls(span, timeline.order, timeline.steps)

    @cached_property
    def follows(self) -> Mask:
        """Whether each case but the first is the very next in time after the one before it."""
        return np.ones(len(self.order) - 1, bool) if self.steps is None else self.steps[1:] == 1

    def neighbours(self, e: Floats) -> Neighbours:
        """Return the Durbin–Watson test of these residuals, with no pair across a gap or a seam.

        The p-value is from a beta distribution with the statistic's exact mean and variance.
        """
        if not self.follows.any():
            return Neighbours(np.nan, np.nan, np.nan)
        e, (mean, variance) = e[self.order], self._moments
        statistic = float(np.sum(np.diff(e)[self.follows] ** 2) / (e @ e))
        size = mean * (4 - mean) / variance - 1
        p = special.betainc(size * mean / 4, size * (1 - mean / 4), statistic / 4)
        # Scaled up for the pairs that are lacking, so that 2 still means independence.
        statistic /= float(self.follows.mean())
        return Neighbours(lag_correlation(e, self.follows), statistic, float(p))

    @cached_property
    def _moments(self) -> tuple[float, float]:
        """The exact mean and variance of the statistic (Durbin and Watson, 1950).

        They come from the traces of MA and (MA)², where eᵀAe = Σ(Δe)².
        """
        follows, df = self.follows, self.span.df
        changes = np.array([np.diff(column[self.order]) * follows for column in self.span.basis.T])
        bends = sum(np.sum(np.diff(each, prepend=0, append=0) ** 2) for each in changes)
        gram, pairs, triples = (
            changes @ changes.T,
            follows.sum(),
            np.sum(follows[1:] & follows[:-1]),
        )
        first = 2 * pairs - np.trace(gram)
        second = 4 * pairs + 2 * triples - 2 * bends + np.sum(gram**2)
        return first / df, 2 * (second - first**2 / df) / (df * (df + 2))


def lag_correlation(e: Floats, follows: np.ndarray | None = None) -> float:
    """Return the correlation of each residual with the next, or with those that follow on."""
    return float(np.average(e[1:] * e[:-1], weights=follows) * (len(e) - 1) / (e @ e))


def misses_in_runs(design: Design, timeline: Timeline) -> bool:
    """Whether what least squares leaves of the target fails Durbin–Watson by enough to matter."""
    rows = design.observations
    if design.is_exact or rows.n_cases - design.n_terms < FEWEST_SPARE_ROWS:
        return False
    span, y = Projection.of(design), rows.weighted(design.to_explain)
    found = Series.of(span, timeline).neighbours(y - span.part_of(y))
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
    order, times = timeline.order.repeat(repeats), timeline.times.repeat(repeats)
    steps = np.ones(len(order))
    steps[np.cumsum(repeats) - repeats] = timeline.steps
    return replace(timeline, order=order, times=times, steps=steps)


def _timeline_of_rows(rows: Observations, time: str | None, cluster: str | None) -> Timeline | None:
    """Return the rows' order by time, with a panel's series one after another.

    The calendar is the whole table's, so a row that the model leaves out leaves a gap.
    """
    if time not in (None, ROW_ORDER):
        rows.column(time)  # refuses a name that is not there
    if rows.structure.time is not None and time is None:  # it has been found already
        time, cluster = rows.structure.time, cluster or rows.structure.series
    time, series = time_and_series(rows.frame, time, cluster, [rows.spec.target])
    if time is None:
        return None
    places = periods(rows.frame, time, series)[rows.positions]
    codes = np.zeros(len(rows)) if series is None else group_codes(rows.column(series))
    order = np.lexsort((places, codes))
    # Rows of one time count as neighbours, and a row with no time is the neighbour of none.
    steps = np.maximum(np.diff(places[order], prepend=np.nan), 1)
    steps[np.isnan(steps) | (np.diff(codes[order], prepend=-1) != 0)] = np.inf
    if time == ROW_ORDER:
        return Timeline(time, order, np.asarray(row_numbers(rows.index))[order], steps=steps)
    columns = (time,) if series is None else (time, series)
    times = _as_years(times_in(rows.frame, time).iloc[rows.positions])
    return Timeline(" within ".join(columns), order, times[order], columns, steps)


def _as_years(times: pd.Series) -> Floats:
    """Return numbers as they are, and a date as its year with the fraction that has gone."""
    numbers = as_numbers(times)
    return 1970 + numbers / SECONDS["years"] if times.dtype.kind == "M" else numbers
