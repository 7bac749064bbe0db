"""A number with Gaussian noise: linear regression."""

import numpy as np

from ..arrays import Floats
from .family import Family


class GaussianFamily(Family):
    name = "linear"
    exact_solver = "qr"
    has_sigma = True
    penalties = ("ridge", "lasso")
    error_per_loss = 2.0
    headlines = ("r_squared", "adj_r_squared", "rss", "sigma", "f_statistic", "effective_df")

    error_title = "Mean squared error"
    ratio_title = ""
    linear_label = "{target}"
    about_intervals = (
        "The confidence interval holds the {centre} of all rows like this. The prediction "
        "interval holds one new row, so it is wider by the noise."
    )

    def mean(self, linear: Floats) -> Floats:
        return linear

    def link(self, mean: Floats) -> Floats:
        return mean

    def loss(self, y: Floats, linear: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return (y - linear) ** 2 / 2

    def curvature(self, linear: Floats) -> Floats:
        return np.ones_like(linear)

    def dispersion(self, variance: float) -> float:
        return variance

    def log_likelihood(self, y: Floats, deviance: float) -> float:
        """At the best σ², which is RSS/m."""
        with np.errstate(divide="ignore"):
            return float(-len(y) / 2 * (np.log(2 * np.pi * deviance / len(y)) + 1))


LINEAR = GaussianFamily()
