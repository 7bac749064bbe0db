"""A count of events that happen independently: Poisson regression."""

from typing import Any

import numpy as np
import pandas as pd
import scipy
from scipy.special import gammaln

from ..arrays import Floats
from .family import Family
from .links import LOG_RATE


class PoissonFamily(Family):
    """The noise of a count, whose variance equals its mean."""

    name, link, outcome, estimates_scale = "poisson", LOG_RATE, "count", False
    title, statsmodels_name = "Poisson", "Poisson"
    about_intervals = (
        "The confidence interval holds the mean count of all rows like this. The prediction "
        "interval holds the count in one new row."
    )

    def allows(self, y: Floats) -> np.ndarray:
        return np.isfinite(y) & (y >= 0) & (y == np.round(y))

    def variance(self, linear: Floats) -> Floats:
        return self.mean(linear)

    information = variance  # as with any canonical link

    def loss(self, y: Floats, linear: Floats) -> Floats:
        """Return y log(y / h) − (y − h)."""
        return y * (np.log(np.where(y > 0, y, 1)) - linear - 1) + self.mean(linear)

    def slope(self, y: Floats, linear: Floats) -> Floats:
        return self.mean(linear) - y

    def log_density(self, y: Floats, linear: Floats, scale: Floats | float) -> Floats:
        return y * linear - self.mean(linear) - _log_factorials(y)

    def distribution(self, linear: Floats, scale: Floats | float) -> Any:
        return scipy.stats.poisson(self.mean(linear))

    def wider_quantiles(
        self, shares: Floats, linear: Floats, scale: Floats, dispersion: Floats
    ) -> Floats:
        """Return those of the negative binomial that has this mean and that variance."""
        excess = np.maximum(dispersion - 1, 1e-6)
        means = np.maximum(self.mean(linear), 1e-30)
        return scipy.stats.nbinom.ppf(shares, means / excess, 1 / (1 + excess))

    def falls_for_ever(self, y: Floats, linear: Floats, change: Floats) -> bool:
        """Whether a step lowers the mean of some rows that count zero, and moves no others."""
        return self.runs_to_edges(-1.0 * (y == 0), change)

    def can_fit(self, y: Floats) -> bool:
        return bool(y.any())


def _log_factorials(y: Floats) -> Floats:
    """Return log y! for each count. That is slow, and so is found once for those alike."""
    places, distinct = pd.factorize(np.ravel(y), use_na_sentinel=False)
    return gammaln(distinct + 1)[places].reshape(np.shape(y))


POISSON = PoissonFamily()
