"""Local regression (Cleveland, 1979): at each place, a line through the rows nearby.

A window holds the nearest `span` of the cases. Within it a row at distance d counts by the
tricube, (1 − (d / reach)³)³, and the curve takes that weighted line's height at the place.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...design import Design, Observations

MOST_SPOTS = 500  # distinct values of x; beyond that, neighbours are pooled
_MOST_PLACES = 200  # at which lines are fitted; heights between them are interpolated


class LocalLines(NamedTuple):
    """Each array has a row for each span and a column for each place."""

    heights: Floats
    slopes: Floats
    reaches: Floats  # the distance from the place to its window's edge


@dataclass(frozen=True, eq=False)
class Smoother:
    """The rows, pooled where they share an x. That changes no weighted line."""

    x: Floats
    y: Floats
    cases: Floats
    shares: Floats

    @classmethod
    def of(cls, rows: Observations, column: str) -> "Smoother":
        x = rows.inputs[column]
        distinct, spots = np.unique(x, return_inverse=True)
        if len(distinct) > MOST_SPOTS:
            spots = spots * MOST_SPOTS // len(distinct)
        each = np.ones(len(x)) if rows.shares is None else rows.shares
        shares = np.bincount(spots, each)
        centres = np.bincount(spots, each * x) / shares if len(distinct) > MOST_SPOTS else distinct
        means = np.bincount(spots, each * rows.y_less_offset) / shares
        return cls(
            centres, means, np.bincount(spots, rows.counts).astype(float), shares.astype(float)
        )

    @classmethod
    def along(cls, design: Design, column: str) -> "Smoother":
        return cls.of(design.observations, column)

    def lines(self, places: Floats, spans: Floats) -> LocalLines:
        along = self.x - places[:, None]
        nearest = np.argsort(np.abs(along), axis=1)
        within = np.cumsum(self.cases[nearest], axis=1)
        wanted = np.maximum(np.floor(spans * self.cases.sum() + 1e-9), 1)
        edges = np.array([np.searchsorted(each, wanted) for each in within]).T
        at = np.arange(len(places))
        reaches = np.abs(along[at, nearest[at, edges]])
        heights, slopes = zip(*(self._line(along, each) for each in reaches), strict=True)
        return LocalLines(np.array(heights), np.array(slopes), reaches)

    def heights(self, places: Floats, spans: Floats) -> Floats:
        """Return the curve at any number of places, in a row for each span."""
        grid = np.unique(places)
        if len(grid) > _MOST_PLACES:
            by_rank = np.quantile(grid, np.linspace(0, 1, _MOST_PLACES // 2))
            grid = np.union1d(by_rank, np.linspace(grid[0], grid[-1], _MOST_PLACES // 2))
        return np.array([np.interp(places, grid, row) for row in self.lines(grid, spans).heights])

    def _line(self, along: Floats, reaches: Floats) -> tuple[Floats, Floats]:
        """Return each place's height and slope. A window that holds only one x is level."""
        weights = tricube(along, reaches[:, None])
        is_empty = ~weights.any(axis=1)  # all its rows are on its edge, and then count alike
        weights[is_empty] = np.abs(along[is_empty]) <= reaches[is_empty, None]
        weights *= self.shares
        weights /= weights.sum(axis=1, keepdims=True)
        centre, mean = np.einsum("ij,ij->i", weights, along), weights @ self.y
        apart = along - centre[:, None]
        spread = np.einsum("ij,ij,ij->i", weights, apart, apart)
        has_slope = spread > (1e-6 * reaches) ** 2
        slope = np.einsum("ij,ij,ij->i", weights, apart, self.y - mean[:, None])
        slope = np.divide(slope, spread, out=np.zeros_like(slope), where=has_slope)
        return mean - slope * centre, slope


def tricube(distances: Floats, reach: Floats | float) -> Floats:
    """Return how much a row counts: 1 at the place itself, and 0 from the window's edge on."""
    share = np.minimum(np.abs(distances), reach) / np.maximum(reach, 1e-300)
    rest = 1 - share * share * share
    return np.where(np.abs(distances) <= reach, rest * rest * rest, 0.0)
