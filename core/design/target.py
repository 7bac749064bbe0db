"""The response as it is modelled, with its way back to the user's units."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Mask
from ..errors import InputError
from ..families import LINEAR, Classes, Family
from ..wording import number, raised
from .amounts import ALL_SUCCEED, Writing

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
    exposure: str | None = None  # the column that its mean is in proportion to
    is_rate: bool = False  # it has been divided by that, for a picture
    trials: str | None = None  # the column that it is out of; it is then modelled as a share
    writing: Writing | None = None  # of those successes, once the data has been seen

    def __post_init__(self) -> None:
        if not abs(self.power) <= MOST_POWER:
            raise InputError(f"The target’s power lies between −{MOST_POWER:g} and {MOST_POWER:g}.")
        if self.is_transformed and not self.family.takes_transformed_target:
            raise InputError(
                f"A {self.change} target is for linear models, not for {self.family.called} ones."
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
        if self.is_rate:
            return self.rate_label
        labels = {1: str(self.name), 0: f"log({self.name})", 0.5: f"√{self.name}"}
        return labels.get(self.power, f"{self.name}^{number(self.power, 6)}")

    @property
    def plain_label(self) -> str:
        """The same as an axis has it, such as 1/rate."""
        return {-1.0: f"1/{self.name}", 2.0: raised(self.name, 2)}.get(self.power, self.label)

    @property
    def rate_label(self) -> str:
        """A count for each unit of its exposure, or just the count if it has none."""
        return self.name if self.exposure is None else f"{self.name} per unit of {self.exposure}"

    @property
    def share_label(self) -> str:
        """Successes as a share of their trials, from 0 to 1."""
        divided = {"count": f"{self.name} / {self.trials}", "percentage": f"{self.name} / 100"}
        return divided.get(self.writing or "", self.name)

    @property
    def quantity(self) -> str:
        """What the terms of a model set, in a word."""
        if self.family.has_classes or self.family.takes_trials:
            return "probability"
        return self.family.centre if self.exposure is None else "rate"

    def all_of(self, trials: Floats) -> Floats | float:
        """Return what the column holds when all these trials succeed. A share is a part of it."""
        return ALL_SUCCEED.get(self.writing or "", trials)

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
            quantity=self.quantity,
            rate=self.rate_label,
            share=self.share_label,
        )
