"""Values in order, where a row may stand for many cases that are never written out."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class Ranking:
    """A rank counts cases from 0, so a row with a count of 5 takes up five ranks."""

    rows: Indices  # from the least value to the greatest
    values: Floats  # in that order
    starts: Indices  # the first rank of each, and last of all the number of cases

    @classmethod
    def of(cls, values: Floats, counts: Floats | None = None) -> Self:
        rows = np.argsort(values)
        sizes = np.ones(len(rows), int) if counts is None else counts[rows].astype(int)
        return cls(rows, values[rows], np.append(0, np.cumsum(sizes)))

    @property
    def n_cases(self) -> int:
        return int(self.starts[-1])

    @property
    def counts(self) -> Indices:
        return np.diff(self.starts)

    def places(self, ranks: ArrayLike) -> Indices:
        """Return where in `rows` and `values` the cases of these ranks are."""
        return np.searchsorted(self.starts, ranks, "right") - 1

    def below(self, limits: ArrayLike, side: Literal["left", "right"] = "left") -> Indices:
        """Return how many cases are below each limit. With "right", those at it count too."""
        return self.starts[np.searchsorted(self.values, limits, side)]

    def quantiles(self, levels: Floats) -> Floats:
        """Return what `np.quantile` would give for the cases."""
        ranks = (self.n_cases - 1) * levels
        lower, upper = (self.values[self.places(each)] for each in (ranks // 1, np.ceil(ranks)))
        return lower + (upper - lower) * (ranks % 1)


def slice_means(x: Floats, counts: Floats | None, n_slices: int, *values: Floats) -> Floats:
    """Return the means of each of the `values` within slices of x that have equally many cases.

    Cases that tie in x are shared between the slices that they span, so that the table's own order
    plays no part.
    """
    sizes = np.ones(len(x)) if counts is None else counts
    which = np.unique(x, return_inverse=True)[1]
    cases = np.bincount(which, sizes)
    means = np.array([np.bincount(which, sizes * each) / cases for each in values])
    starts = np.append(0.0, np.cumsum(cases))
    size, larger = divmod(int(starts[-1]), n_slices)
    cuts = [at * size + min(at, larger) for at in range(n_slices + 1)]
    within = (np.diff(np.clip(starts, start, stop)) for start, stop in pairwise(cuts))
    return np.transpose([means @ each / each.sum() for each in within])


def local_means(
    x: Floats, values: Floats, most: int = 12, counts: Floats | None = None
) -> tuple[Floats, Floats]:
    """Return the means of both within equal slices of x: the trend that a cloud of points hides."""
    n_cases = len(x) if counts is None else counts.sum()
    across, up = slice_means(x, counts, int(np.clip(n_cases // 15, 1, most)), x, values)
    return across, up
