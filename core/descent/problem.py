"""All that descent sees: a loss, a start, and the exact answer to tell how far off any θ is."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Floats, Mask
from ..lazy import cached_property
from .loss import Loss
from .optimiser import Terrain

_ROUNDING = 1e-10  # a coefficient this small, beside its usual size, is zero


@dataclass(frozen=True, eq=False)
class Units:
    """The way from θ to the user's coefficients, and what counts as a long way."""

    original: Callable[[Floats], Floats]  # turns θ into the user's coefficients
    to_original: Floats  # the matrix that does so for a change in θ
    to_standard: Floats  # and one to a scale on which all the coefficients matter alike
    reach: float  # about how far θ has to travel, on that scale
    usual_sizes: Floats  # how much each of the user's coefficients can change over that distance
    is_standardised: bool = False  # θ is on such a scale already

    @classmethod
    def plain(cls, n_terms: int, reach: float = 1.0) -> Self:
        """Return the units of a θ that is the user's own coefficients, all of a like size."""
        same = np.eye(n_terms)
        return cls(np.array, same, same, reach, np.full(n_terms, reach))


@dataclass(frozen=True, eq=False)
class Problem:
    """A loss to descend. It may come from a model of some data, or be written by hand."""

    loss: Loss
    names: tuple[str, ...]  # of the coefficients
    start: Floats  # where a run begins, unless it is told otherwise
    optimum: Floats | None  # None if there is no minimum, or none is known
    units: Units

    @property
    def n_terms(self) -> int:
        return len(self.names)

    @property
    def is_standardised(self) -> bool:
        return self.units.is_standardised

    @property
    def is_drawn_to_scale(self) -> bool:
        """Whether a chart's axes share their units, so that a round bowl looks round."""
        return self.is_standardised and self.loss.is_convex

    @property
    def why_no_optimum(self) -> str:
        """A sentence for the verdict, where `optimum` is None."""
        return "No minimum is known."

    @cached_property
    def least_loss(self) -> float | None:
        return None if self.optimum is None else self.loss.lowest(self.optimum)

    # How far off θ is

    def distance(self, theta: Floats) -> Floats:
        """Return how far θ, or each of a stack, is from exact, as a share of the units' `reach`.

        The loss cannot tell: along a flat valley it stops falling while θ is still far off.
        """
        if self.optimum is None:
            return np.full(theta.shape[:-1], np.inf)
        standard = (theta - self.optimum) @ self.units.to_standard.T
        return np.linalg.norm(standard / self.units.reach, axis=-1)

    def share_off(self, theta: Floats) -> Floats:
        """Return how far the worst coefficient is from exact: the figure that users are given."""
        return self.distance(theta) if self.optimum is None else self.shares_off(theta).max(axis=-1)

    def shares_off(self, theta: Floats) -> Floats:
        """Return each coefficient's error, in the user's units, as a share of its exact value."""
        assert self.optimum is not None
        return np.abs((theta - self.optimum) @ self.to_shares.T)

    @cached_property
    def to_shares(self) -> Floats:
        """The matrix from an error in θ to `shares_off`. An exact 0 is judged by its usual size."""
        sizes = np.where(self.is_zero, self.units.usual_sizes, np.abs(self.exact))
        return self.units.to_original / sizes[:, None]

    @cached_property
    def exact(self) -> Floats:
        """The optimum in the user's units, with 0 where there is only rounding."""
        assert self.optimum is not None
        exact = self.in_original_units(self.optimum)
        return np.where(np.abs(exact) > _ROUNDING * self.units.usual_sizes, exact, 0.0)

    @property
    def is_zero(self) -> Mask:
        return np.equal(self.exact, 0)

    def in_original_units(self, theta: Floats) -> Floats:
        return self.units.original(theta)

    # Other valleys, where the loss is not convex

    @property
    def extent(self) -> Floats:
        """How far each coefficient must go either side of the optimum to show the loss's shape."""
        return np.zeros(self.n_terms)

    def is_at_a_bottom(self, thetas: Floats, tolerance: float) -> Mask:
        """Return whether each θ is within this tolerance of the lowest point of some valley."""
        return np.array([self._is_at_a_bottom(theta, tolerance) for theta in thetas])

    def _is_at_a_bottom(self, theta: Floats, tolerance: float) -> bool:
        if self.optimum is None:
            return False
        slope = self.loss.gradient(theta)
        # Most θ are ruled out by their slope alone, which spares working out the Hessian.
        if not np.abs(slope).max() <= self._steepest_near_a_bottom * tolerance:
            return False
        try:
            hessian = self.loss.hessian(theta)
            np.linalg.cholesky(hessian)  # which fails on a ridge or a saddle
            way = np.linalg.solve(hessian, slope)
        except np.linalg.LinAlgError:
            return False
        return bool(np.abs(self.to_shares @ way).max() <= tolerance / 2)

    @cached_property
    def _steepest_near_a_bottom(self) -> float:
        """The least slope that a whole share off the optimum has, along any one coefficient."""
        assert self.optimum is not None
        slopes = self.loss.bowl(self.optimum) @ np.linalg.inv(self.to_shares)
        return float(np.abs(slopes).max(axis=0).min())

    def is_as_good(self, theta: Floats) -> bool:
        """Whether θ's valley is as deep as the optimum's, as when two signs have both turned."""
        slope, least = self.loss.gradient(theta), self.least_loss or 0.0
        fall = slope @ np.linalg.solve(self.loss.hessian(theta), slope) / 2  # by Newton's step
        same = 1e-5 * least + 1e-7 * abs(self.loss.value(self.start) - least)
        return bool(abs(self.loss.value(theta) - fall - least) <= same)

    # What default settings are chosen from

    @cached_property
    def terrain(self) -> Terrain:
        """The curvature where descent ends, with the steepest of that and of where it starts."""
        end = self.start if self.optimum is None else self.optimum
        steepest = max(self.loss.steepest(self.start), self.loss.steepest(end))
        flattest = float(np.clip(self.loss.flattest(end), steepest * 1e-300, steepest))
        return Terrain(flattest, steepest, self.units.reach)

    def terrain_for(self, batch_size: int | None) -> Terrain:
        """Return the terrain as batches of this size find it."""
        jolt = self.loss.steepest_case(self.start) / batch_size if batch_size else 0.0
        return replace(self.terrain, jolt=jolt)
