"""A number with Laplace noise: median regression, or least absolute deviations."""

from typing import Any

import numpy as np
import scipy

from ..arrays import Floats
from .family import Family
from .links import IDENTITY


class LaplaceFamily(Family):
    """Noise with a sharp peak and long tails, whose loss is the size of the miss.

    Its scale b is the mean size of a miss, in the target's units, and a weight divides that.
    """

    name, link, outcome, estimates_scale = "laplace", IDENTITY, "number", True
    has_curvature = False
    error_per_loss = 1.0

    title, centre = "Laplace", "median"
    loss_title, error_title = "absolute error", "Mean absolute error"
    prediction_label = "Predicted median of {name}"
    about_intervals = (
        "The confidence interval holds the median of all rows like this. The prediction "
        "interval holds one new row, so it is wider by the noise."
    )

    @property
    def exact_solver(self) -> str:
        return "linear_programme"

    def variance(self, linear: Floats) -> Floats:
        return np.full_like(linear, 2.0)

    def information(self, linear: Floats) -> Floats:
        return np.ones_like(linear)

    def loss(self, y: Floats, linear: Floats) -> Floats:
        return np.abs(y - linear)

    def slope(self, y: Floats, linear: Floats) -> Floats:
        """Return the sign of h − y. On the crease any slope from −1 to 1 would do, and it is 0."""
        return np.sign(linear - y)

    def curvature(self, y: Floats, linear: Floats) -> Floats:
        return np.zeros_like(linear)

    def log_density(self, y: Floats, linear: Floats, scale: Floats | float) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):  # a perfect fit has a scale of 0
            return -self.loss(y, linear) / scale - np.log(2 * scale)

    def distribution(self, linear: Floats, scale: Floats | float) -> Any:
        return scipy.stats.laplace(linear, scale)


LAPLACE = LaplaceFamily()
