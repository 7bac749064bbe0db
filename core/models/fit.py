"""What every fitted model has: a design, coefficients and their covariance."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design import Design, Inputs
from .inference import coefficient_table


@dataclass(frozen=True, eq=False)
class Fit:
    design: Design
    working: Floats  # coefficients of the design's working columns
    estimates: Floats  # the same in the user's units
    covariance_factor: Floats  # F, where FFᵀ is the covariance of `working`
    notes: tuple[str, ...]
    summary: Any  # figures for the model as a whole; each kind of fit has its own

    @property
    def df(self) -> float:
        """Degrees of freedom behind the standard errors; ∞ means z in place of t."""
        return np.inf

    @property
    def is_separated(self) -> bool:
        """Whether only a penalty keeps the coefficients finite, and so sets their size."""
        return False

    def response(self, linear: Floats) -> Floats:
        return self.design.observations.response(linear)

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        """A row per term, in original units, with 95% intervals."""
        return self.coefficients_at(0.95)

    def coefficients_at(self, level: float) -> pd.DataFrame:
        factor = self.design.conversion.matrix @ self.covariance_factor
        std_errors = np.hypot.reduce(factor, axis=1, initial=0.0)
        return coefficient_table(self.design.labels, self.estimates, std_errors, self.df, level)

    @cached_property
    def linear_predictor(self) -> Floats:
        return self.design.matrix @ self.working + self.design.target_shift

    @cached_property
    def fitted(self) -> pd.Series:
        return self._by_row(self.response(self.linear_predictor), "fitted")

    @cached_property
    def residuals(self) -> pd.Series:
        design = self.design
        # The shift comes off y first: a large mean would otherwise round small residuals away.
        residuals = design.y - design.target_shift - self.response(design.matrix @ self.working)
        return self._by_row(residuals, "residual")

    def predict(self, frame: pd.DataFrame) -> pd.Series:
        """On the scale of `fitted`; NaN where a feature is missing or the data cannot tell."""
        inputs, complete = self.design.observations.read(frame)
        predictions = np.full(len(frame), np.nan)
        n_rows = int(complete.sum())
        linear = self.linear_at(inputs, n_rows)[0]
        if self.design.left_out:
            linear[self.design.left_out.undetermined(inputs, n_rows)] = np.nan
        predictions[complete] = self.response(linear)
        return pd.Series(predictions, index=frame.index, name="prediction")

    def linear_at(self, inputs: Inputs, n_rows: int) -> tuple[Floats, Floats]:
        """θᵀx at any inputs, and its standard error."""
        matrix = self.design.encode(inputs, n_rows)
        spread = np.linalg.norm(matrix @ self.covariance_factor, axis=1)
        return matrix @ self.working + self.design.target_shift, spread

    def _by_row(self, values: Floats, name: str) -> pd.Series:
        return pd.Series(values, index=self.design.observations.index, name=name, copy=False)
