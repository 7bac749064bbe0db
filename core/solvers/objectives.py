"""What descent minimises. θ has shape (p,); `value` also takes a stack of shape (..., p)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy.special import expit

from ..arrays import Floats, Indices
from ..design import Design
from .coordinates import Coordinates

# J as a multiple of RSS, for m rows. All have the same minimiser, but not the same stable step.
CONVENTIONS = {
    "RSS/2m": lambda m: 1 / (2 * m),
    "RSS/m": lambda m: 1 / m,
    "RSS/2": lambda m: 1 / 2,
}
_CELLS_AT_ONCE = 2**21
_CACHED_ROWS = 4096
_EVERY_ROW = slice(None)


class Objective(Protocol):
    @property
    def n_rows(self) -> int: ...

    @property
    def penalty(self) -> Floats | float: ...

    def value(self, theta: Floats) -> Floats: ...

    def gradient(self, theta: Floats, rows: Indices | None = None) -> Floats:
        """Over all rows, or an unbiased estimate of that from some."""

    def hessian(self, theta: Floats) -> Floats: ...

    def steepest_row(self) -> float:
        """The highest curvature that a batch of one row can have."""


@dataclass(frozen=True, eq=False)
class SquaredError:
    """J(θ) = weight · (RSS(θ) + m Σ penaltyⱼ θⱼ²).

    On all rows it works from the reduced factor: no cost per row.
    """

    design: Design
    coordinates: Coordinates
    convention: str = "RSS/2m"
    penalty: Floats | float = 0.0

    @property
    def n_rows(self) -> int:
        return self.design.n_rows

    @cached_property
    def weight(self) -> float:
        return CONVENTIONS[self.convention](self.n_rows)

    @cached_property
    def reduced(self) -> tuple[Floats, Floats]:
        """p rows (X, y) that stand in for all m: their RSS differs only by a constant."""
        r = self.design.r
        x, y = r @ self.coordinates.matrix, self.design.qty - r @ self.coordinates.offset
        if not np.any(self.penalty):
            return x, y
        # A ridge penalty is p more rows, each of which wants one coefficient to be zero.
        wishes = np.sqrt(self.n_rows * self.penalty) * np.eye(len(y))
        return np.vstack([x, wishes]), np.append(y, np.zeros(len(y)))

    @cached_property
    def rows(self) -> tuple[Floats, Floats]:
        x = self.design.matrix @ self.coordinates.matrix
        return x, self.design.y - (self.design.target_shift + self.coordinates.offset[0])

    def value(self, theta: Floats) -> Floats:
        x, y = self.reduced
        return self.weight * (np.sum((theta @ x.T - y) ** 2, axis=-1) + self.design.least_rss)

    def gradient(self, theta: Floats, rows: Indices | None = None) -> Floats:
        """∇J = Xᵀ(Xθ − y) / m, for J = RSS/2m."""
        if rows is None:
            x, y = self.reduced
            return (x @ theta - y) @ x * (2 * self.weight)
        x, y = self.rows[0][rows], self.rows[1][rows]
        mean = (x @ theta - y) @ x / len(rows) + self.penalty * theta
        return mean * (2 * self.weight * self.n_rows)

    def hessian(self, theta: Floats) -> Floats:
        """XᵀX / m everywhere, for J = RSS/2m."""
        x, _ = self.reduced
        return 2 * self.weight * x.T @ x

    def steepest_row(self) -> float:
        return 2 * self.weight * self.n_rows * _longest_row_squared(self.rows[0])


@dataclass(frozen=True, eq=False)
class LogLoss:
    """J(θ) = −mean(y log h + (1 − y) log(1 − h)) + ½ Σ penaltyⱼ θⱼ², with h = σ(θᵀx)."""

    x: Floats
    y: Floats
    penalty: Floats | float = 0.0

    @property
    def n_rows(self) -> int:
        return len(self.y)

    @cached_property
    def signs(self) -> Floats:
        return 2 * self.y - 1

    def value(self, theta: Floats) -> Floats:
        stack = theta.reshape(-1, theta.shape[-1])
        pieces = np.array_split(
            stack, min(len(stack), len(stack) * self.n_rows // _CELLS_AT_ONCE + 1)
        )
        losses = [row_losses(piece @ self.x.T * self.signs).mean(axis=1) for piece in pieces]
        ridge = np.sum(self.penalty * theta**2, axis=-1) / 2
        return np.concatenate(losses).reshape(theta.shape[:-1]) + ridge

    def gradient(self, theta: Floats, rows: Indices | None = None) -> Floats:
        """∇J = Xᵀ(h − y) / m."""
        x, signs = (self.x, self.signs) if rows is None else (self.x[rows], self.signs[rows])
        # h − y, written so that it keeps its digits when h is close to 1.
        errors = -signs * expit(-signs * (x @ theta))
        return errors @ x / len(x) + self.penalty * theta

    def hessian(self, theta: Floats) -> Floats:
        """Xᵀ diag(h(1 − h)) X / m."""
        starts = range(0, self.n_rows, _CACHED_ROWS)
        blocks = (self.weighted_rows(theta, slice(at, at + _CACHED_ROWS)) for at in starts)
        total = sum(weighted.T @ weighted for weighted in blocks)
        return total / self.n_rows + self.penalty * np.eye(len(theta))

    def weighted_rows(self, theta: Floats, rows: slice = _EVERY_ROW) -> Floats:
        """Each row times √(h(1 − h))."""
        root_odds = np.exp(-np.abs(self.x[rows] @ theta) / 2)
        return self.x[rows] * (root_odds / (1 + root_odds**2))[:, None]

    def steepest_row(self) -> float:
        return _longest_row_squared(self.x) / 4 + float(np.max(self.penalty))


def row_losses(margins: Floats) -> Floats:
    """log(1 + e^−margin), safe from overflow. A margin is θᵀx, negated where y is 0."""
    return np.maximum(-margins, 0) + np.log1p(np.exp(-np.abs(margins)))


def _longest_row_squared(x: Floats) -> float:
    return float(np.einsum("ij,ij->i", x, x).max())
