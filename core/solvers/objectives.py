"""What is minimised. θ has shape (p,); `value` also takes a stack of shape (..., p)."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from ..arrays import Floats, Indices
from ..design import Design, Observations
from ..families import Family
from ..lazy import cached_property
from ..progress import watched
from .coordinates import Coordinates

# J as a multiple of the mean loss, for m rows. All have the same minimiser, but not the same
# stable step.
CONVENTIONS = {
    "RSS/2m": lambda m: 1,
    "RSS/m": lambda m: 2,
    "RSS/2": lambda m: m,
    "RSS": lambda m: 2 * m,
}
_CELLS_AT_ONCE = 2**21
_CACHED_ROWS = 4096


@dataclass(frozen=True, eq=False, kw_only=True)
class Objective(ABC):
    """J(θ) = scale · (the mean loss + ½ Σ penaltyⱼ θⱼ²)."""

    is_quadratic: ClassVar[bool] = False  # then the curvature is the same everywhere

    penalty: Floats | float = 0.0
    convention: str = "RSS/2m"

    @property
    @abstractmethod
    def n_cases(self) -> int: ...

    @property
    @abstractmethod
    def rows_per_step(self) -> int:
        """How many a gradient on all rows has to visit."""

    @cached_property
    def scale(self) -> float:
        return CONVENTIONS[self.convention](self.n_cases)

    @cached_property
    def _is_mean_loss(self) -> bool:
        return self.scale == 1 and not np.any(self.penalty)

    def value(self, theta: Floats) -> Floats:
        return self.scale * (self._loss(theta) + np.sum(self.penalty * theta**2, axis=-1) / 2)

    def gradient(self, theta: Floats, cases: Indices | None = None) -> Floats:
        """Return ∇J over all the cases, or an unbiased estimate of it from some."""
        slope = self._slope(theta, cases)
        return slope if self._is_mean_loss else self.scale * (slope + self.penalty * theta)

    def hessian(self, theta: Floats) -> Floats:
        return self.scale * (self._curvature(theta) + self.penalty * np.eye(len(theta)))

    def lowest(self, optimum: Floats) -> float:
        return float(self.value(optimum))

    def flattest(self, theta: Floats) -> float:
        """The Hessian's least eigenvalue."""
        return float(np.linalg.eigvalsh(self.hessian(theta))[0])

    def on_sample(self, most_rows: int) -> Self:
        """Itself, unless each value would visit more rows than this."""
        return self

    @abstractmethod
    def steepest_row(self) -> float:
        """The highest curvature that a batch of one row can have at θ = 0."""

    @abstractmethod
    def _loss(self, theta: Floats) -> Floats: ...

    @abstractmethod
    def _slope(self, theta: Floats, cases: Indices | None) -> Floats: ...

    @abstractmethod
    def _curvature(self, theta: Floats) -> Floats: ...


