"""The coefficients that the data does not rule out, and how far a formula can go among them.

For a sum of terms the region is an ellipsoid. A ratio's range over it is Fieller's interval
(1954), and any formula's range is its profile interval (Bates and Watts, 1988, chapter 6).
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import scipy

from ..arrays import Floats, Indices
from ..design import CurveDesign
from ..lazy import cached_property
from ..models import Fit, critical_value

Formula = Callable[[Floats], Floats]  # of coefficients, which are in the last axis

_PROBES = 400
_FARTHEST = 1e3  # times the ellipsoid's radius: a region that reaches so far is taken to be open
_MOST_ROWS = 2_000  # with more, a curve's own region is as good as its ellipsoid


def _ball(places: Floats) -> Floats:
    return np.sum(places**2, axis=-1)


@dataclass(frozen=True, eq=False)
class Region:
    """Its coefficients are centre + axes · z, at every place z whose `remoteness` is up to 1."""

    centre: Floats
    axes: Floats
    remoteness: Formula = _ball

    def at(self, places: Floats) -> Floats:
        return self.centre + places @ self.axes.T

    @cached_property
    def probes(self) -> Floats:
        """Places all over the region, with its centre first."""
        random, size = np.random.default_rng(0), self.axes.shape[1]
        ways = random.normal(size=(_PROBES, size))
        ways *= np.linspace(0, 2, _PROBES)[:, None] / np.linalg.norm(ways, axis=1, keepdims=True)
        return ways[self.remoteness(ways) <= 1]

    def range_of(self, formula: Formula) -> tuple[float, float]:
        return self._least(formula), -self._least(lambda values: -formula(values))

    def _least(self, formula: Formula) -> float:
        """Return the formula's least value, by descending from the lowest of the probes."""
        heights = formula(self.at(self.probes))
        lowest, is_finite = int(np.nanargmin(heights)), np.isfinite(heights)
        spread = float(np.std(heights[is_finite])) if is_finite[lowest] else 0.0
        if not spread:
            return float(heights[lowest])
        found = scipy.optimize.minimize(
            lambda z: np.arcsinh((formula(self.at(z)) - heights[0]) / spread),  # tames a steep one
            self.probes[lowest],
            method="SLSQP",
            jac="3-point",
            bounds=[(-_FARTHEST, _FARTHEST)] * self.axes.shape[1],
            constraints={"type": "ineq", "fun": lambda z: 1 - np.fmin(self.remoteness(z), 1e9)},
            options={"ftol": 1e-11, "maxiter": 200},
        )
        place = np.clip(np.nan_to_num(found.x), -_FARTHEST, _FARTHEST)
        while self.remoteness(place) > 1 + 1e-6:  # it gave up outside, so go back towards the probe
            place = self.probes[lowest] + 0.9 * (place - self.probes[lowest])
        least = float(np.fmin(formula(self.at(place)), heights[lowest]))
        return -np.inf if heights[0] - least > _FARTHEST / 10 * spread else least


def regions_of(fit: Fit, used: Indices, slopes: Floats, level: float) -> Iterator[Region]:
    """Yield a region for each of the fit's covariances, sized for a formula with these slopes."""
    design = fit.design
    conversion = design.for_each_class(design.conversion.matrix)
    for factor, df in fit.inference.factors_along(slopes @ conversion):
        axes = critical_value(level, df) * conversion @ factor
        if isinstance(design, CurveDesign) and len(design.y) <= _MOST_ROWS:
            yield _curved(design, float(np.linalg.norm(slopes @ axes)), slopes)
        else:  # only the coefficients that are used need to move
            yield Region(fit.estimates, axes @ np.linalg.svd(axes[used], full_matrices=False).Vh.T)


def _curved(design: CurveDesign, margin: float, slopes: Floats) -> Region:
    """Return the parameters at which the curve itself, and not its tangent, fits well enough."""
    tangent, rows = design.shape, design.observations
    axes = design.conversion.matrix @ design.r_inverse
    radius = margin / np.linalg.norm(slopes @ axes)
    lower, upper = tangent.curve.bounds

    def remoteness(places: Floats) -> Floats:
        values = tangent.values + radius * places @ axes.T
        misses = rows.y_less_offset - tangent.curve.at(rows.inputs, values)
        rise = np.sum(rows.pooled(misses.T) ** 2, axis=0) - design.least_rss
        return np.where(np.all((lower <= values) & (values <= upper), -1), rise / radius**2, np.inf)

    return Region(tangent.values, radius * axes, lambda z: np.nan_to_num(remoteness(z), nan=np.inf))
