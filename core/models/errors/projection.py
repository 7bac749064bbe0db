"""What least squares takes out of the errors."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...arrays import Floats
from ...design import Design, leverages, row_blocks
from ...lazy import cached_property

_SAMPLES = 1_999  # a 2,000th falls below the 50th of them exactly 2.5% of the time
_SIMULATED_ROWS, _SIMULATED_ROWS_PER_TERM = 400, 8


@dataclass(frozen=True, eq=False)
class Projection:
    """H = QQᵀ, where Q = matrix · r_inverse.

    With `counts`, each row of the matrix, and of any values, stands for that many equal ones.
    """

    matrix: Floats
    r_inverse: Floats
    counts: Floats | None = None

    @classmethod
    def of(cls, design: Design) -> Self:
        return cls(design.weighted_matrix, design.r_inverse, design.observations.counts)

    @classmethod
    def onto(cls, columns: Floats) -> Self:
        basis = np.linalg.qr(columns).Q
        return cls(basis, np.eye(basis.shape[1]))

    @cached_property
    def leverages(self) -> Floats:
        return leverages(self.matrix, self.r_inverse)

    @property
    def n_cases(self) -> int:
        return len(self.matrix) if self.counts is None else int(self.counts.sum())

    @property
    def df(self) -> int:
        return self.n_cases - self.matrix.shape[1]

    def counted(self, values: Floats) -> Floats:
        """Return each row of the values times its count."""
        return values if self.counts is None else (values.T * self.counts).T

    def total(self, values: np.ndarray) -> float:
        """Return the sum of the values over all the cases."""
        return float(np.sum(self.counted(values)))

    @property
    def basis(self) -> Floats:
        """Q, with each column in one piece. It is as large as the data, so it is not kept."""
        return (self.r_inverse.T @ self.matrix.T).T

    def part_of(self, values: Floats) -> Floats:
        """Return H·values, which is what the columns can reproduce of them."""
        along_basis = self.r_inverse.T @ (self.matrix.T @ self.counted(values))
        return self.matrix @ (self.r_inverse @ along_basis)

    def gram(self, sizes: Floats) -> Floats:
        """Return Qᵀ diag(sizes²) Q."""
        sizes = sizes if self.counts is None else sizes * np.sqrt(self.counts)
        total = np.zeros_like(self.r_inverse)
        for rows in row_blocks(len(sizes), 8 * len(total)):
            scaled = self.r_inverse.T @ self.matrix[rows].T * sizes[rows]
            total += scaled @ scaled.T
        return total

    @cached_property
    def constant(self) -> Floats:
        """A unit vector along what the columns lack of a constant; zero if they have one."""
        lacking = 1 - self.part_of(np.ones(len(self.matrix)))
        squares = self.total(lacking**2)
        return lacking / np.sqrt(squares) if squares > 1e-12 * self.n_cases else 0 * lacking

    @property
    def is_simulated(self) -> bool:
        most = max(_SIMULATED_ROWS, _SIMULATED_ROWS_PER_TERM * self.matrix.shape[1])
        return self.n_cases <= most

    @cached_property
    def centring(self) -> float:
        """The share of the errors' mean that the fit takes: all of it, given an intercept."""
        sums = self.counted(self.matrix).sum(axis=0)
        return float(np.sum((sums @ self.r_inverse) ** 2)) / self.n_cases

    @cached_property
    def sorted_samples(self) -> Floats:
        return np.sort(self.simulate())

    def simulate(self) -> Floats:
        """Return every case's residual in many Gaussian samples, each in units of its √(RSS/m)."""
        basis = self.basis
        if self.counts is not None:
            basis = np.repeat(basis, self.counts.astype(int), axis=0)
        # A seed that no page draws its data from, so that no sample is judged against itself.
        residuals = np.random.default_rng([95, 1]).standard_normal((_SAMPLES, len(basis)))
        residuals -= residuals @ basis @ basis.T
        return residuals / np.sqrt(np.mean(residuals**2, axis=1, keepdims=True))
