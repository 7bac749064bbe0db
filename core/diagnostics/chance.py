"""Where chance alone puts a count or a sorted residual 95% of the time, if the model is right.

A fit uses up some of the chance: its residuals are centred and scaled by their own sample, so they
keep far closer to the bell than the errors do. Few rows are simulated through the model's own
columns. For many, the bands of independent values are narrowed by the variance that the fit takes.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np
import scipy
from scipy import special

from ..arrays import Floats, Indices
from ..models import Projection
from ..progress import watched

_TAIL = 0.025

Distribution = Callable[[int], float]  # the chance of a count of at most this


@dataclass(frozen=True, eq=False)
class Independent:
    """Values that have not been centred or scaled by their own sample."""

    n_cases: int
    counts: Floats | None = None


def quantile_band(projection: Projection | Independent, ranks: Indices) -> Floats:
    """Return the lower and upper limits of the standardised residuals of these ranks, from 1."""
    if isinstance(projection, Independent):
        return _sorted_gaussians(projection.n_cases, ranks)[::2]
    if projection.is_simulated:
        room = 1 - np.repeat(projection.leverages, _counts(projection))
        free = room > 0
        spreads = np.sqrt(room[free] * projection.n_cases / projection.df)
        ordered = np.sort(projection.simulate()[:, free] / spreads, axis=1)[:, ranks - 1]
        return np.quantile(ordered, [_TAIL, 1 - _TAIL], axis=0, method="weibull")
    lower, z, upper = _sorted_gaussians(projection.total(projection.leverages < 1), ranks)
    density = scipy.stats.norm.pdf(z)
    kept = _variance_kept(special.ndtr(z), density, z * density, projection.centring)
    return z + np.sqrt(kept) * (np.array([lower, upper]) - z)


def _sorted_gaussians(m: float, ranks: Indices) -> Floats:
    """Return the lower limit, the median and the upper limit of these ranks among m values."""
    # The k-th of m sorted uniform values follows Beta(k, m + 1 − k).
    levels = np.array([[_TAIL], [0.5], [1 - _TAIL]])
    return special.ndtri(special.betaincinv(ranks, m + 1 - ranks, levels))


def bar_band(edges: Floats, projection: Projection | Independent) -> Floats:
    """Return the lower and upper count of each bar, whose edges are in units of σ."""
    n_cases = projection.n_cases
    if isinstance(projection, Independent):
        return count_band(n_cases, np.diff(special.ndtr(edges)))
    if projection.is_simulated:
        below = np.array([row.searchsorted(edges) for row in projection.sorted_samples])
        return np.transpose([_limits(_observed(bar), n_cases) for bar in np.diff(below).T])
    # Rows of high leverage have narrower bells. Those of like leverage are taken together.
    variances, which = np.unique((1 - projection.leverages).round(2), return_inverse=True)
    shares = np.bincount(which, projection.counts) / n_cases
    spreads = np.sqrt(np.maximum(variances / (shares @ variances), 1e-12))
    chances = shares @ np.diff(special.ndtr(edges / spreads[:, None]))
    density = scipy.stats.norm.pdf(edges)
    sensitivities = np.diff(density), np.diff(edges * density)
    return count_band(
        n_cases, chances, _variance_kept(chances, *sensitivities, projection.centring)
    )


def count_band(trials: Indices | int, chances: Floats, kept: Floats | float = 1.0) -> Floats:
    """Return the lower and upper limits of binomial counts that keep a share of their variance."""
    counts = watched(zip(*np.broadcast_arrays(trials, chances, kept), strict=True), len(chances))
    return np.transpose([_limits(_narrowed(n, chance, share), n) for n, chance, share in counts])


def _counts(projection: Projection) -> Indices | int:
    return 1 if projection.counts is None else projection.counts.astype(int)


def _variance_kept(chances: Floats, by_mean: Floats, by_scale: Floats, centring: float) -> Floats:
    """Return the share of a count's variance that is left once μ and σ are estimated.

    `by_mean` and `by_scale` are the derivatives of its chance by the two.
    """
    taken = centring * by_mean**2 + by_scale**2 / 2
    return np.clip(1 - taken / np.maximum(chances * (1 - chances), 1e-300), 0, 1)


def _observed(counts: Indices) -> Distribution:
    ordered = np.sort(counts).tolist()
    return lambda count: bisect_right(ordered, count) / len(ordered)


def _narrowed(trials: int, chance: float, kept: float) -> Distribution:
    """Return the binomial distribution, made continuous and drawn in towards its mean."""
    mean, narrowing = trials * chance, math.sqrt(max(kept, 1e-12))

    def at_most(count: int) -> float:
        widened = mean + (count + 0.5 - mean) / narrowing - 0.5
        if count < 0 or widened <= -1:
            return 0.0
        if max(count, widened) >= trials:
            return 1.0
        return 1 - float(special.betainc(widened + 1, trials - widened, chance))

    return at_most


def _limits(at_most: Distribution, most: int) -> tuple[int, int]:
    """Return the whole limits that come nearest to holding 95%, which none holds exactly."""
    low, high = (bisect_left(range(most), level, key=at_most) for level in (_TAIL, 1 - _TAIL))
    return min(
        product([low, low + 1], [high, high - 1]),
        key=lambda ends: abs(at_most(ends[1]) - at_most(ends[0] - 1) - (1 - 2 * _TAIL)),
    )
