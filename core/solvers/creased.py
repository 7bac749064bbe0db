"""The sum of absolute misses, as descent finds it."""

import numpy as np

from ..arrays import Floats
from ..descent import Growth
from ..lazy import cached_property
from .newton import null_linear
from .row_losses import RowLoss


class CreasedLoss(RowLoss):
    """A loss of flat facets. Each row makes a crease, where the fit passes through that row."""

    @property
    def creases(self) -> tuple[Floats, Floats]:
        return self.x, self.rows.y_less_offset

    @property
    def growth(self) -> Growth:
        return "quadratic" if np.any(self.penalty) else "linear"

    def bowl(self, theta: Floats) -> Floats:
        """Return the Hessian of squared error ÷ a typical miss, which has about the same slopes."""
        return self.gram(np.ones(len(self.rows))) / self._typical_miss + self.hessian(theta)

    def steepest_case(self, theta: Floats) -> float:
        squares = self.rows.weighted(np.einsum("ij,ij->i", self.x, self.x), 1)
        return float(squares.max() / self._typical_miss + np.max(self.penalty))

    @cached_property
    def _typical_miss(self) -> float:
        return self.rows.mean_error(null_linear(self.rows)) or 1.0
