"""A penalty as a budget: the fit is where a contour of the loss just touches its boundary."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..models import Fit
from ..solvers import StandardTerms
from .ellipses import CIRCLE, ellipse

_DIAMOND = np.array([[1.0, 0, -1, 0, 1], [0, 1, 0, -1, 0]])
_OTHER_CONTOURS = (0.25, 0.5, 0.75, 1.0, 1.25)  # as multiples of the one through θ = 0


@dataclass(frozen=True, eq=False)
class Budget:
    """The picture in the plane of two penalised coefficients. Its curves are arrays (x, y)."""

    fit: Floats
    lowest: Floats  # where the loss alone is least
    boundary: Floats  # the circle or the diamond
    touching: Floats
    contours: list[Floats]
    middle: Floats  # of a square that holds the boundary and the lowest point
    reach: float  # half its side


def halving_strength(path: Floats, strengths: Floats) -> float:
    """Return a λ that about halves the slopes. `path` has a row for each of the falling λ."""
    sizes = _sizes_under_strong_penalties(path).sum(axis=1)
    return float(strengths[np.argmax(sizes >= sizes[-1] / 2)])


def largest_pair(path: Floats) -> list[int]:
    """Return the positions of the two slopes that are largest along this path."""
    return sorted(np.argsort(-_sizes_under_strong_penalties(path).sum(axis=0))[:2].tolist())


def _sizes_under_strong_penalties(path: Floats) -> Floats:
    return np.abs(path[: len(path) // 2])  # under weaker ones, rival terms may run wild


def budget(fit: Fit, pair: tuple[int, int]) -> Budget:
    """Return the picture of a penalised fit, in the plane of this pair of coefficients.

    The other coefficients stay as fitted, which keeps the touch exact. Any loss but squared error
    is drawn as the quadratic that matches it at the fit.
    """
    assert fit.model.penalty and fit.standardised is not None
    loss, both = StandardTerms(fit.design).loss(), list(pair)
    theta = fit.standardised[both]
    hessian = loss.hessian(fit.standardised)[np.ix_(both, both)]
    away = np.linalg.pinv(hessian, rcond=1e-12) @ loss.gradient(fit.standardised)[both]
    lowest = theta - away
    if fit.model.penalty.kind == "ridge":
        boundary = np.hypot(*theta) * CIRCLE
    else:
        boundary = np.abs(theta).sum() * _DIAMOND
    everything = np.column_stack([boundary, lowest])
    reach = 0.65 * float(np.ptp(everything, axis=1).max()) or 1.0
    curvatures, directions = np.linalg.eigh(hessian)

    def contour(offset: Floats) -> Floats:
        """Return the contour that passes this far from the lowest point."""
        height = max(float((offset / reach) @ hessian @ (offset / reach)), 1e-30)
        return ellipse(lowest, reach * directions, curvatures / height, np.full(2, reach))

    touching, contours = contour(away), [contour(size * lowest) for size in _OTHER_CONTOURS]
    middle = (everything.min(axis=1) + everything.max(axis=1)) / 2
    return Budget(theta, lowest, boundary, touching, contours, middle, reach)
