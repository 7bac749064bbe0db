"""A count that varies more than Poisson's: negative binomial regression."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Self

import numpy as np
import scipy
from scipy.special import betaln, digamma, expit, xlogy

from ..arrays import Floats
from .poisson import POISSON, PoissonFamily

_LEAST_SHAPE = 1e-8
_LEAST_EXCESS = 1e-4  # of the variance over the mean, as a share; with less, the noise is Poisson's


@dataclass(frozen=True)
class NegativeBinomialFamily(PoissonFamily):
    """The noise of a count whose variance is h + h² / shape. An infinite shape gives Poisson's.

    The shape is the θ of R's MASS::glm.nb. Each fit estimates its own, so two of these families
    are the same choice of noise whatever their shapes.
    """

    shape: float = field(default=np.inf, compare=False)

    name, title, statsmodels_name = "negative_binomial", "negative binomial", "NegativeBinomial"
    has_shape = True

    def variance(self, linear: Floats) -> Floats:
        mean = self.mean(linear)
        return mean * (1 + mean / self.shape)

    def information(self, linear: Floats) -> Floats:
        """Return h² / variance."""
        if self.shape == np.inf:
            return POISSON.information(linear)
        return self.shape * expit(linear - np.log(self.shape))

    def loss(self, y: Floats, linear: Floats) -> Floats:
        """Return y log(y / h) − (y + shape) log((y + shape) / (h + shape))."""
        if self.shape == np.inf:
            return POISSON.loss(y, linear)
        ratios = np.log1p(y / self.shape) - self._log_excess(linear)
        return np.maximum(xlogy(y, y) - y * linear - (y + self.shape) * ratios, 0)

    def slope(self, y: Floats, linear: Floats) -> Floats:
        """Return Poisson's h − y, divided by the variance over the mean."""
        if self.shape == np.inf:
            return POISSON.slope(y, linear)
        return self.information(linear) - y * expit(np.log(self.shape) - linear)

    def curvature(self, y: Floats, linear: Floats) -> Floats:
        rest = expit(np.log(self.shape) - linear)
        return self.information(linear) * (1 + y / self.shape) * rest

    def log_density(self, y: Floats, linear: Floats, scale: Floats | float) -> Floats:
        if self.shape == np.inf:
            return POISSON.log_density(y, linear, scale)
        shape = self.shape
        ways = -np.log(y + shape) - betaln(shape, y + 1)
        return ways + y * (linear - np.log(shape)) - (y + shape) * self._log_excess(linear)

    def distribution(self, linear: Floats, scale: Floats | float) -> Any:
        if self.shape == np.inf:
            return POISSON.distribution(linear, scale)
        return scipy.stats.nbinom(self.shape, expit(np.log(self.shape) - linear))

    def with_best_shape(self, y: Floats, linear: Floats, shares: Floats | None) -> Self:
        """Return the family with the shape that makes these counts likeliest, at these means."""
        shares, means = np.ones(len(y)) if shares is None else shares, self.mean(linear)
        values, places = np.unique(y, return_inverse=True)
        tallies = np.bincount(places, shares)

        @cache
        def rise(log_shape: float) -> float:
            """Return the log-likelihood's derivative by the shape."""
            shape = np.exp(log_shape)
            of_means = (means - y) / (means + shape) - np.log1p(means / shape)
            return float(tallies @ (digamma(values + shape) - digamma(shape)) + shares @ of_means)

        def peak_beside(start: float) -> float:
            """Return the shape at which a climb from e^start stops rising."""
            step = 1.0 if rise(start) > 0 else -1.0
            while rise(start + step) * step > 0:
                start += step
                if not np.log(_LEAST_SHAPE) < start < np.log(means.max() / _LEAST_EXCESS):
                    return np.inf if step > 0 else _LEAST_SHAPE
            return float(np.exp(scipy.optimize.brentq(rise, start, start + step, xtol=1e-11)))

        found = replace(self, shape=peak_beside(np.log(self.shape) if self.shape < np.inf else 0))
        # The likelihood can dip and then rise again, towards Poisson's.
        gains = found.log_density(y, linear, 1.0) - POISSON.log_density(y, linear, 1.0)
        return found if shares @ gains > 0 else replace(self, shape=np.inf)

    def _log_excess(self, linear: Floats) -> Floats:
        """Return the log of 1 + h / shape, which is the variance over the mean."""
        return np.logaddexp(0, linear - np.log(self.shape))


NEGATIVE_BINOMIAL = NegativeBinomialFamily()
