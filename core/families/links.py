"""Links: how the expected target h is tied to the linear predictor θᵀx."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.special import expit, logit

from ..arrays import Floats


@dataclass(frozen=True)
class Link(ABC):
    """Calling a link turns a mean into θᵀx, and `inverse` turns it back."""

    # Its words, which `Target.say` fills in.
    label: ClassVar[str]  # what θᵀx stands for
    units: ClassVar[str]  # of a coefficient
    about: ClassVar[str] = ""
    ratio_title: ClassVar[str] = ""  # of e to a coefficient, if that means anything
    multiplied: ClassVar[str] = "{name}"  # by that ratio

    is_identity: ClassVar[bool] = False  # then effects add up in the target's own units
    statsmodels_name: ClassVar[str] = ""  # of its class in sm.families.links

    @abstractmethod
    def __call__(self, mean: Floats) -> Floats:
        """Return θᵀx for this mean."""

    @abstractmethod
    def inverse(self, linear: Floats) -> Floats:
        """Return the mean for this θᵀx."""

    @abstractmethod
    def slope(self, linear: Floats) -> Floats:
        """Return the derivative of the mean by θᵀx."""


class IdentityLink(Link):
    """The mean is θᵀx itself."""

    label, units, is_identity = "{target}", "{target}", True
    statsmodels_name = "Identity"

    def __call__(self, mean: Floats) -> Floats:
        return mean

    def inverse(self, linear: Floats) -> Floats:
        return linear

    def slope(self, linear: Floats) -> Floats:
        return np.ones_like(linear)


class LogLink(Link):
    """The mean is e^θᵀx, so each term multiplies it."""

    label, units = "log(mean {target})", "log of the mean"
    about = "The weighted shapes add up to the log of the mean, which the fit turns back."
    ratio_title = "Ratio"
    statsmodels_name = "Log"

    def __call__(self, mean: Floats) -> Floats:
        return np.log(mean)

    def inverse(self, linear: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.exp(linear)

    slope = inverse


class RateLink(LogLink):
    """The log link in the words of a count, whose mean is a rate times any exposure."""

    label, units = "log(mean {rate})", "log of the rate"
    ratio_title, multiplied = "Rate ratio", "the {quantity} of {name}"


class LogitLink(Link):
    """The probability is the sigmoid of θᵀx, so each term multiplies the odds."""

    label, units = "log-odds({target} = {positive})", "log-odds"
    about = "The weighted shapes add up to log-odds, which the fit turns into probability."
    ratio_title, multiplied = "Odds ratio", "the odds that {target} is {positive}"
    statsmodels_name = "Logit"

    def __call__(self, mean: Floats) -> Floats:
        return logit(mean)

    def inverse(self, linear: Floats) -> Floats:
        return expit(linear)

    def slope(self, linear: Floats) -> Floats:
        """Return h(1 − h), written so that it keeps its digits when h is close to 0 or 1."""
        odds = np.exp(-np.abs(linear))
        return odds / (1 + odds) ** 2


class SuccessLink(LogitLink):
    """The logit link in the words of successes out of trials."""

    label, multiplied = "log-odds({name})", "the odds of {name}"


IDENTITY, LOG, LOGIT = IdentityLink(), LogLink(), LogitLink()
LOG_RATE, LOGIT_OF_SUCCESS = RateLink(), SuccessLink()
