"""Where a histogram comes from: the misses land in their bins, one after another."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Indices
from ..diagnostics import Histogram, ScaledMisses


@dataclass(frozen=True, eq=False)
class Piles:
    """The bars as they grow. Each row that is drawn brings its part of those that are not."""

    rows: Indices  # the positions of the rows that are drawn, in the order in which they fall
    misses: Floats  # as the histogram has them
    heights: Floats  # of every bar, before the first has landed and after each
    bins: Indices  # the bar that each lands on

    @property
    def landings(self) -> Floats:
        """The height of its own bar once each row has landed."""
        return self.heights[1:][np.arange(len(self.rows)), self.bins]


def piles(found: ScaledMisses, bars: Histogram, most: int) -> Piles:
    """Return how the residuals pile up to `bars`, with at most `most` rows drawn falling."""
    misses, counts = found.values.to_numpy(), found.counts
    bins = np.digitize(misses, bars.edges[1:-1])
    order = np.random.default_rng(0).permutation(len(misses))
    turns = np.array_split(order, min(most, len(order)))
    added = [
        bars.part(misses[turn], None if counts is None else counts[turn], found.origin.n_cases)
        for turn in turns
    ]
    first = np.array([turn[0] for turn in turns])
    heights = np.cumsum([np.zeros(len(bars.density)), *added], axis=0)
    return Piles(found.rows[first], misses[first], heights, bins[first])
