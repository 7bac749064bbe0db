"""Successes out of a known number of trials: logistic regression for a share."""

from typing import Any

import numpy as np
import scipy
from scipy.special import betaincinv, expit, gammaln, log_expit, xlogy

from ..arrays import Floats
from .family import Family
from .links import LOGIT_OF_SUCCESS


class BinomialFamily(Family):
    """The noise of a share of successes. A row's scale is 1 / its trials."""

    name, link, outcome, estimates_scale = "binomial", LOGIT_OF_SUCCESS, "count", False
    takes_trials = True
    title, statsmodels_name = "binomial", "Binomial"
    error_title = "Deviance per trial"
    observed_label = mean_label = "{share}"
    about_intervals = (
        "The confidence interval holds the mean of all rows like this. The prediction interval "
        "holds one new row with that many trials."
    )

    def allows(self, y: Floats) -> np.ndarray:
        return (y >= 0) & (y <= 1)

    def variance(self, linear: Floats) -> Floats:
        """Return h(1 − h)."""
        return self.link.slope(linear)

    information = variance  # as with any canonical link, and safe where h(1 − h) rounds to 0

    def loss(self, y: Floats, linear: Floats) -> Floats:
        """Return y log(y / h) + (1 − y) log((1 − y) / (1 − h))."""
        return xlogy(y, y) + xlogy(1 - y, 1 - y) - _log_chance(y, linear)

    def slope(self, y: Floats, linear: Floats) -> Floats:
        """Return h − y, written so that it keeps its digits when h is close to 0 or 1."""
        return (1 - y) * expit(linear) - y * expit(-linear)

    def log_density(self, y: Floats, linear: Floats, scale: Floats | float) -> Floats:
        trials, successes = _trials(scale), self.outcomes(y, scale)
        orders = gammaln(trials + 1) - gammaln(successes + 1) - gammaln(trials - successes + 1)
        return orders + trials * _log_chance(y, linear)

    def distribution(self, linear: Floats, scale: Floats | float) -> Any:
        return scipy.stats.binom(_trials(scale), self.mean(linear))

    def wider_quantiles(
        self, shares: Floats, linear: Floats, scale: Floats, dispersion: Floats
    ) -> Floats:
        """Return nearly those of the beta-binomial, whose own take a sum over all the trials.

        With each count spread over the unit above it, the shape is close to a beta distribution.
        """
        trials = _trials(scale)
        mean = (trials * self.mean(linear) + 1 / 2) / (trials + 1)
        variance = (dispersion * trials * self.variance(linear) + 1 / 12) / (trials + 1) ** 2
        size = mean * (1 - mean) / variance - 1
        places = betaincinv(size * mean, size * (1 - mean), shares)
        # Markov's inequality holds a rare outcome to what its mean allows.
        fewest = trials - np.floor(trials * self.mean(-linear) / shares)
        most = np.floor(trials * self.mean(linear) / (1 - shares))
        return np.clip(np.floor(places * (trials + 1)), fewest, np.minimum(most, trials))

    def outcomes(self, y: Floats, scale: Floats | float) -> Floats:
        return np.round(y * _trials(scale))

    def falls_for_ever(self, y: Floats, linear: Floats, change: Floats) -> bool:
        """Whether a step moves only rows in which all fail or all succeed, and each its own way."""
        return self.runs_to_edges(1.0 * (y == 1) - (y == 0), change)

    def can_fit(self, y: Floats) -> bool:
        return bool(y.max() > 0 and y.min() < 1)


def _trials(scale: Floats | float) -> Floats:
    return np.round(1 / np.asarray(scale))


def _log_chance(y: Floats, linear: Floats) -> Floats:
    """Return y log h + (1 − y) log(1 − h)."""
    return y * log_expit(linear) + (1 - y) * log_expit(-linear)


BINOMIAL = BinomialFamily()
