"""What least squares takes out of the errors."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats
from ..design import Design, leverages, row_blocks
from ..lazy import cached_property

_SAMPLES = 1_999  # a 2,000th falls below the 50th of them exactly 2.5% of the time
_SIMULATED_ROWS, _SIMULATED_ROWS_PER_TERM = 400, 8


@dataclass(frozen=True, eq=False)
class Projection:
    """H = QQᵀ, where Q = matrix · r_inverse."""

    matrix: Floats
    r_inverse: Floats

    @classmethod
    def of(cls, design: Design) -> Self:
        return cls(design.weighted_matrix, design.r_inverse)

    @classmethod
    def onto(cls, columns: Floats) -> Self:
        basis = np.linalg.qr(columns).Q
        return cls(basis, np.eye(basis.shape[1]))

    @cached_property
    def leverages(self) -> Floats:
        return leverages(self.matrix, self.r_inverse)

    @property
    def df(self) -> int:
        return self.matrix.shape[0] - self.matrix.shape[1]

    @property
    def basis(self) -> Floats:
        """Q, with each column in one piece. It is as large as the data, so it is not kept."""
        return (self.r_inverse.T @ self.matrix.T).T

    def part_of(self, values: Floats) -> Floats:
        """H·values: what the columns can reproduce of them."""
        return self.matrix @ (self.r_inverse @ (self.r_inverse.T @ (self.matrix.T @ values)))

    def gram(self, sizes: Floats) -> Floats:
        """Qᵀ diag(sizes²) Q."""
        total = np.zeros_like(self.r_inverse)
        for rows in row_blocks(len(sizes), 8 * len(total)):
            scaled = self.r_inverse.T @ self.matrix[rows].T * sizes[rows]
            total += scaled @ scaled.T
        return total

    @cached_property
    def constant(self) -> Floats:
        """A unit vector along what the columns lack of a constant; zero if they have one."""
        lacking = 1 - self.part_of(np.ones(len(self.matrix)))
        size = float(np.linalg.norm(lacking))
        return lacking / size if size**2 > 1e-12 * len(lacking) else 0 * lacking

    @property
    def is_simulated(self) -> bool:
        m, p = self.matrix.shape
        return m <= max(_SIMULATED_ROWS, _SIMULATED_ROWS_PER_TERM * p)

    @cached_property
    def centring(self) -> float:
        """The share of the errors' mean that the fit takes: all of it, given an intercept."""
        return float(np.sum((self.matrix.sum(axis=0) @ self.r_inverse) ** 2)) / len(self.matrix)

    @cached_property
    def sorted_samples(self) -> Floats:
        return np.sort(self.simulate())

    def simulate(self) -> Floats:
        """The residuals of many Gaussian samples, a row for each, in units of its own √(RSS/m)."""
        basis = self.basis
        # A seed that no page draws its data from, so that no sample is judged against itself.
        residuals = np.random.default_rng([95, 1]).standard_normal((_SAMPLES, len(basis)))
        residuals -= residuals @ basis @ basis.T
        return residuals / np.sqrt(np.mean(residuals**2, axis=1, keepdims=True))
