"""An objective together with its exact answer, so that any θ can be told how far off it is."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import solve_triangular

from ..arrays import Floats
from ..design import Design
from .coordinates import Coordinates, standardised
from .newton import maximum_likelihood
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
        slopes = (self._to_standard @ self.optimum)[int(design.spec.intercept) :]
        return float(max(np.hypot.reduce(slopes, initial=0.0), spread))

    def distance(self, theta: Floats) -> float:
        """How far θ is from exact, as a share of `reach`, on standardised terms.

        The loss cannot tell: along a flat valley it stops falling while θ is still far off.
        """
        if self.optimum is None:
            return np.inf
        error = self._ruler @ (theta - self.optimum)
        return float(error @ error) ** 0.5

    @cached_property
    def terrain(self) -> Terrain:
        """Log-loss is steepest at θ = 0, and flattest, on the way there, at the optimum."""
        zero = np.zeros(self.design.n_terms)
        steepest = float(np.linalg.eigvalsh(self.objective.hessian(zero))[-1])
        if isinstance(self.objective, SquaredError):
            # From the factor: forming the Hessian would round its least eigenvalue away.
            inverse = self.coordinates.inverse @ self.design.r_inverse
            flattest = 2 * self.objective.weight / np.linalg.norm(inverse, 2) ** 2
        else:
            at = zero if self.optimum is None else self.optimum
            flattest = np.linalg.eigvalsh(self.objective.hessian(at))[0]
        return Terrain(float(np.clip(flattest, steepest * 1e-300, steepest)), steepest, self.reach)

    @cached_property
    def _to_standard(self) -> Floats:
        return standardised(self.design).inverse @ self.coordinates.matrix

    @cached_property
    def _ruler(self) -> Floats:
        return self._to_standard / self.reach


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
