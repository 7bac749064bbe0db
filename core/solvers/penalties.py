"""Ridge and lasso on standardised terms, for many strengths at once.

J is the mean loss, such as RSS/2m, plus λ·½Σθ² (ridge) or λ·Σ|θ| (lasso). The intercept is free.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats, Mask
from ..design import Design, Penalty
from ..errors import InputError
from ..progress import Progress, quietly
from .coordinates import Coordinates, constant_terms, standardised
from .lasso import lasso_path
from .newton import minimise
from .objectives import Objective, objective_of, row_loss


@dataclass(frozen=True, eq=False)
class StandardTerms:
    """A design in the coordinates θ that a penalty or a prior acts on."""

    design: Design

    @property
    def first(self) -> int:
        """The position of the first penalised term."""
        return int(self.design.spec.intercept)

    @cached_property
    def is_constant(self) -> Mask:
        return constant_terms(self.design)

    @cached_property
    def _cleaned(self) -> Design:
        factor = self.design.factor.copy()
        factor[self.first :, np.flatnonzero(self.is_constant)] = 0.0
        return replace(self.design, factor=factor)

    @cached_property
    def coordinates(self) -> Coordinates:
        return standardised(self._cleaned)

    @cached_property
    def reduced(self) -> tuple[Floats, Floats]:
        """(X, y) of the penalised terms, a row for each, with RSS/m = ‖y − Xθ‖² + a constant."""
        first, root = self.first, np.sqrt(self.design.n_rows)
        x = self._cleaned.r[first:, first:] @ self.coordinates.matrix[first:, first:]
        return x / root, self.design.qty[first:] / root

    def loss(self) -> Objective:
        """J without its penalty."""
        return objective_of(self._cleaned, self.coordinates)

    def ridge(self, strength: float) -> Floats:
        """The `penalty` of an Objective."""
        return np.where(np.arange(self.design.n_terms) >= self.first, strength, 0.0)

    def minimiser(self, penalty: Penalty) -> Floats:
        return self.path(penalty.kind, np.array([penalty.strength]))[0]

    def path(self, kind: str, strengths: Floats, progress: Progress = quietly) -> Floats:
        """θ for each strength, in rows. Falling strengths are quickest."""
        refuse_unoffered_penalty(self.design, kind)
        if self.design.family.has_sigma:
            slopes = (ridge_path if kind == "ridge" else lasso_path)(*self.reduced, strengths)
            # The terms are centred, so whatever their slopes the best intercept is the mean.
            means = np.full((len(strengths), self.first), self.design.observations.mean)
            path = np.hstack([means, slopes])
        else:
            path = self._newton_path(strengths, progress)
        return np.where(self.is_constant, 0.0, path)

    def working(self, theta: Floats) -> Floats:
        """Coefficients of the design's working columns, for one θ or a stack of them."""
        if self.design.target_shift:
            # The mean is taken from the factor: a huge target would round it away in θ₀.
            theta = theta.copy()
            theta[..., 0] = self.design.qty[0] / self.design.r[0, 0]
        return theta @ self.coordinates.matrix.T

    def _newton_path(self, strengths: Floats, progress: Progress) -> Floats:
        loss, theta = row_loss(self.design, self.coordinates), None
        path = np.empty((len(strengths), self.design.n_terms))
        for at, strength in enumerate(strengths):
            theta = minimise(replace(loss, penalty=self.ridge(strength)), theta)
            if theta is None:
                raise InputError("So small a λ cannot hold the coefficients back. Use a larger λ.")
            path[at] = theta
            progress((at + 1) / len(strengths))
        return path


def ridge_path(x: Floats, y: Floats, strengths: Floats) -> Floats:
    """θ = (XᵀX + λI)⁻¹Xᵀy = V diag(s / (s² + λ)) Uᵀy: one SVD serves every λ."""
    left, singular, right = np.linalg.svd(x)
    singular = without_rounding(singular)
    return (singular / (singular**2 + strengths[:, None]) * (y @ left)) @ right


def without_rounding(singular: Floats) -> Floats:
    """Singular values, with zero for those that dependent columns leave behind."""
    return np.where(singular > 1e-14 * singular.max(initial=0.0), singular, 0.0)


def refuse_unoffered_penalty(design: Design, kind: str) -> None:
    if kind not in design.family.penalties:
        raise InputError(
            f"The {kind} is offered for linear regression only. For a {design.family.name} model, "
            "use ridge."
        )
