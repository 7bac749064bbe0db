"""Residuals beside what truly Gaussian errors would give at the same sample size."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy
from scipy import special

from ..arrays import Floats, Indices
from ..design import MOST_POINTS
from ..models import Projection
from .chance import Independent, bar_band, quantile_band
from .misses import ScaledMisses
from .ranking import Ranking

MOST_BINS = 100
_WHOLE_TAIL = 200


@dataclass(frozen=True, eq=False)
class Histogram:
    """All heights are densities, so the bars and the curve both have area 1."""

    edges: Floats
    density: Floats
    lower: Floats  # 95% of Gaussian samples of this size put each bar between these two
    upper: Floats
    curve_x: Floats
    curve_y: Floats

    @property
    def middles(self) -> Floats:
        return (self.edges[1:] + self.edges[:-1]) / 2

    def middle_of(self, values: Floats) -> Floats:
        """Return the middle of the bar that each value is counted in."""
        return self.middles[np.digitize(values, self.edges[1:-1])]

    def part(self, some: Floats, counts: Floats | None, n_cases: int) -> Floats:
        """Return the height that `some` of the values give each bar, out of `n_cases` in all."""
        return np.histogram(some, self.edges, weights=counts)[0] / (n_cases * np.diff(self.edges))


def usual_bins(n_rows: int) -> int:
    return int(np.clip(round(2 * n_rows ** (1 / 3) + 2), 5, 60))


def telling_bins(misses: ScaledMisses) -> int:
    """Return enough bins for the usual number across the bell, whatever an outlier adds."""
    stretch = np.abs(misses.values).max() / (3 * misses.spread or 1)
    return int(min(usual_bins(misses.origin.n_cases) * max(stretch, 1), MOST_BINS))


def histogram(
    values: Floats, sigma: float, bins: int, projection: Projection | Independent | None = None
) -> Histogram:
    """Return the values' bars under the curve of N(0, σ²).

    Residuals come with √(RSS/m) and their projection, which has any counts. True errors come with
    the true σ and no projection.
    """
    reach = max(3 * sigma, float(np.abs(values).max()))
    projection = projection or Independent(len(values))
    counts, n_cases = projection.counts, projection.n_cases
    bars, edges = np.histogram(values, bins, range=(-reach, reach), weights=counts)
    per_count = 1 / (n_cases * (edges[1] - edges[0]))
    lower, upper = bar_band(edges / sigma, projection) * per_count
    # An outlier stretches the axis; the bell still needs its own share of the points.
    x = np.union1d(np.linspace(-reach, reach, 41), np.linspace(-3, 3, 121) * sigma)
    return Histogram(edges, bars * per_count, lower, upper, x, scipy.stats.norm.pdf(x, scale=sigma))


def densities(values: Floats, bins: int) -> tuple[Floats, Floats]:
    """Return bar edges and heights, for values that need not be centred on zero."""
    # About the median, since a spread that is tiny beside its values would leave no room for bins.
    centre = np.median(values)
    heights, edges = np.histogram(values - centre, bins, density=True)
    return centre + edges, heights


def quantile_table(
    standardised: pd.Series, projection: Projection | Independent | None = None
) -> pd.DataFrame:
    """Return a Q-Q plot: theoretical, observed and a 95% band for each case, under its row's label.

    A long one is thinned between its tails. With no projection, the values are taken to have been
    standardised by their own mean and spread.
    """
    index, ranking = _ranked(standardised, projection)
    m = ranking.n_cases
    if m <= MOST_POINTS:
        ranks = np.arange(1, m + 1)
    else:
        even, tail = np.linspace(1, m, MOST_POINTS // 5).astype(int), np.arange(_WHOLE_TAIL)
        ranks = np.unique(np.concatenate([1 + tail, even, m - tail]))
    lower, upper = quantile_band(projection or Projection.onto(np.ones((m, 1))), ranks)
    places = ranking.places(ranks - 1)
    columns = {"theoretical": _gaussian_at(ranks, m), "observed": ranking.values[places]}
    return pd.DataFrame(columns | {"lower": lower, "upper": upper}, index[places])


def gaussian_quantiles(
    standardised: pd.Series, projection: Projection | Independent
) -> pd.DataFrame:
    """Return the rows in order, each beside the Gaussian quantile of its middle case."""
    index, ranking = _ranked(standardised, projection)
    middles = (ranking.starts[:-1] + 1 + ranking.starts[1:]) / 2
    theoretical = _gaussian_at(middles, ranking.n_cases)
    return pd.DataFrame({"theoretical": theoretical, "observed": ranking.values}, index)


def _ranked(
    standardised: pd.Series, projection: Projection | Independent | None
) -> tuple[pd.Index, Ranking]:
    """Return the labels of the values that are known, in order, and their ranking."""
    is_known = standardised.notna().to_numpy()
    counts = projection.counts if projection else None
    known = standardised[is_known]
    ranking = Ranking.of(known.to_numpy(), None if counts is None else counts[is_known])
    return known.index[ranking.rows], ranking


def _gaussian_at(ranks: Floats | Indices, m: int) -> Floats:
    """Return where a Gaussian sample of m puts these ranks, counted from 1, as R's ppoints does."""
    offset = 3 / 8 if m <= 10 else 1 / 2
    return special.ndtri((ranks - offset) / (m + 1 - 2 * offset))
