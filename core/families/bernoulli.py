"""One of two classes: logistic regression."""

from typing import Any

import numpy as np
import pandas as pd
import scipy

from ..arrays import Floats
from ..errors import InputError
from ..spelling import level_name, sorted_levels
from ..wording import listing
from .family import Classes, Family
from .links import LOGIT

_TIED = 1e-10


class BernoulliFamily(Family):
    """The noise of logistic regression, whose target is 0 or 1.

    A margin is θᵀx, negated where y is 0: it is positive on the right side of the boundary.
    """

    name, link, outcome, estimates_scale = "logistic", LOGIT, "classes", False
    error_per_loss = 1.0
    headlines = ("mcfadden_r_squared", "deviance", "null_deviance", "aic")
    statsmodels_name = "Binomial"

    title = "Bernoulli"
    loss_title, error_title = "log-loss", "Log-loss"
    observed_label = "{target} = {positive}"
    mean_label = prediction_label = "P({target} = {positive})"
    about_intervals = (
        "The interval says how sure the probability is, not what a single row will do."
    )

    def code(self, target: pd.Series, positive: str | None) -> tuple[Floats, Classes]:
        codes, found = pd.factorize(target)
        levels = sorted_levels(pd.Series(found))
        if len(levels) < 2:
            raise InputError(
                f"{target.name} is {listing(levels) or 'empty'} in every row, so there are no two "
                "classes to tell apart. Choose another target."
            )
        if positive is None and len(levels) > 2:
            raise InputError(
                f"{target.name} has {len(levels):,} different values, and logistic regression "
                "models one of two. Choose the class to set against the rest."
            )
        positive = levels[-1] if positive is None else positive
        if positive not in levels:
            raise InputError(f"{target.name} is never {positive}. It is {listing(levels, 'or')}.")
        others = [level for level in levels if level != positive]
        negative = others[0] if len(others) == 1 else f"not {positive}"
        y = np.array([level_name(value) == positive for value in found], dtype=float)[codes]
        return y, (negative, positive)

    def variance(self, linear: Floats) -> Floats:
        """Return h(1 − h)."""
        return self.link.slope(linear)

    information = variance  # as with any canonical link, and safe where h(1 − h) rounds to 0

    def loss(self, y: Floats, linear: Floats) -> Floats:
        """Return −y log h − (1 − y) log(1 − h), as log(1 + e^−margin), which cannot overflow."""
        margins = (2 * y - 1) * linear
        return np.maximum(-margins, 0) + np.log1p(np.exp(-np.abs(margins)))

    def slope(self, y: Floats, linear: Floats) -> Floats:
        """Return h − y, written so that it keeps its digits when h is close to 1."""
        signs = 1 - 2 * y
        with np.errstate(over="ignore"):  # this is several times as quick as expit
            return signs / (1 + np.exp(-signs * linear))

    def log_density(self, y: Floats, linear: Floats, scale: Floats | float) -> Floats:
        return -self.loss(y, linear)

    def distribution(self, linear: Floats, scale: Floats | float) -> Any:
        return scipy.stats.bernoulli(self.mean(linear))

    def falls_for_ever(self, y: Floats, linear: Floats, change: Floats) -> bool:
        """Whether the classes are separated: some direction raises a margin and lowers none."""
        margins, gains = (2 * y - 1) * linear, (2 * y - 1) * change
        return bool(margins.min() > 0 or gains.min() > -_TIED * min(gains.max(), 1))

    def can_fit(self, y: Floats) -> bool:
        return bool(np.ptp(y) > 0)

    def strata(self, y: Floats) -> Floats:
        return y


LOGISTIC = BernoulliFamily()
