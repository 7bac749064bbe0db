"""Simple regression by its textbook formulas, for one sample or many at once."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..design import leverages


@dataclass(frozen=True, eq=False)
class Lines:
    """Least-squares lines on one x. Each has the leading shape of the y it was fitted to."""

    x_mean: float
    sxx: float  # Σ(x − x̄)²
    y_mean: Floats
    slope: Floats
    residuals: Floats
    leverage: Floats

    @property
    def df(self) -> int:
        return len(self.leverage) - 2

    @property
    def rss(self) -> Floats:
        return np.einsum("...i,...i->...", self.residuals, self.residuals)

    @property
    def sigma(self) -> Floats:
        """√(RSS / (m − 2))."""
        return np.sqrt(self.rss / self.df)

    def at(self, x: float) -> Floats:
        return self.y_mean + self.slope * (x - self.x_mean)


def fit_lines(x: Floats, y: Floats) -> Lines:
    """slope = Σ(x − x̄)(y − ȳ) / Σ(x − x̄)², through (x̄, ȳ). Each row of `y` is a sample."""
    x_mean, y_mean = float(x.mean()), y.mean(axis=-1)
    dx, dy = x - x_mean, y - y_mean[..., None]
    sxx = float(dx @ dx)
    slope = dy @ dx / sxx
    residuals = dy - slope[..., None] * dx
    # 1/m + (x − x̄)²/Sxx
    leverage = leverages(
        np.column_stack([np.ones(len(x)), dx]), np.diag(1 / np.sqrt([len(x), sxx]))
    )
    return Lines(x_mean, sxx, y_mean, slope, residuals, leverage)
