"""A number with Gaussian noise: linear regression."""

from typing import Any

import numpy as np
import scipy

from ..arrays import Floats
from .family import Family
from .links import IDENTITY


class GaussianFamily(Family):
    """The noise of linear regression. Its scale is σ², and its loss half the squared miss."""

    name, link, outcome, estimates_scale = "linear", IDENTITY, "number", True
    is_least_squares = True
    penalties = ("ridge", "lasso")
    headlines = ("r_squared", "adj_r_squared", "rss", "sigma", "f_statistic", "effective_df")

    title = "Gaussian"
    loss_title, error_title = "squared error", "Mean squared error"
    about_intervals = (
        "The confidence interval holds the {centre} of all rows like this. The prediction "
        "interval holds one new row, so it is wider by the noise."
    )

    def variance(self, linear: Floats) -> Floats:
        return np.ones_like(linear)

    def loss(self, y: Floats, linear: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return (y - linear) ** 2 / 2

    def log_density(self, y: Floats, linear: Floats, scale: Floats | float) -> Floats:
        return -self.loss(y, linear) / scale - np.log(2 * np.pi * scale) / 2

    def distribution(self, linear: Floats, scale: Floats | float) -> Any:
        return scipy.stats.norm(linear, np.sqrt(scale))


LINEAR = GaussianFamily()
