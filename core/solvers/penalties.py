"""Ridge and lasso on standardised terms, for many strengths at once.

J = RSS/2m, or mean log-loss, plus λ·½Σθ² (ridge) or λ·Σ|θ| (lasso). The intercept is free.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats, Mask
from ..design import Design
from ..errors import InputError
from ..progress import Progress, quietly
from .coordinates import Coordinates, constant_terms, standardised
from .lasso import lasso_path
from .newton import minimise
from .objectives import LogLoss, Objective, SquaredError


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
        if self.design.spec.family == "linear":
            return SquaredError(self._cleaned, self.coordinates)
        return self._log_loss()

    def path(self, kind: str, strengths: Floats, progress: Progress = quietly) -> Floats:
        """θ for each strength, in rows. Falling strengths are quickest."""
        refuse_logistic_lasso(self.design, kind)
        if self.design.spec.family == "logistic":
            path = self._logistic_ridge_path(strengths, progress)
        else:
            slopes = (ridge_path if kind == "ridge" else lasso_path)(*self.reduced, strengths)
            # The terms are centred, so whatever their slopes the best intercept is the mean.
            means = np.full((len(strengths), self.first), self.design.y.mean())
            path = np.hstack([means, slopes])
        return np.where(self.is_constant, 0.0, path)

    def working(self, theta: Floats) -> Floats:
        """Coefficients of the design's working columns, for one θ or a stack of them."""
        if self.first and self.design.spec.family == "linear":
            # The mean is taken from the factor: a huge target would round it away in θ₀.
            theta = theta.copy()
            theta[..., 0] = self.design.qty[0] / self.design.r[0, 0]
        return theta @ self.coordinates.matrix.T

    def _log_loss(self) -> LogLoss:
        design = self.design
        matrix = design.encode(design.observations.inputs, design.n_rows)
        return LogLoss(matrix @ self.coordinates.matrix, design.y)

    def _logistic_ridge_path(self, strengths: Floats, progress: Progress) -> Floats:
        loss, theta = self._log_loss(), np.zeros(self.design.n_terms)
        is_penalised = np.arange(len(theta)) >= self.first
        path = np.empty((len(strengths), len(theta)))
        for at, strength in enumerate(strengths):
            found = minimise(replace(loss, penalty=strength * is_penalised), theta)
            if found is None:
                raise InputError("So small a λ cannot hold the coefficients back. Use a larger λ.")
            path[at] = theta = found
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


def refuse_logistic_lasso(design: Design, kind: str) -> None:
    if kind == "lasso" and design.spec.family == "logistic":
        raise InputError(
            "The lasso is offered for linear regression only. For a logistic model, use ridge."
        )
