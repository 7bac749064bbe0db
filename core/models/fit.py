"""One shape for every fitted model, with three tables: `coefficients`, `summary` and `rows`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design import CurveDesign, Design, Penalty, Target, known_rows, read_inputs
from ..families import Family, indicators
from ..lazy import cached_property
from . import printing
from .anova import anova
from .classes.rows import class_rows
from .effects import effects
from .inference import Inference
from .methods import SolverCheck
from .prediction import linear_at
from .residuals import row_table
from .scoring import Score, score_on
from .summary import Summary, coefficient_table
from .uncertainty import Errors

if TYPE_CHECKING:
    from .model import Model


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """A model's best coefficients on some rows. `model.fit` does the same on any others."""

    model: "Model"
    design: Design
    working: Floats  # the coefficients of the design's working columns
    estimates: Floats  # the same in the user's units
    summary: Summary
    inference: Inference
    standardised: Floats | None = None  # the coefficients that a penalty is charged on
    solver_check: SolverCheck | None = None  # of a solver other than the exact one
    textbook: "Fit | None" = None  # the same fit with the textbook's errors, if these are not
    notes: tuple[str, ...] = ()  # the public functions fill these in, from `explain`

    def __repr__(self) -> str:
        return printing.as_text(self)

    def _repr_html_(self) -> str:
        return printing.as_html(self)

    @property
    def family(self) -> Family:
        return self.design.family

    @property
    def target(self) -> Target:
        return self.design.target

    @property
    def penalty(self) -> Penalty | None:
        return self.model.penalty

    @property
    def errors(self) -> Errors:
        """The kind of standard errors in use."""
        return self.inference.errors

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        """A row for each term, in the user's units, with 95% intervals."""
        return self.coefficients_at(0.95)

    def coefficients_at(self, level: float) -> pd.DataFrame:
        labels = self.design.coefficient_labels
        return coefficient_table(labels, self.estimates, *self._errors_and_df, level)

    @property
    def degrees_of_freedom(self) -> pd.Series:
        """Those of each coefficient's t. They are ∞ for a z, and NaN if it rests on one group."""
        return pd.Series(self._errors_and_df[1], self.coefficients.index, name="df")

    @cached_property
    def _errors_and_df(self) -> tuple[Floats, Floats]:
        design = self.design
        errors, df = self.inference.errors_and_df(design.for_each_class(design.conversion.matrix))
        if isinstance(design, CurveDesign):  # an estimate on its bound has no bell around it
            errors = np.where(design.shape.is_on_bound, np.nan, errors)
        return errors, df

    @property
    def odds_ratios(self) -> pd.DataFrame:
        """e^θ with its 95% interval: what one more unit of a term multiplies the odds by."""
        logs = self.coefficients[["estimate", "lower", "upper"]]
        with np.errstate(over="ignore"):
            return np.exp(logs) if self.family.link.ratio_title else logs * np.nan

    @cached_property
    def rows(self) -> pd.DataFrame:
        """For each row: fitted, residual, leverage, standardised, studentised, cooks_distance."""
        return class_rows(self) if self.family.is_multiclass else row_table(self)

    @cached_property
    def linear_predictor(self) -> Floats:
        """θᵀx for each row, with any offset."""
        return self.design.linear(self.working)

    @cached_property
    def fitted(self) -> pd.Series:
        """Each row's mean. A multiclass model has a table, with a column for each class."""
        return self._by_row(self.family.mean(self.linear_predictor), "fitted")

    @cached_property
    def residuals(self) -> pd.Series:
        design = self.design
        if self.family.is_multiclass:
            return indicators(design.y, design.target.n_predictors + 1) - self.fitted
        return self._by_row(design.misses(self.working), "residual")

    @property
    def weighted_residuals(self) -> pd.Series:
        """Each residual times the root of its weight. These have the spread of `summary.sigma`."""
        rows = self.design.observations
        if rows.weights is None:
            return self.residuals
        return self.residuals.mul(np.sqrt(rows.weights * rows.weight_unit), axis=0)

    def predict(self, frame: pd.DataFrame) -> pd.Series:
        """Return predictions on the scale of `fitted`, with NaN where the data cannot tell."""
        inputs, complete = read_inputs(self.design.observations, frame)
        n_rows = int(complete.sum())
        linear, _ = linear_at(self, inputs, n_rows)
        if self.design.left_out:
            linear[self.design.left_out.undetermined(inputs, n_rows)] = np.nan
        means = self.family.mean(linear)
        predictions = np.full((len(frame), *means.shape[1:]), np.nan)
        predictions[complete] = means
        return labelled(predictions, self.target, frame.index, "prediction")

    def anova(self, sequential: bool = False) -> pd.DataFrame:
        """Return a test for each feature or interaction."""
        return anova(self, sequential)

    def effects(self) -> pd.DataFrame:
        """Return each feature's average slope, and each level's contrast with its baseline."""
        return effects(self)

    def score(self, frame: pd.DataFrame) -> Score:
        """Return how well it does on the rows that it can predict, and whose target is known."""
        return score_on(self, known_rows(self.design.observations, frame))

    @cached_property
    def training_score(self) -> Score:
        return score_on(self, self.design.observations)

    @cached_property
    def test_score(self) -> Score | None:
        test = self.design.observations.test
        return None if test is None else score_on(self, test)

    def _by_row(self, values: Floats, name: str) -> pd.Series:
        return labelled(values, self.target, self.design.observations.index, name)


def labelled(values: Floats, target: Target, index: pd.Index, name: str) -> pd.Series:
    """Return a value for each row as a Series, or one for each row and class as a DataFrame."""
    if target.family.is_multiclass:
        return pd.DataFrame(values, index, target.classes, copy=False)
    return pd.Series(values, index=index, name=name, copy=False)
