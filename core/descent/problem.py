"""An objective together with its exact answer, so that any θ can be told how far off it is."""

from dataclasses import dataclass, replace

import numpy as np

from .. import solvers
from ..arrays import Floats, Mask
from ..design import Design, Penalty
from ..lazy import cached_property
from .optimiser import Terrain

_ROUNDING = 1e-10  # a coefficient this small, beside its usual size, is zero


@dataclass(frozen=True, eq=False)
class Problem:
    design: Design
    coordinates: solvers.Coordinates
    objective: solvers.Objective
    optimum: Floats | None  # None when the classes are separated and there is no finite one

    @cached_property
    def reach(self) -> float:
        """The size of the exact standardised slopes, or of the target's spread if that is more."""
        design = self.design
        # On any other link θᵀx has no units, and a change of 1 is a large one.
        spread = np.sqrt(design.tss / design.n_cases) if design.family.link.is_identity else 1.0
        if self.optimum is None:
            return float(spread)
        slopes = (self.to_standard @ self.optimum)[int(design.spec.intercept) :]
        return float(max(np.hypot.reduce(slopes, initial=0.0), spread))

    def distance(self, theta: Floats) -> Floats:
        """How far θ, or each of a stack, is from exact, in `reach`es on standardised terms.

        The loss cannot tell: along a flat valley it stops falling while θ is still far off.
        """
        if self.optimum is None:
            return np.full(theta.shape[:-1], np.inf)
        return np.linalg.norm((theta - self.optimum) @ self._ruler.T, axis=-1)

    def share_off(self, theta: Floats) -> Floats:
        """How far the worst coefficient is from exact: the figure that users are given."""
        return self.distance(theta) if self.optimum is None else self.shares_off(theta).max(axis=-1)

    def shares_off(self, theta: Floats) -> Floats:
        """Each coefficient's error, in the data's units, as a share of its exact value."""
        assert self.optimum is not None
        return np.abs((theta - self.optimum) @ self.to_shares.T)

    @cached_property
    def to_shares(self) -> Floats:
        """From an error in θ to `shares_off`. A zero has no shares: its usual size stands in."""
        sizes = np.where(self.is_zero, self._usual_sizes, np.abs(self.exact))
        if not self.is_standardised:
            return np.diag(1 / sizes)
        return self.design.conversion.matrix @ self.coordinates.matrix / sizes[:, None]

    @cached_property
    def exact(self) -> Floats:
        """The optimum in the data's units, with 0 where there is only rounding."""
        assert self.optimum is not None
        exact = self.in_original_units(self.optimum)
        return np.where(np.abs(exact) > _ROUNDING * self._usual_sizes, exact, 0.0)

    @property
    def is_zero(self) -> Mask:
        return np.equal(self.exact, 0)

    @property
    def is_standardised(self) -> bool:
        return self.coordinates.is_standardised

    @property
    def is_penalised(self) -> bool:
        return bool(np.any(self.objective.penalty))

    @cached_property
    def least_loss(self) -> float | None:
        return None if self.optimum is None else self.objective.lowest(self.optimum)

    def in_original_units(self, theta: Floats) -> Floats:
        if not self.is_standardised:
            return theta
        return self.design.original(self.coordinates.to_working(theta))

    @cached_property
    def terrain(self) -> Terrain:
        """Judged at θ = 0 and at the optimum. Log-loss is steepest at the first."""
        zero = np.zeros(self.design.n_terms)
        end = zero if self.optimum is None else self.optimum
        steepest = max(
            float(np.linalg.eigvalsh(self.objective.hessian(at))[-1]) for at in (zero, end)
        )
        flattest = self.objective.flattest(end)
        return Terrain(float(np.clip(flattest, steepest * 1e-300, steepest)), steepest, self.reach)

    def terrain_for(self, batch_size: int | None) -> Terrain:
        jolt = self.objective.steepest_row() / batch_size if batch_size else 0.0
        return replace(self.terrain, jolt=jolt)

    @cached_property
    def to_standard(self) -> Floats:
        return solvers.standardised(self.design).inverse @ self.coordinates.matrix

    @cached_property
    def _ruler(self) -> Floats:
        return self.to_standard / self.reach

    @cached_property
    def _usual_sizes(self) -> Floats:
        """How much each coefficient can change when the standardised θ moves by `reach`."""
        to_original = self.design.conversion.matrix @ solvers.standardised(self.design).matrix
        return self.reach * np.hypot.reduce(to_original, axis=1, initial=0.0)


def pose(design: Design, coordinates: solvers.Coordinates, convention: str = "RSS/2m") -> Problem:
    """The problem of fitting this design, in these coordinates."""
    objective, exact = (
        solvers.objective_of(design, coordinates, convention),
        solvers.maximum_likelihood(design),
    )
    optimum = None if exact is None else coordinates.from_working(exact)
    return Problem(design, coordinates, objective, optimum)


def pose_with_ridge(design: Design, strength: float, convention: str = "RSS/2m") -> Problem:
    """With a ridge penalty, a minimum exists whatever the rank or separation."""
    terms = solvers.StandardTerms(design)
    loss = solvers.objective_of(design, terms.coordinates, convention)
    objective = replace(loss, penalty=terms.ridge(strength))
    return Problem(
        design, terms.coordinates, objective, terms.minimiser(Penalty("ridge", strength))
    )
