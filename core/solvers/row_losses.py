"""The loss of any family, added up row by row."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

import numpy as np

from ..arrays import Floats, Indices
from ..descent import Growth
from ..design import Design, Observations
from ..families import Family
from ..progress import watched
from .coordinates import Coordinates
from .objectives import Objective, SquaredError, longest_row_squared

_CELLS_AT_ONCE = 2**21
_CACHED_ROWS = 8192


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
        if not (self.family.has_classes or self.family.takes_trials):
            return "any"
        return "quadratic" if np.any(self.penalty) else "linear"

    @property
    def rows_per_step(self) -> int:
        return len(self.rows)

    @property
    def n_predictors(self) -> int:
        """How many θᵀx a row has."""
        return 1

    @property
    def n_coefficients(self) -> int:
        return self.n_predictors * self.x.shape[1]

    def change(self, step: Floats) -> Floats:
        """Return how far this step in θ moves each row's θᵀx."""
        return step @ self.x.T

    def linear(self, theta: Floats) -> Floats:
        """Return θᵀx for each row, with any offset."""
        return self.rows.with_offset(self.change(theta))

    def slope_at(self, linear: Floats) -> Floats:
        """Return the gradient of the mean loss where the rows have this θᵀx."""
        return self._shared(self.family.slope(self.rows.y, linear)) @ self.x / self.n_cases

    def curvatures(self, linear: Floats) -> Floats:
        """Return how each row's loss curves, in the form that `gram` and `curved_rows` take."""
        return self.family.curvature(self.rows.y, linear)

    def information(self, linear: Floats) -> Floats:
        """Return how it is expected to curve, in the same form."""
        return self.family.information(linear)

    def curved_rows(self, curvatures: Floats) -> Iterator[Floats]:
        """Yield each row times the root of its curvature, as many as the cache holds at a time."""
        roots = np.sqrt(self._shared(curvatures) / self.n_cases)
        for place in _cached_blocks(len(roots)):
            yield self.x[place] * roots[place, None]

    def gram(self, curvatures: Floats) -> Floats:
        """Return Xᵀ diag(curvatures) X / m."""
        return np.asarray(sum(rows.T @ rows for rows in self.curved_rows(curvatures)))

    def part(self, rows: Indices | slice) -> Self:
        """Return the loss of some of the rows."""
        some = replace(self.rows, inputs={}).take(rows)
        return replace(self, x=np.asfortranarray(self.x[rows]), rows=some)

    def on_sample(self, most_rows: int) -> Self:
        if len(self.rows) <= most_rows:
            return self
        return self.part(np.random.default_rng(0).choice(len(self.rows), most_rows, replace=False))

    def steepest_case(self, theta: Floats) -> float:
        curvatures = self.family.curvature(self.rows.y, self.linear(theta))
        curved = (self.x.T * np.sqrt(self.rows.weighted(curvatures, 1))).T
        return longest_row_squared(curved) + float(np.max(self.penalty))

    def _shared(self, values: Floats) -> Floats:
        return values if self.rows.shares is None else values * self.rows.shares

    def _loss(self, theta: Floats) -> Floats:
        stack = theta.reshape(-1, theta.shape[-1])
        n_cells = len(stack) * len(self.rows) * self.n_predictors
        n_pieces = min(len(stack), n_cells // _CELLS_AT_ONCE + 1)
        losses = [
            self.rows.average(self.rows.losses(self.linear(piece)))
            for piece in watched(np.array_split(stack, n_pieces), n_pieces)
        ]
        return np.concatenate(losses).reshape(theta.shape[:-1])

    def _slope(self, theta: Floats) -> Floats:
        rows, total = self.rows, np.zeros(len(theta))
        for place in _cached_blocks(len(rows)):  # each is read from memory once, for both products
            slopes, x = self._row_slopes(theta, place)
            total += ((slopes if rows.counts is None else slopes * rows.counts[place]) @ x).ravel()
        return total / self.n_cases

    def _row_slopes(self, theta: Floats, at: Indices | slice) -> tuple[Floats, Floats]:
        rows, x = self.rows, self.x[at]
        linear = x @ theta + (0 if rows.offset is None else rows.offset[at])
        slopes = self.family.slope(rows.y[at], linear)
        return slopes if rows.weights is None else slopes * rows.weights[at], x

    def _curvature(self, theta: Floats) -> Floats:
        return self.gram(self.curvatures(self.linear(theta)))


class SoftmaxLoss(RowLoss):
    """The log-loss of several classes. Its θ is flat: one class's, and then the next's."""

    @property
    def n_predictors(self) -> int:
        return self.rows.target.n_predictors

    def charge(self, theta: Floats) -> Floats:
        """Return the gradient of a penalty on how far all the classes' θ lie from their mean.

        The baseline's zeros count among them. That is the least Σθ² of any θ for every class
        that give these probabilities, and so it is what scikit-learn charges.
        """
        by_class = self._by_class(theta)
        mean = by_class.sum(axis=-2, keepdims=True) / (self.n_predictors + 1)
        return self.penalty * (by_class - mean).reshape(theta.shape)

    def change(self, step: Floats) -> Floats:
        return np.swapaxes(self._by_class(step) @ self.x.T, -1, -2)

    def slope_at(self, linear: Floats) -> Floats:
        slopes = self._shared(self.family.slope(self.rows.y, linear).T)
        return (slopes @ self.x).ravel() / self.n_cases

    def curvatures(self, linear: Floats) -> Floats:
        """Return the probabilities h. They stand for diag(h) − hhᵀ, which is far larger."""
        return self.family.mean(linear)

    information = curvatures

    def curved_rows(self, curvatures: Floats) -> Iterator[Floats]:
        units = np.eye(self.n_predictors + 1)[:, 1:]
        for one, other, rows in self._pairs(curvatures):
            yield np.kron(units[one] - units[other], rows)

    def gram(self, curvatures: Floats) -> Floats:
        count, width = self.n_predictors + 1, self.x.shape[1]
        total = np.zeros((count, count, width, width))
        for one, other, rows in self._pairs(curvatures):
            total[one, other] -= rows.T @ rows
        total += total.swapaxes(0, 1).copy()
        total[range(count), range(count)] = -total.sum(axis=1)
        return total[1:, 1:].swapaxes(1, 2).reshape(self.n_coefficients, -1)

    def steepest_case(self, theta: Floats) -> float:
        curvatures = np.linalg.eigvalsh(self.family.information(self.linear(theta)))[:, -1]
        steepest = self.rows.weighted(curvatures.astype(float), 1) * np.einsum(
            "ij,ij->i", self.x, self.x
        )
        return float(steepest.max() + np.max(self.penalty))

    def _pairs(self, h: Floats) -> Iterator[tuple[int, int, Floats]]:
        """Yield each two classes a and b, with some rows times the root of hₐhᵦ.

        diag(h) − hhᵀ is the sum of hₐhᵦ(eₐ − eᵦ)(eₐ − eᵦ)ᵀ, in which nothing cancels.
        """
        shares = self._shared(np.full(len(h), 1 / self.n_cases))
        for place in _cached_blocks(len(h)):
            for one, other in combinations(range(h.shape[1]), 2):
                roots = np.sqrt(h[place, one] * h[place, other] * shares[place])
                yield one, other, self.x[place] * roots[:, None]

    def _by_class(self, theta: Floats) -> Floats:
        return theta.reshape(*theta.shape[:-1], self.n_predictors, self.x.shape[1])

    def _row_slopes(self, theta: Floats, at: Indices | slice) -> tuple[Floats, Floats]:
        rows, x = self.rows, self.x[at]
        slopes = self.family.slope(rows.y[at], (self._by_class(theta) @ x.T).T).T
        return slopes if rows.weights is None else slopes * rows.weights[at], x


def objective_of(design: Design, coordinates: Coordinates, convention: str = "RSS/2m") -> Objective:
    """Return the design's loss, with no penalty. Only squared error has rival conventions."""
    if design.family.is_least_squares:
        return SquaredError(design, coordinates, convention=convention)
    return row_loss(design, coordinates)


def row_loss(design: Design, coordinates: Coordinates) -> RowLoss:
    rows = design.observations
    return loss_over(design.encode(rows.inputs, len(rows)) @ coordinates.matrix, rows)


def loss_over(x: Floats, rows: Observations) -> RowLoss:
    """Return the loss of these rows, whose columns are `x`."""
    return (SoftmaxLoss if rows.spec.family.is_multiclass else RowLoss)(x, rows)


def _cached_blocks(n_rows: int) -> Iterator[slice]:
    return (slice(start, start + _CACHED_ROWS) for start in range(0, n_rows, _CACHED_ROWS))