@dataclass(frozen=True, eq=False)
class RowLoss(Objective):
    """Any family's loss, added up row by row with the rows' weights, counts and offset."""

    x: Floats
    rows: Observations  # of which `x` holds the columns

    @property
    def family(self) -> Family:
        return self.rows.spec.family

    @property
    def n_cases(self) -> int:
        return self.rows.n_cases

    @property
    def rows_per_step(self) -> int:
        return len(self.rows)

    def linear(self, theta: Floats) -> Floats:
        """Return θᵀx for each row, with any offset."""
        return self.rows.with_offset(theta @ self.x.T)

    def slope_at(self, linear: Floats) -> Floats:
        """Return the gradient of the mean loss where the rows have this θᵀx."""
        return self._shared(self.family.slope(self.rows.y, linear)) @ self.x / self.n_cases

    def curved_rows(self, curvatures: Floats) -> Iterator[Floats]:
        """Yield each row times the root of its curvature, as many as the cache holds at a time."""
        roots = np.sqrt(self._shared(curvatures) / self.n_cases)
        for start in range(0, len(roots), _CACHED_ROWS):
            yield self.x[start : start + _CACHED_ROWS] * roots[start : start + _CACHED_ROWS, None]

    def gram(self, curvatures: Floats) -> Floats:
        """Return Xᵀ diag(curvatures) X / m."""
        return np.asarray(sum(rows.T @ rows for rows in self.curved_rows(curvatures)))

    def part(self, rows: Indices | slice) -> Self:
        """Return the loss of some of the rows."""
        some = replace(self.rows, inputs={}).take(rows)
        return replace(self, x=np.ascontiguousarray(self.x[rows]), rows=some)

    def on_sample(self, most_rows: int) -> Self:
        if len(self.rows) <= most_rows:
            return self
        return self.part(np.random.default_rng(0).choice(len(self.rows), most_rows, replace=False))

    def steepest_row(self) -> float:
        at_zero = self.family.curvature(self.rows.y, self.linear(np.zeros(self.x.shape[1])))
        curved = (self.x.T * np.sqrt(self.rows.weighted(at_zero, 1))).T
        return _longest_row_squared(curved) + float(np.max(self.penalty))

    def _shared(self, values: Floats) -> Floats:
        return values if self.rows.shares is None else values * self.rows.shares

    def _loss(self, theta: Floats) -> Floats:
        stack = theta.reshape(-1, theta.shape[-1])
        n_pieces = min(len(stack), len(stack) * len(self.rows) // _CELLS_AT_ONCE + 1)
        losses = [
            self.rows.average(self.rows.losses(self.linear(piece)))
            for piece in watched(np.array_split(stack, n_pieces), n_pieces)
        ]
        return np.concatenate(losses).reshape(theta.shape[:-1])

    def _slope(self, theta: Floats, cases: Indices | None) -> Floats:
        """Return Xᵀ(h − y) / m, as it is with the canonical link."""
        if cases is None:
            return self.slope_at(self.linear(theta))
        rows, at = self.rows, self.rows.rows_of(cases)
        linear = self.x[at] @ theta + (0 if rows.offset is None else rows.offset[at])
        slopes = self.family.slope(rows.y[at], linear)
        return (
            (slopes if rows.weights is None else slopes * rows.weights[at]) @ self.x[at] / len(at)
        )

    def _curvature(self, theta: Floats) -> Floats:
        return self.gram(self.family.curvature(self.rows.y, self.linear(theta)))


@dataclass(frozen=True, eq=False)
class SquaredError(Objective):
    """RSS / 2m. On all rows it works from the reduced factor: no cost per row."""

    is_quadratic = True

    design: Design
    coordinates: Coordinates

    @cached_property
    def n_cases(self) -> int:
        return self.design.n_cases

    @property
    def rows_per_step(self) -> int:
        return self.design.n_terms

    @cached_property
    def reduced(self) -> tuple[Floats, Floats]:
        """p rows (X, y) that stand in for all m: their RSS differs only by a constant."""
        r = self.design.r
        return r @ self.coordinates.matrix, self.design.qty - r @ self.coordinates.offset

    @cached_property
    def rows(self) -> tuple[Floats, Floats]:
        design = self.design
        y = design.observations.y_less_offset - (design.target_shift + self.coordinates.offset[0])
        return design.weighted_matrix @ self.coordinates.matrix, design.observations.weighted(y)

    def lowest(self, optimum: Floats) -> float:
        if np.any(self.penalty):
            return super().lowest(optimum)
        return self.scale * self.design.least_rss / (2 * self.n_cases)

    def flattest(self, theta: Floats) -> float:
        """From the factor if it can be: forming the Hessian would round this away."""
        if np.any(self.penalty):
            return super().flattest(theta)
        inverse = self.coordinates.inverse @ self.design.r_inverse
        return float(self.scale / self.n_cases / np.linalg.norm(inverse, 2) ** 2)

    def steepest_row(self) -> float:
        return self.scale * _longest_row_squared(self.rows[0])

    def _loss(self, theta: Floats) -> Floats:
        x, y = self.reduced
        return (np.sum((theta @ x.T - y) ** 2, axis=-1) + self.design.least_rss) / (
            2 * self.n_cases
        )

    def _slope(self, theta: Floats, cases: Indices | None) -> Floats:
        """Return Xᵀ(Xθ − y) / m."""
        if cases is None:
            (x, y), m = self.reduced, self.n_cases
        else:
            at = self.design.observations.rows_of(cases)
            x, y, m = self.rows[0][at], self.rows[1][at], len(at)
        return (x.dot(theta) - y).dot(x) / m

    def _curvature(self, theta: Floats) -> Floats:
        """XᵀX / m, everywhere."""
        x, _ = self.reduced
        return x.T @ x / self.n_cases


def objective_of(design: Design, coordinates: Coordinates, convention: str = "RSS/2m") -> Objective:
    """With no penalty. Only squared error has rival conventions."""
    if design.family.is_least_squares:
        return SquaredError(design, coordinates, convention=convention)
    return row_loss(design, coordinates)


def row_loss(design: Design, coordinates: Coordinates) -> RowLoss:
    rows = design.observations
    return RowLoss(design.encode(rows.inputs, len(rows)) @ coordinates.matrix, rows)


def _longest_row_squared(x: Floats) -> float:
    return float(np.einsum("ij,ij->i", x, x).max())
