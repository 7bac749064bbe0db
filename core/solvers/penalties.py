"""Ridge and lasso, for many strengths at once.

J is the mean loss, such as RSS/2m, plus λ·½Σθ² (ridge) or λ·Σ|θ| (lasso). A course's own λ is a
multiple of that one.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Mask
from ..design import Design, Penalty
from ..errors import InputError
from ..lazy import cached_property
from ..progress import Progress, quietly
from .coordinates import Coordinates, as_in_course, constant_terms, divided_by_sd, term_sds
from .lasso import lasso_path
from .objectives import Objective
from .ridge import curvatures_of, ridge_path
from .row_losses import objective_of, row_loss
from .shape import minimise_with_shape


@dataclass(frozen=True, eq=False)
class StandardTerms:
    """A design in the coordinates θ that a penalty or a prior acts on."""

    design: Design

    @property
    def first(self) -> int:
        """The position of the first penalised term."""
        spec = self.design.spec
        return int(spec.intercept and not spec.convention.penalises_intercept)

    @cached_property
    def is_constant(self) -> Mask:
        """The terms that get a coefficient of 0 because they never change."""
        design, convention = self.design, self.design.spec.convention
        if not convention.charges_own_columns:
            return constant_terms(design)
        is_centred = design.spec.intercept and (self.first or convention.standardise)
        if is_centred or (convention.always_takes_sd and not design.spec.intercept):
            constant = term_sds(design) == 0
        else:  # a constant can then stand in for the intercept, unless it is zero
            constant = ~np.any(design.r @ design.conversion.inverse, axis=0)
        constant[: int(design.spec.intercept)] = False
        return constant

    def share(self, kind: str) -> float:
        """Return what the course's λ is multiplied by, to stand beside the mean loss."""
        design = self.design
        form = design.spec.convention.penalised_loss(kind, design.family)
        return form.share(design.n_cases, np.sqrt(design.tss / design.n_cases) or 1.0)

    @cached_property
    def _cleaned(self) -> Design:
        factor = self.design.factor.copy()
        factor[int(self.design.spec.intercept) :, np.flatnonzero(constant_terms(self.design))] = 0.0
        return replace(self.design, factor=factor)

    @cached_property
    def coordinates(self) -> Coordinates:
        spec, convention = self.design.spec, self.design.spec.convention
        if convention.standardise and convention.always_takes_sd and not spec.intercept:
            found = divided_by_sd(self.design)
        else:
            found = as_in_course(self._cleaned, convention.standardise)
        if not convention.charges_own_columns:
            return found
        return replace(found, matrix=np.where(self.is_constant, 0.0, found.matrix))

    @cached_property
    def reduced(self) -> tuple[Floats, Floats]:
        """The rows (X, y) of the penalised terms, for which RSS/m = ‖y − Xθ‖² + a constant."""
        first, root = self.first, np.sqrt(self.design.n_cases)
        x = self._cleaned.r[first:, first:] @ self.coordinates.matrix[first:, first:]
        return x / root, (self.design.qty - self.design.r @ self.coordinates.offset)[first:] / root

    def loss(self) -> Objective:
        """Return J without its penalty."""
        return objective_of(self._cleaned, self.coordinates)

    def ridge(self, strength: float) -> Floats:
        """Return what each coefficient is charged, as the `penalty` of an Objective."""
        is_charged = np.arange(self.design.n_terms) >= self.first
        return self._for_every_class(np.where(is_charged, strength * self.share("ridge"), 0.0))

    def minimiser(self, penalty: Penalty) -> Floats:
        return self.path(penalty.kind, np.array([penalty.strength]))[0]

    def path(self, kind: str, strengths: Floats, progress: Progress = quietly) -> Floats:
        """Return θ for each strength, in rows. Falling strengths are quickest."""
        refuse_unoffered_penalty(self.design, kind)
        if self.design.family.is_least_squares:
            solve = ridge_path if kind == "ridge" else lasso_path
            slopes = solve(*self.reduced, strengths * self.share(kind))
            path = np.hstack([np.zeros((len(strengths), self.first)), slopes])
            if self.first:
                path[:, 0] = self.coordinates.from_working(self.working(path))[:, 0]
        else:
            path = self._newton_path(strengths, progress)
        return np.where(self._for_every_class(self.is_constant), 0.0, path)

    def working(self, theta: Floats) -> Floats:
        """Return the coefficients of the design's working columns, for one θ or a stack of them."""
        working, r = self.coordinates.to_working(theta), self.design.r
        if self.first and self.design.family.is_least_squares:
            # A free intercept is taken from the factor: a huge target would round it away in θ₀.
            working[..., 0] = (self.design.qty[0] - working[..., 1:] @ r[0, 1:]) / r[0, 0]
        return working

    def original(self, theta: Floats) -> Floats:
        """Return the coefficients in the user's units, in which a dropped term is exactly 0."""
        design, convention = self.design, self.design.spec.convention
        if not convention.standardise:
            return theta
        estimates = design.original(self.working(theta))
        if convention.charges_own_columns:  # the way through the working columns leaves rounding
            slopes = slice(int(design.spec.intercept), None)
            spreads = np.diag(self.coordinates.inverse) / np.diag(design.conversion.matrix)
            by_class = estimates.reshape(-1, design.n_terms)
            by_class[:, slopes] = (theta.reshape(by_class.shape) / spreads)[:, slopes]
        return estimates

    def effective_df(self, penalty: Penalty, theta: Floats) -> float:
        """Return the trace of ridge's hat matrix, or the number of terms that the lasso keeps."""
        if penalty.kind == "lasso":
            return float(self.first + np.count_nonzero(theta[self.first :]))
        curvatures = curvatures_of(self.reduced[0])
        shares = curvatures / (curvatures + penalty.strength * self.share("ridge"))
        return self.first + float(shares.sum())

    def _for_every_class(self, of_terms: np.ndarray) -> np.ndarray:
        """Return a value for each coefficient, given one for each term."""
        return np.tile(of_terms, self.design.target.n_predictors)

    def _newton_path(self, strengths: Floats, progress: Progress) -> Floats:
        loss, theta = row_loss(self.design, self.coordinates), None
        path = np.empty((len(strengths), self.design.n_coefficients))
        for at, strength in enumerate(strengths):
            theta = minimise_with_shape(replace(loss, penalty=self.ridge(strength)), theta)
            if theta is None:
                raise InputError("So small a λ cannot hold the coefficients back. Use a larger λ.")
            path[at] = theta
            progress((at + 1) / len(strengths))
        return path


def refuse_unoffered_penalty(design: Design, kind: str) -> None:
    if kind not in design.family.penalties:
        raise InputError(
            f"The {kind} is offered for linear regression only. "
            f"For a {design.family.in_words} model, use ridge."
        )
