"""An objective together with its exact answer, so that any θ can be told how far off it is."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import solve_triangular

from ..arrays import Floats
from ..design import Design
from .coordinates import Coordinates, standardised
from .newton import maximum_likelihood, minimise
from .objectives import LogLoss, Objective, SquaredError
from .optimisers import Terrain


@dataclass(frozen=True, eq=False)
class Problem:
    design: Design
    coordinates: Coordinates
    objective: Objective
    optimum: Floats | None  # None when the classes are separated and there is no finite one

    @cached_property
    def reach(self) -> float:
        """The size of the exact standardised slopes, or of the target's spread if that is more."""
        design = self.design
        spread = np.sqrt(design.tss / design.n_rows) if design.spec.family == "linear" else 1.0
        if self.optimum is None:
            return float(spread)
        slopes = (self.to_standard @ self.optimum)[int(design.spec.intercept) :]
        return float(max(np.hypot.reduce(slopes, initial=0.0), spread))

    def distance(self, theta: Floats) -> float:
        """How far θ is from exact, as a share of `reach`, on standardised terms.

        The loss cannot tell: along a flat valley it stops falling while θ is still far off.
        """
        if self.optimum is None:
            return np.inf
        error = self._ruler @ (theta - self.optimum)
        return float(error @ error) ** 0.5

    def share_off(self, theta: Floats) -> float:
        """`distance` as reported: the intercept is judged by its own size, so 0 is 100% off."""
        if self.optimum is None:
            return np.inf
        error, first = self._ruler @ (theta - self.optimum), int(self.design.spec.intercept)
        intercept = abs(error[0]) / max(abs(self._ruler[0] @ self.optimum), 1) * first
        return float(max(intercept, np.sqrt(error[first:] @ error[first:])))

    @property
    def is_penalised(self) -> bool:
        return bool(np.any(self.objective.penalty))

    @cached_property
    def least_loss(self) -> float | None:
        if isinstance(self.objective, SquaredError) and not self.is_penalised:
            return self.objective.weight * self.design.least_rss
        return None if self.optimum is None else float(self.objective.value(self.optimum))

    def in_original_units(self, theta: Floats) -> Floats:
        return self.design.original(self.coordinates.to_working(theta))

    @cached_property
    def terrain(self) -> Terrain:
        """Log-loss is steepest at θ = 0, and flattest, on the way there, at the optimum."""
        zero = np.zeros(self.design.n_terms)
        steepest = float(np.linalg.eigvalsh(self.objective.hessian(zero))[-1])
        if isinstance(self.objective, SquaredError) and not self.is_penalised:
            # From the factor: forming the Hessian would round its least eigenvalue away.
            inverse = self.coordinates.inverse @ self.design.r_inverse
            flattest = 2 * self.objective.weight / np.linalg.norm(inverse, 2) ** 2
        else:
            at = zero if self.optimum is None else self.optimum
            flattest = np.linalg.eigvalsh(self.objective.hessian(at))[0]
        return Terrain(float(np.clip(flattest, steepest * 1e-300, steepest)), steepest, self.reach)

    @cached_property
    def to_standard(self) -> Floats:
        return standardised(self.design).inverse @ self.coordinates.matrix

    @cached_property
    def _ruler(self) -> Floats:
        return self.to_standard / self.reach


def pose(design: Design, coordinates: Coordinates, convention: str = "RSS/2m") -> Problem:
    """The problem of fitting this design, in these coordinates."""
    objective: Objective
    if design.spec.family == "linear":
        objective = SquaredError(design, coordinates, convention)
        exact: Floats | None = solve_triangular(design.r, design.qty)
    else:
        objective = LogLoss(design.matrix @ coordinates.matrix, design.y)
        exact = maximum_likelihood(design)
    optimum = None if exact is None else coordinates.from_working(exact)
    return Problem(design, coordinates, objective, optimum)


def pose_with_ridge(design: Design, strength: float, convention: str = "RSS/2m") -> Problem:
    """With ½λΣθ² on the standardised slopes, a minimum exists whatever the rank or separation."""
    coordinates = standardised(design)
    penalty = np.where(np.arange(design.n_terms) >= design.spec.intercept, strength, 0.0)
    if design.spec.family == "linear":
        squares = SquaredError(design, coordinates, convention, penalty)
        exact = np.linalg.lstsq(*squares.reduced)[0].astype(float)
        return Problem(design, coordinates, squares, exact)
    log_loss = LogLoss(design.matrix @ coordinates.matrix, design.y, penalty)
    return Problem(design, coordinates, log_loss, minimise(log_loss))
