"""What is minimised. θ has shape (p,); `value` also takes a stack of shape (..., p)."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Floats, Indices
from ..design import Design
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

    penalty: Floats | float = 0.0
    convention: str = "RSS/2m"

    @property
    @abstractmethod
    def n_rows(self) -> int: ...

    @property
    @abstractmethod
    def rows_per_step(self) -> int:
        """How many a gradient on all rows has to visit."""

    @cached_property
    def scale(self) -> float:
        return CONVENTIONS[self.convention](self.n_rows)

    @cached_property
    def _is_mean_loss(self) -> bool:
        return self.scale == 1 and not np.any(self.penalty)

    def value(self, theta: Floats) -> Floats:
        return self.scale * (self._loss(theta) + np.sum(self.penalty * theta**2, axis=-1) / 2)

    def gradient(self, theta: Floats, rows: Indices | None = None) -> Floats:
        """Over all rows, or an unbiased estimate of that from some."""
        slope = self._slope(theta, rows)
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
    def _slope(self, theta: Floats, rows: Indices | None) -> Floats: ...

    @abstractmethod
    def _curvature(self, theta: Floats) -> Floats: ...


@dataclass(frozen=True, eq=False)
class RowLoss(Objective):
    """Any family's loss, row by row."""

    family: Family
    x: Floats
    y: Floats

    @property
    def n_rows(self) -> int:
        return len(self.y)

    rows_per_step = n_rows

    def weighted_rows(self, linear: Floats) -> Iterator[Floats]:
        """Each row times the root of its curvature at θᵀx, as many as the cache holds at a time."""
        roots = np.sqrt(self.family.curvature(linear))
        for start in range(0, self.n_rows, _CACHED_ROWS):
            yield self.x[start : start + _CACHED_ROWS] * roots[start : start + _CACHED_ROWS, None]

    def curvature_at(self, linear: Floats) -> Floats:
        """Xᵀ diag(curvature) X / m."""
        return np.asarray(sum(rows.T @ rows for rows in self.weighted_rows(linear))) / self.n_rows

    def on_sample(self, most_rows: int) -> Self:
        if self.n_rows <= most_rows:
            return self
        rows = np.random.default_rng(0).choice(self.n_rows, most_rows, replace=False)
        return replace(self, x=self.x[rows], y=self.y[rows])

    def steepest_row(self) -> float:
        curvature = float(self.family.curvature(np.array(0.0)))
        return _longest_row_squared(self.x) * curvature + float(np.max(self.penalty))

    def _loss(self, theta: Floats) -> Floats:
        stack = theta.reshape(-1, theta.shape[-1])
        pieces = np.array_split(
            stack, min(len(stack), len(stack) * self.n_rows // _CELLS_AT_ONCE + 1)
        )
        losses = [
            self.family.loss(self.y, piece @ self.x.T).mean(axis=1)
            for piece in watched(pieces, len(pieces))
        ]
        return np.concatenate(losses).reshape(theta.shape[:-1])

    def _slope(self, theta: Floats, rows: Indices | None) -> Floats:
        """Xᵀ(h − y) / m."""
        x, y = (self.x, self.y) if rows is None else (self.x[rows], self.y[rows])
        return self.family.slope(y, x @ theta) @ x / len(x)

    def _curvature(self, theta: Floats) -> Floats:
        return self.curvature_at(self.x @ theta)


@dataclass(frozen=True, eq=False)
class SquaredError(Objective):
    """RSS / 2m. On all rows it works from the reduced factor: no cost per row."""

    design: Design
    coordinates: Coordinates

    @cached_property
    def n_rows(self) -> int:
        return self.design.n_rows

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
        y = design.y - (design.target_shift + self.coordinates.offset[0])
        return design.weighted_matrix @ self.coordinates.matrix, design.observations.weighted(y)

    def lowest(self, optimum: Floats) -> float:
        if np.any(self.penalty):
            return super().lowest(optimum)
        return self.scale * self.design.least_rss / (2 * self.n_rows)

    def flattest(self, theta: Floats) -> float:
        """From the factor if it can be: forming the Hessian would round this away."""
        if np.any(self.penalty):
            return super().flattest(theta)
        inverse = self.coordinates.inverse @ self.design.r_inverse
        return float(self.scale / self.n_rows / np.linalg.norm(inverse, 2) ** 2)

    def steepest_row(self) -> float:
        return self.scale * _longest_row_squared(self.rows[0])

    def _loss(self, theta: Floats) -> Floats:
        x, y = self.reduced
        return (np.sum((theta @ x.T - y) ** 2, axis=-1) + self.design.least_rss) / (2 * self.n_rows)

    def _slope(self, theta: Floats, rows: Indices | None) -> Floats:
        """Xᵀ(Xθ − y) / m."""
        x, y = self.reduced if rows is None else (self.rows[0][rows], self.rows[1][rows])
        return (x.dot(theta) - y).dot(x) / (self.n_rows if rows is None else len(rows))

    def _curvature(self, theta: Floats) -> Floats:
        """XᵀX / m, everywhere."""
        x, _ = self.reduced
        return x.T @ x / self.n_rows


def objective_of(design: Design, coordinates: Coordinates, convention: str = "RSS/2m") -> Objective:
    """With no penalty. Only squared error has rival conventions."""
    if design.family.has_sigma:
        return SquaredError(design, coordinates, convention=convention)
    return row_loss(design, coordinates)


def row_loss(design: Design, coordinates: Coordinates) -> RowLoss:
    matrix = design.encode(design.observations.inputs, design.n_rows)
    return RowLoss(design.family, matrix @ coordinates.matrix, design.y)


def _longest_row_squared(x: Floats) -> float:
    return float(np.einsum("ij,ij->i", x, x).max())
