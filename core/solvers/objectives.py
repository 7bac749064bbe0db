"""The loss of a model, which every solver minimises, and its quick form for least squares."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..arrays import Floats, Indices
from ..descent import Derivative, Loss
from ..design import Design, Observations
from ..lazy import cached_property
from .coordinates import Coordinates

# J as a multiple of the mean loss, for m rows. All have the same minimiser, but not the same
# stable step.
CONVENTIONS = {
    "RSS/2m": lambda m: 1,
    "RSS/m": lambda m: 2,
    "RSS/2": lambda m: m,
    "RSS": lambda m: 2 * m,
}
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
        return self.scale * longest_row_squared(self._weighted_rows[0])

    def _loss(self, theta: Floats) -> Floats:
        x, y = self.reduced
        return (np.sum((theta @ x.T - y) ** 2, axis=-1) + self.design.least_rss) / (
            2 * self.n_cases
        )

    def _slope(self, theta: Floats) -> Floats:
        """Return Xᵀ(Xθ − y) / m."""
        x, y = self.reduced
        return (x.dot(theta) - y).dot(self._x_over_m)

    @cached_property
    def _x_over_m(self) -> Floats:
        return self.reduced[0] / self.n_cases

    def _row_slopes(self, theta: Floats, at: Indices) -> tuple[Floats, Floats]:
        x, y = self._weighted_rows
        return x[at].dot(theta) - y[at], x[at]

    def _curvature(self, theta: Floats) -> Floats:
        """Return XᵀX / m, which is the same everywhere."""
        x, _ = self.reduced
        return x.T @ x / self.n_cases


def longest_row_squared(x: Floats) -> float:
    return float(np.einsum("ij,ij->i", x, x).max())
