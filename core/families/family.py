"""What a kind of target has to say for itself. Fitting, descent and validation do the rest."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import InputError

Classes = tuple[str, str]  # what 0 and 1 stand for
PenaltyKind = Literal["ridge", "lasso"]


@dataclass(frozen=True)
class Family(ABC):
    """An exponential family with its canonical link. `linear` is always θᵀx."""

    name: ClassVar[str]
    exact_solver: ClassVar[str] = "newton"
    has_sigma: ClassVar[bool] = False  # if so its loss is squared error, which has shortcuts
    penalties: ClassVar[tuple[PenaltyKind, ...]] = ("ridge",)
    error_per_loss: ClassVar[float] = 1.0  # validation reports this multiple of the loss
    headlines: ClassVar[tuple[str, ...]] = (
        "mcfadden_r_squared",
        "deviance",
        "null_deviance",
        "aic",
    )

    # Its words, which `Observations.say` fills in. {target} is {name} after any logarithm.
    error_title: ClassVar[str] = "Mean loss"
    ratio_title: ClassVar[str] = "Ratio"  # of e to a coefficient, if that means anything
    observed_label: ClassVar[str] = "{target}"
    mean_label: ClassVar[str] = "{target}"
    linear_label: ClassVar[str] = "link({target})"
    prediction_label: ClassVar[str] = "Predicted {name}"
    multiplied: ClassVar[str] = "{name}"  # by that ratio
    about_link: ClassVar[str] = ""
    about_intervals: ClassVar[str] = "The interval says how sure the mean is."

    def code(self, target: pd.Series, positive: str | None) -> tuple[Floats, Classes | None]:
        """The target as numbers, and the classes that they stand for, if any."""
        if positive is not None:
            raise InputError(
                f"A {self.name} model has no classes. Use a positive class for logistic."
            )
        if target.dtype.kind not in "fiub" and len(target):
            kind = "dates" if target.dtype.kind == "M" else "categories"
            raise InputError(
                f"{target.name} holds {kind}, and {self.name} regression needs a numeric target. "
                "Choose another target, or logistic regression to model a class."
            )
        return target.to_numpy(dtype=float), None

    @abstractmethod
    def mean(self, linear: Floats) -> Floats:
        """h, the expected target."""

    @abstractmethod
    def link(self, mean: Floats) -> Floats:
        """The inverse of `mean`."""

    @abstractmethod
    def loss(self, y: Floats, linear: Floats) -> Floats:
        """Half of each row's deviance, so 0 for a perfect prediction."""

    def slope(self, y: Floats, linear: Floats) -> Floats:
        """The loss's derivative by θᵀx: h − y in every such family."""
        return self.mean(linear) - y

    @abstractmethod
    def curvature(self, linear: Floats) -> Floats:
        """Its second derivative, which is also the variance of y at σ = 1."""

    def dispersion(self, variance: float) -> float:
        """σ², where the target's variance is this and the family has a σ."""
        return 1.0

    def null(self, mean: float, intercept: bool) -> Floats:
        """θᵀx of the model with no features."""
        return self.link(np.array(mean)) if intercept else np.array(0.0)

    def log_likelihood(self, y: Floats, deviance: float) -> float:
        """Right as it stands if a perfect prediction has probability 1."""
        return -deviance / 2

    def falls_for_ever(self, y: Floats, linear: Floats, change: Floats) -> bool:
        """Whether θᵀx, or a step that changes it so, proves that the loss has no minimum."""
        return False

    def can_fit(self, y: Floats) -> bool:
        return True

    def strata(self, y: Floats) -> Floats:
        """Rows that are alike in this are shared evenly among folds."""
        return np.zeros(len(y))
