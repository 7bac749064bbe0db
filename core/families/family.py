"""A family says how a row departs from its mean. Fitting, descent and validation do the rest."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import InputError
from .links import Link

Classes = tuple[str, ...]  # what 0, 1 and so on stand for
Outcome = Literal["number", "count", "classes"]
PenaltyKind = Literal["ridge", "lasso"]

_TIED = 1e-10


@dataclass(frozen=True)
class Family(ABC):
    """The noise of a generalised linear model (Nelder and Wedderburn, 1972), with its link.

    A row's variance is the scale times `variance(mean)`. `linear` is always θᵀx, with any offset.
    A subclass states the first four attributes, and writes the three abstract methods.
    """

    name: ClassVar[str]
    link: ClassVar[Link]
    outcome: ClassVar[Outcome]
    estimates_scale: ClassVar[bool]  # from the residuals, which gives t and F in place of z and χ²

    # The loss is the sum of squared misses, so QR finds its lowest point without iterating, and
    # there are RSS and R², the lasso, AR(1) errors and a conjugate prior.
    is_least_squares: ClassVar[bool] = False
    takes_trials: ClassVar[bool] = False  # then y is a share of them, and they weight the row
    # Without it the loss is flat between creases, and Newton's method has nothing to go by.
    has_curvature: ClassVar[bool] = True
    # Each class but the first has a θᵀx of its own, along a last axis, and a mean has every class.
    is_multiclass: ClassVar[bool] = False
    has_shape: ClassVar[bool] = False  # one more parameter, which each fit estimates
    penalties: ClassVar[tuple[PenaltyKind, ...]] = ("ridge",)
    error_per_loss: ClassVar[float] = 2.0  # validation reports this multiple of the loss
    headlines: ClassVar[tuple[str, ...]] = ("deviance_share", "deviance", "null_deviance", "aic")
    statsmodels_name: ClassVar[str] = ""  # of its class in sm.families; without one, no script

    # Its words, which `Target.say` fills in. {target} is {name} after any transformation.
    title: ClassVar[str] = ""  # of the noise, as it reads within a sentence
    centre: ClassVar[str] = "mean"  # of the rows like this one, which is what h predicts
    loss_title: ClassVar[str] = "half-deviance"  # of one row
    error_title: ClassVar[str] = "Mean deviance"
    observed_label: ClassVar[str] = "{target}"
    mean_label: ClassVar[str] = "{target}"
    prediction_label: ClassVar[str] = "Predicted {name}"
    about_intervals: ClassVar[str] = "The interval says how sure the mean is."

    @property
    def called(self) -> str:
        """The model's name within a sentence: logistic, Poisson or negative binomial."""
        words = self.name.replace("_", " ")
        return self.title if self.title.lower() == words else words

    @property
    def in_words(self) -> str:
        """The model's name as it reads within a sentence, with any person's name in capitals."""
        plain = self.name.replace("_", " ")
        return self.title if self.title.lower() == plain else plain

    @property
    def has_classes(self) -> bool:
        """Whether a row's target is one of some classes, so that a mean is a probability."""
        return self.outcome == "classes"

    @property
    def takes_exposure(self) -> bool:
        """Whether a row's mean can be a rate times how long, or how widely, it was watched."""
        return self.outcome == "count" and not self.takes_trials

    @property
    def takes_transformed_target(self) -> bool:
        """Whether the target may be logged or raised to a power. Other links do that job."""
        return self.link.is_identity

    @property
    def exact_solver(self) -> str:
        return "qr" if self.is_least_squares else "newton"

    def code(self, target: pd.Series, positive: str | None) -> tuple[Floats, Classes | None]:
        """Return the target as numbers, and the classes that they stand for, if any."""
        if positive is not None:
            raise InputError(
                f"A {self.called} model has no classes. Use a positive class for logistic."
            )
        if target.dtype.kind not in "fiub" and len(target):
            kind = "dates" if target.dtype.kind == "M" else "categories"
            raise InputError(
                f"{target.name} holds {kind}, and {self.called} regression needs a numeric target. "
                "Choose another target, or logistic regression to model a class."
            )
        return target.to_numpy(dtype=float), None

    def allows(self, y: Floats) -> np.ndarray:
        """Return which of these targets this noise could give."""
        return np.isfinite(y)

    def mean(self, linear: Floats) -> Floats:
        """Return h, the expected target."""
        return self.link.inverse(linear)

    @abstractmethod
    def variance(self, linear: Floats) -> Floats:
        """Return the variance of a row at this θᵀx, for a scale of 1."""

    @abstractmethod
    def loss(self, y: Floats, linear: Floats) -> Floats:
        """Return half of each row's deviance, which is 0 for a perfect prediction."""

    @abstractmethod
    def log_density(self, y: Floats, linear: Floats, scale: Floats | float) -> Floats:
        """Return the log of each row's density, or of its probability."""

    def distribution(self, linear: Floats, scale: Floats | float) -> Any:
        """Return scipy's distribution of each row's `outcomes`, or None if it is not stated.

        Quantile residuals, expected counts and the interval for a new row all come from it.
        """
        return None

    def wider_quantiles(
        self, shares: Floats, linear: Floats, scale: Floats, dispersion: Floats
    ) -> Floats:
        """Return quantiles of `outcomes` that vary `dispersion` times as much as they should."""
        usual = self.distribution(linear, scale)
        return usual.mean() + np.sqrt(dispersion) * (usual.ppf(shares) - usual.mean())

    def outcomes(self, y: Floats, scale: Floats | float) -> Floats:
        """Return the targets as `distribution` draws them, such as a share as its successes."""
        return y

    def slope(self, y: Floats, linear: Floats) -> Floats:
        """Return the loss's derivative by θᵀx. With the canonical link this is just h − y."""
        return (self.mean(linear) - y) * self.link.slope(linear) / self.variance(linear)

    def curvature(self, y: Floats, linear: Floats) -> Floats:
        """Return the loss's second derivative. With any but the canonical link, overrule this."""
        return self.information(linear)

    def information(self, linear: Floats) -> Floats:
        """Return the curvature that a row is expected to have: Fisher's information."""
        return self.link.slope(linear) ** 2 / self.variance(linear)

    def with_best_shape(self, y: Floats, linear: Floats, shares: Floats | None) -> Self:
        """Return the family with the likeliest shape for these rows, if it has a shape."""
        return self

    def falls_for_ever(self, y: Floats, linear: Floats, change: Floats) -> bool:
        """Whether θᵀx, or a step that changes it so, proves that the loss has no minimum."""
        return False

    @staticmethod
    def runs_to_edges(edges: Floats, change: Floats) -> bool:
        """Whether this change of θᵀx takes some rows towards their edge, and moves no others.

        A row's edge is −1 if its target is the least there can be, 1 if the most, and else 0.
        """
        gains = np.where(edges == 0, -np.abs(change), edges * change)
        return bool(gains.max() > 0 and gains.min() > -_TIED * min(gains.max(), 1))

    def can_fit(self, y: Floats) -> bool:
        """Whether rows with these targets could have a fit at all."""
        return True

    def strata(self, y: Floats) -> Floats:
        """Return a code for each row. Rows that share one are dealt evenly among the folds."""
        return np.zeros(len(y))
