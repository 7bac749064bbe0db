"""The response as it is modelled, with its way back to the user's units."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Mask
from ..errors import InputError
from ..families import LINEAR, Classes, Family
from ..wording import number
from .amounts import Writing

MOST_POWER = 5.0


@dataclass(frozen=True)
class Target:
    """A column to a power, where 1 leaves it alone and 0 is its log, as in Box and Cox (1964).

    It also has the words for what a model of it predicts.
    """

    name: str
    power: float = 1.0
    family: Family = LINEAR
    classes: Classes | None = None  # what 0, 1 and so on stand for, once the data has been seen
    trials: str | None = None  # the column that it is out of; it is then modelled as a share
    writing: Writing | None = None  # of those successes, once the data has been seen

    def __post_init__(self) -> None:
        if not abs(self.power) <= MOST_POWER:
            raise InputError(f"The target’s power lies between −{MOST_POWER:g} and {MOST_POWER:g}.")
        if self.is_transformed and not self.family.takes_transformed_target:
            raise InputError(
                f"A {self.change} target is for linear models, not for {self.family.name} ones."
            )

    @property
    def is_transformed(self) -> bool:
        return self.power != 1

    @property
    def is_logged(self) -> bool:
        return self.power == 0

    @property
    def n_predictors(self) -> int:
        """How many θᵀx a row has: one, or one for each class but the baseline."""
        return len(self.classes) - 1 if self.classes and self.family.is_multiclass else 1

    def unsuitable(self, values: Floats) -> Mask:
        """Return which values cannot be transformed. A positive power allows zero."""
        if not self.is_transformed:
            return np.zeros(len(values), bool)
        return values < 0 if self.power > 0 else values <= 0

    def modelled(self, values: Floats) -> Floats:
        """Return values in the user's units as the model sees them."""
        if not self.is_transformed:
            return values
        with np.errstate(all="ignore"):
            return np.log(values) if self.is_logged else values**self.power

    def in_units(self, modelled: Floats) -> Floats:
        """Return modelled values in the user's units. A negative power reverses their order.

        No power is below zero, so a prediction that is gets the nearest value that could be.
        """
        if not self.is_transformed:
            return modelled
        with np.errstate(all="ignore"):
            return (
                np.exp(modelled) if self.is_logged else np.maximum(modelled, 0) ** (1 / self.power)
            )

    def log_stretch(self, modelled: Floats) -> Floats:
        """Return the log of |d modelled / d value|, the Jacobian that likelihoods differ by."""
        if not self.is_transformed:
            return np.zeros(len(modelled))
        with np.errstate(divide="ignore"):
            return np.log(abs(self.power) or 1) + (self.power - 1) * np.log(self.in_units(modelled))

    @property
    def change(self) -> str:
        """The transformation in a word, as in “a log target”."""
        return {1: "plain", 0: "log", 0.5: "square-root"}.get(self.power, "power")

    @property
    def centre(self) -> str:
        """What a prediction in the user's units is. The way back keeps medians, but not means."""
        return "median" if self.is_transformed else self.family.centre

    @property
    def label(self) -> str:
        """The target as it is modelled, such as log(price)."""
        labels = {1: str(self.name), 0: f"log({self.name})", 0.5: f"√{self.name}"}
        return labels.get(self.power, f"{self.name}^{number(self.power, 6)}")

    @property
    def observed_label(self) -> str:
        return self.say(self.family.observed_label)

    @property
    def mean_label(self) -> str:
        """What the fitted values are."""
        return self.say(self.family.mean_label)

    @property
    def linear_label(self) -> str:
        """What θᵀx is."""
        return self.say(self.family.link.label)

    @property
    def prediction_label(self) -> str:
        """What a prediction in the user's units is."""
        if self.is_transformed:
            return f"Predicted median of {self.name}"
        return self.say(self.family.prediction_label)

    def say(self, words: str) -> str:
        """Return a family's or a link's words, about this target."""
        baseline, positive, *_ = self.classes or (None, None)
        return words.format(
            name=self.name,
            target=self.label,
            baseline=baseline,
            positive=positive,
            centre=self.centre,
        )
