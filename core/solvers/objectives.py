"""The loss of a model over its rows, which every solver minimises."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from ..arrays import Floats, Indices
from ..descent import Derivative, Growth, Loss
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
_MOST_SHUFFLED = 100_000


@dataclass(frozen=True, eq=False, kw_only=True)
class Objective(Loss):
    """A model's loss over its cases: J(θ) = scale · (the mean loss + ½ Σ penaltyⱼ θⱼ²)."""

    penalty: Floats | float = 0.0
    convention: str = "RSS/2m"

    @property
    @abstractmethod
    def observations(self) -> Observations:
        """The rows that the loss is of."""

    @cached_property
    def n_cases(self) -> int:
        return self.observations.n_cases

    @cached_property
    def scale(self) -> float:
        return CONVENTIONS[self.convention](self.n_cases)

    def value(self, theta: Floats) -> Floats:
        return self.scale * (self._loss(theta) + np.sum(self.penalty * theta**2, axis=-1) / 2)

    def gradient(self, theta: Floats, cases: Indices | None = None) -> Floats:
        if cases is None:
            return self._in_full(self._slope(theta), theta)
        slopes, x = self._row_slopes(theta, self.observations.rows_of(cases))
        return self._in_full(slopes.dot(x) / len(cases), theta)

    def hessian(self, theta: Floats) -> Floats:
        return self.scale * (self._curvature(theta) + self.penalty * np.eye(len(theta)))

    def batches(self, size: int, random: np.random.Generator) -> Iterator[Derivative]:
        """Yield each batch's gradient. Very many counted cases are drawn with replacement."""
        counts = self.observations.counts
        if counts is None or self.n_cases <= _MOST_SHUFFLED:
            yield from super().batches(size, random)
        elif size < len(counts):
            while True:
                yield partial(self.gradient, cases=random.integers(self.n_cases, size=size))
        else:
            while True:
                drawn = random.multinomial(size, counts / self.n_cases)
                yield partial(self._gradient_by_shares, drawn / size)

    def _gradient_by_shares(self, shares: Floats, theta: Floats) -> Floats:
        """Return the gradient of a batch that takes this share of its cases from each row."""
        slopes, x = self._row_slopes(theta, np.arange(len(shares)))
        return self._in_full((shares * slopes) @ x, theta)

    def _in_full(self, slope: Floats, theta: Floats) -> Floats:
        """Return ∇J, given the gradient of the mean loss."""
        return slope if self._is_mean_loss else self.scale * (slope + self.penalty * theta)

    @cached_property
    def _is_mean_loss(self) -> bool:
        return self.scale == 1 and not np.any(self.penalty)

    @abstractmethod
    def _loss(self, theta: Floats) -> Floats:
        """Return the mean loss."""

    @abstractmethod
    def _slope(self, theta: Floats) -> Floats:
        """Return its gradient."""

    @abstractmethod
    def _curvature(self, theta: Floats) -> Floats:
        """Return its Hessian."""

    @abstractmethod
    def _row_slopes(self, theta: Floats, at: Indices) -> tuple[Floats, Floats]:
        """Return a number and an x for each of these rows. One case's gradient is their product."""


@dataclass(frozen=True, eq=False)
class RowLoss(Objective):
    """Any family's loss, added up row by row with the rows' weights, counts and offset."""

    x: Floats
    rows: Observations  # of which `x` holds the columns

    @property
    def family(self) -> Family:
        return self.rows.spec.family

    @property
    def observations(self) -> Observations:
        return self.rows

    @property
    def growth(self) -> Growth:
        if not self.family.has_classes:
            return "any"
        return "quadratic" if np.any(self.penalty) else "linear"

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

    def steepest_case(self, theta: Floats) -> float:
        curvatures = self.family.curvature(self.rows.y, self.linear(theta))
        curved = (self.x.T * np.sqrt(self.rows.weighted(curvatures, 1))).T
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

    def _slope(self, theta: Floats) -> Floats:
        return self.slope_at(self.linear(theta))

    def _row_slopes(self, theta: Floats, at: Indices) -> tuple[Floats, Floats]:
        rows, x = self.rows, self.x[at]
        linear = x @ theta + (0 if rows.offset is None else rows.offset[at])
        slopes = self.family.slope(rows.y[at], linear)
        return slopes if rows.weights is None else slopes * rows.weights[at], x

    def _curvature(self, theta: Floats) -> Floats:
        return self.gram(self.family.curvature(self.rows.y, self.linear(theta)))


@dataclass(frozen=True, eq=False)
class SquaredError(Objective):
    """The loss RSS / 2m. It works from the design's factor, so it costs nothing for each row."""

    design: Design
    coordinates: Coordinates

    @property
    def observations(self) -> Observations:
        return self.design.observations

    @property
    def is_quadratic(self) -> bool:
        return True

    @property
    def rows_per_step(self) -> int:
        return self.design.n_terms

    @cached_property
    def reduced(self) -> tuple[Floats, Floats]:
        """The p rows (X, y) that stand in for all m: their RSS differs only by a constant."""
        r = self.design.r
        return r @ self.coordinates.matrix, self.design.qty - r @ self.coordinates.offset

    @cached_property
    def _weighted_rows(self) -> tuple[Floats, Floats]:
        design = self.design
        y = design.observations.y_less_offset - (design.target_shift + self.coordinates.offset[0])
        return design.weighted_matrix @ self.coordinates.matrix, design.observations.weighted(y)

    def lowest(self, optimum: Floats) -> float:
        if np.any(self.penalty):
            return super().lowest(optimum)
        return self.scale * self.design.least_rss / (2 * self.n_cases)

    def flattest(self, theta: Floats) -> float:
        """Return the least eigenvalue from the factor, as the Hessian would round it away."""
        if np.any(self.penalty):
            return super().flattest(theta)
        inverse = self.coordinates.inverse @ self.design.r_inverse
        return float(self.scale / self.n_cases / np.linalg.norm(inverse, 2) ** 2)

    def steepest_case(self, theta: Floats) -> float:
        return self.scale * _longest_row_squared(self._weighted_rows[0])

    def _loss(self, theta: Floats) -> Floats:
        x, y = self.reduced
        return (np.sum((theta @ x.T - y) ** 2, axis=-1) + self.design.least_rss) / (
            2 * self.n_cases
        )

    def _slope(self, theta: Floats) -> Floats:
        """Return Xᵀ(Xθ − y) / m."""
        x, y = self.reduced
        return (x.dot(theta) - y).dot(x) / self.n_cases

    def _row_slopes(self, theta: Floats, at: Indices) -> tuple[Floats, Floats]:
        x, y = self._weighted_rows
        return x[at].dot(theta) - y[at], x[at]

    def _curvature(self, theta: Floats) -> Floats:
        """Return XᵀX / m, which is the same everywhere."""
        x, _ = self.reduced
        return x.T @ x / self.n_cases


def objective_of(design: Design, coordinates: Coordinates, convention: str = "RSS/2m") -> Objective:
    """Return the design's loss, with no penalty. Only squared error has rival conventions."""
    if design.family.is_least_squares:
        return SquaredError(design, coordinates, convention=convention)
    return row_loss(design, coordinates)


def row_loss(design: Design, coordinates: Coordinates) -> RowLoss:
    rows = design.observations
    return RowLoss(design.encode(rows.inputs, len(rows)) @ coordinates.matrix, rows)


def _longest_row_squared(x: Floats) -> float:
    return float(np.einsum("ij,ij->i", x, x).max())
