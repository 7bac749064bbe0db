"""Residuals beside what truly Gaussian errors would give at the same sample size."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy
from scipy import special

from ..arrays import Floats
from ..design import MOST_POINTS
from ..models import Fit, Projection
from .chance import bar_band, quantile_band

MOST_BINS = 100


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
        """Of the bar that each value is counted in."""
        return self.middles[np.digitize(values, self.edges[1:-1])]

    def part(self, some: Floats, n_rows: int) -> Floats:
        """The height that `some` of the values give each bar."""
        return np.histogram(some, self.edges)[0] / (n_rows * np.diff(self.edges))


def projection_of(fit: Fit) -> Projection:
    """A penalty has no exact one, so such a fit is taken to remove only the mean, if that."""
    if fit.inference.is_plain:
        return Projection.of(fit.design)
    level = np.ones((fit.design.n_cases, int(fit.design.spec.intercept)))
    return Projection.onto(fit.design.observations.weighted(level))


def usual_bins(n_rows: int) -> int:
    return int(np.clip(round(2 * n_rows ** (1 / 3) + 2), 5, 60))


def telling_bins(fit: Fit) -> int:
    """The usual number across the bell, however far an outlier stretches the axis."""
    stretch = np.abs(fit.weighted_residuals).max() / (3 * fit.summary.sigma_ml or 1)
    return int(min(usual_bins(fit.design.n_cases) * max(stretch, 1), MOST_BINS))


def histogram(
    values: Floats, sigma: float, bins: int, projection: Projection | None = None
) -> Histogram:
    """Under N(0, σ²): residuals, with their projection and √(RSS/m), or errors with the true σ."""
    reach = max(3 * sigma, float(np.abs(values).max()))
    counts, edges = np.histogram(values, bins, range=(-reach, reach))
    per_count = 1 / (len(values) * (edges[1] - edges[0]))
    lower, upper = bar_band(edges / sigma, len(values), projection) * per_count
    # An outlier stretches the axis; the bell still needs its own share of the points.
    x = np.union1d(np.linspace(-reach, reach, 41), np.linspace(-3, 3, 121) * sigma)
    return Histogram(
        edges, counts * per_count, lower, upper, x, scipy.stats.norm.pdf(x, scale=sigma)
    )


def densities(values: Floats, bins: int) -> tuple[Floats, Floats]:
    """Bar edges and heights, for values that need not be centred on zero."""
    # About the median, since a spread that is tiny beside its values would leave no room for bins.
    centre = np.median(values)
    heights, edges = np.histogram(values - centre, bins, density=True)
    return centre + edges, heights


def quantile_table(standardised: pd.Series, projection: Projection | None = None) -> pd.DataFrame:
    """A Q-Q plot: theoretical, observed and a 95% band. A long one is thinned between its tails.

    With no projection, the values are taken as standardised by their own mean and spread.
    """
    ranked = gaussian_quantiles(standardised)
    m = len(ranked)
    ranks = np.arange(1, m + 1)
    if m > MOST_POINTS:
        even = np.linspace(1, m, MOST_POINTS // 5).astype(int)
        ranks = np.unique(np.concatenate([ranks[:200], even, ranks[-200:]]))
    lower, upper = quantile_band(projection or Projection.onto(np.ones((m, 1))), ranks)
    return ranked.iloc[ranks - 1].assign(lower=lower, upper=upper)


def gaussian_quantiles(standardised: pd.Series) -> pd.DataFrame:
    """The values in order, each beside the Gaussian quantile of its rank."""
    ordered = standardised.dropna().sort_values()
    m = len(ordered)
    offset = 3 / 8 if m <= 10 else 1 / 2
    theoretical = special.ndtri((np.arange(1, m + 1) - offset) / (m + 1 - 2 * offset))
    return pd.DataFrame({"theoretical": theoretical, "observed": ordered})
