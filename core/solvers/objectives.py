"""The loss of a model over its rows, which every solver minimises."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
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
_CACHED_ROWS = 8192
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

    def charge(self, theta: Floats) -> Floats:
        """Return the gradient of the penalty."""
        return self.penalty * theta

    def value(self, theta: Floats) -> Floats:
        return self.scale * (self._loss(theta) + np.sum(self.charge(theta) * theta, axis=-1) / 2)

    def gradient(self, theta: Floats, cases: Indices | None = None) -> Floats:
        if cases is None:
            return self._in_full(self._slope(theta), theta)
        slopes, x = self._row_slopes(theta, self.observations.rows_of(cases))
        return self._in_full(slopes.dot(x).ravel() / len(cases), theta)

    def hessian(self, theta: Floats) -> Floats:
        return self.scale * (self._curvature(theta) + self.charge(np.eye(len(theta))))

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
        return self._in_full(((shares * slopes) @ x).ravel(), theta)

    def _in_full(self, slope: Floats, theta: Floats) -> Floats:
        """Return ∇J, given the gradient of the mean loss."""
        return slope if self._is_mean_loss else self.scale * (slope + self.charge(theta))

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
        return _longest_row_squared(curved) + float(np.max(self.penalty))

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
    return loss_over(design.encode(rows.inputs, len(rows)) @ coordinates.matrix, rows)


def loss_over(x: Floats, rows: Observations) -> RowLoss:
    """Return the loss of these rows, whose columns are `x`."""
    return (SoftmaxLoss if rows.spec.family.is_multiclass else RowLoss)(x, rows)


def _cached_blocks(n_rows: int) -> Iterator[slice]:
    return (slice(start, start + _CACHED_ROWS) for start in range(0, n_rows, _CACHED_ROWS))


def _longest_row_squared(x: Floats) -> float:
    return float(np.einsum("ij,ij->i", x, x).max())
