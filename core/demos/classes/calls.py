"""Calling each row its likeliest class, and how often that is right."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...design import Observations
from ...diagnostics import calibration
from ...lazy import cached_property
from ...models import Fit, is_known, linear_for
from ...progress import Progress, quietly
from ...validation import HeldOut, held_out_predictions, usual_split


@dataclass(frozen=True, eq=False)
class Calls:
    """Some rows with their probabilities, a column for each class."""

    rows: Observations
    probabilities: Floats

    @classmethod
    def of(cls, rows: Observations, linear: Floats) -> Self | None:
        """Return the calls for the rows that have a prediction, or None if none has."""
        known = np.flatnonzero(is_known(linear))
        return cls(rows.take(known), rows.spec.family.mean(linear[known])) if len(known) else None

    @cached_property
    def confusion(self) -> Floats:
        """How many cases of each class, by row, were called each class, by column."""
        n_classes = self.probabilities.shape[1]
        cells = self.rows.y.astype(int) * n_classes + self.probabilities.argmax(axis=1)
        counts = np.bincount(cells, self.rows.counts, n_classes**2).astype(float)
        return counts.reshape(n_classes, n_classes)

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    @property
    def common_class_accuracy(self) -> float:
        """The accuracy of always guessing whichever class has most rows."""
        return float(self.confusion.sum(axis=1).max() / self.confusion.sum())

    @property
    def recalls(self) -> Floats:
        """The share of each class's rows that are called so; NaN for a class with none."""
        with np.errstate(invalid="ignore"):
            return self.confusion.diagonal() / self.confusion.sum(axis=1)

    @property
    def precisions(self) -> Floats:
        """The share of the rows called each class that really are; NaN for one never called."""
        with np.errstate(invalid="ignore"):
            return self.confusion.diagonal() / self.confusion.sum(axis=0)

    @property
    def commonest_mistake(self) -> tuple[int, int] | None:
        """The class and what it is called, for the largest count off the diagonal, if any."""
        mistakes = self.confusion - np.diag(self.confusion.diagonal())
        return divmod(int(mistakes.argmax()), len(mistakes)) if mistakes.any() else None

    def calibration(self, code: int) -> pd.DataFrame:
        """Return groups of rows with a like probability of this class, and their real share."""
        is_class = 1.0 * (self.rows.y == code)
        return calibration(is_class, self.probabilities[:, code], counts=self.rows.counts)


@dataclass(frozen=True, eq=False)
class ClassScores:
    """A fit's calls on its own rows, on rows held out unless a fold is separated, and on a test."""

    training: Calls
    held_out: Calls | None
    test: Calls | None
    validation: HeldOut
    method: str  # of holding rows out, as it reads after "by"


def score_classes(fit: Fit, *, progress: Progress = quietly) -> ClassScores:
    design, split, test = fit.design, usual_split(fit.design), fit.design.observations.test
    validation = held_out_predictions(fit.model, design, split, progress=progress)
    held_out = Calls.of(validation.observations, validation.linear)
    return ClassScores(
        Calls(design.observations, fit.fitted.to_numpy()),
        None if validation.separated_folds else held_out,
        Calls.of(test, linear_for(design, fit.working, test)) if test else None,
        validation,
        split.name(design),
    )
