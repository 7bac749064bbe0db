"""One shape for every fitted model, with three tables: `coefficients`, `summary` and `rows`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design import Design, Inputs, Penalty, leverages
from ..families import Family
from ..solvers import is_separated
from .methods import SolverCheck
from .summary import Summary, coefficient_table


@dataclass(frozen=True, eq=False)
class Fit:
    design: Design
    working: Floats  # coefficients of the design's working columns
    estimates: Floats  # the same in the user's units
    summary: Summary
    # F, where FFᵀ is the covariance of `working`. The usual one does not hold under a penalty.
    covariance_factor: Floats | None = None
    df: float = np.inf  # behind the standard errors; ∞ means z in place of t
    hat_root: Floats | None = None  # as `leverages` takes it
    penalty: Penalty | None = None
    standardised: Floats | None = None  # θ, the coefficients that the penalty is charged on
    solver_check: SolverCheck | None = None  # of a solver other than the exact one
    notes: tuple[str, ...] = ()  # the public functions fill these in, from `explain`

    @property
    def family(self) -> Family:
        return self.design.family

    @property
    def is_separated(self) -> bool:
        """Whether only a penalty keeps the coefficients finite, and so sets their size."""
        return self.penalty is not None and is_separated(self.design)

    @property
    def has_errors(self) -> bool:
        return self.covariance_factor is not None and self.df > 0

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        """A row per term, in original units, with 95% intervals."""
        return self.coefficients_at(0.95)

    def coefficients_at(self, level: float) -> pd.DataFrame:
        std_errors = np.hypot.reduce(self.design.conversion.matrix @ self._factor, 1, initial=0.0)
        return coefficient_table(self.design.labels, self.estimates, std_errors, self.df, level)

    @property
    def odds_ratios(self) -> pd.DataFrame:
        """e^θ with its 95% interval: what one more unit of a term multiplies the odds by."""
        logs = self.coefficients[["estimate", "lower", "upper"]]
        with np.errstate(over="ignore"):
            return np.exp(logs) if self.family.ratio_title else logs * np.nan

    @cached_property
    def rows(self) -> pd.DataFrame:
        """fitted, residual, leverage, standardised and cooks_distance; NaN where undefined.

        Residuals are standardised as Pearson's: by the family's variance, times any σ².
        """
        design, variance = self.design, self.family.curvature(self.linear_predictor)
        leverage = np.full(design.n_rows, np.nan)
        if self.hat_root is not None:
            leverage = leverages(design.matrix, self.hat_root, variance)
        variance = np.maximum(variance, np.finfo(float).tiny)
        variance *= self.family.dispersion(np.nan if design.is_exact else self.summary.sigma**2)
        freedom = np.where(leverage < 1, 1 - leverage, np.nan)
        standardised = self.residuals / np.sqrt(variance * freedom)
        return pd.DataFrame(
            {
                "fitted": self.fitted,
                "residual": self.residuals,
                "leverage": leverage,
                "standardised": standardised,
                "cooks_distance": standardised**2 * leverage / freedom / design.n_terms,
            }
        )

    @cached_property
    def linear_predictor(self) -> Floats:
        return self.design.matrix @ self.working + self.design.target_shift

    @cached_property
    def fitted(self) -> pd.Series:
        return self._by_row(self.family.mean(self.linear_predictor), "fitted")

    @cached_property
    def residuals(self) -> pd.Series:
        design = self.design
        # The shift comes off y first: a large mean would otherwise round small residuals away.
        residuals = design.y - design.target_shift - self.family.mean(design.matrix @ self.working)
        return self._by_row(residuals, "residual")

    def predict(self, frame: pd.DataFrame) -> pd.Series:
        """On the scale of `fitted`; NaN where a feature is missing or the data cannot tell."""
        inputs, complete = self.design.observations.read(frame)
        predictions = np.full(len(frame), np.nan)
        n_rows = int(complete.sum())
        linear = self.linear_at(inputs, n_rows)[0]
        if self.design.left_out:
            linear[self.design.left_out.undetermined(inputs, n_rows)] = np.nan
        predictions[complete] = self.family.mean(linear)
        return pd.Series(predictions, index=frame.index, name="prediction")

    def linear_at(self, inputs: Inputs, n_rows: int) -> tuple[Floats, Floats]:
        """θᵀx at any inputs, and its standard error."""
        matrix = self.design.encode(inputs, n_rows)
        spread = np.linalg.norm(matrix @ self._factor, axis=1)
        return matrix @ self.working + self.design.target_shift, spread

    @property
    def _factor(self) -> Floats:
        """With no covariance, every standard error is undefined."""
        unknown = np.full((self.design.n_terms, 1), np.nan)
        return unknown if self.covariance_factor is None else self.covariance_factor

    def _by_row(self, values: Floats, name: str) -> pd.Series:
        return pd.Series(values, index=self.design.observations.index, name=name, copy=False)
