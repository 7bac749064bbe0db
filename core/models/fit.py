"""One shape for every fitted model, with three tables: `coefficients`, `summary` and `rows`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design import Design, Inputs, Observations, Penalty, known_rows, leverages
from ..families import Family
from ..lazy import cached_property
from ..solvers import is_separated
from . import printing
from .anova import anova
from .effects import effects
from .methods import SolverCheck
from .scoring import Score, linear_for, score_of
from .summary import Summary, coefficient_table
from .uncertainty import ErrorChoice, Errors, Spread, Timeline

TEXTBOOK = Errors()


@dataclass(frozen=True, eq=False, repr=False)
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
    errors: Errors = TEXTBOOK  # the kind that `covariance_factor` and `df` are of
    textbook: "Fit | None" = None  # the same fit with textbook errors, if these are not
    timeline: Timeline | None = None
    spread: Spread | None = None  # if prediction intervals follow an uneven one
    noise_factor: float = 1.0  # residuals that are alike understate σ by this much
    asked: tuple[pd.DataFrame, ErrorChoice] | None = None  # to give a refit the same errors

    def __repr__(self) -> str:
        return printing.as_text(self)

    def _repr_html_(self) -> str:
        return printing.as_html(self)

    @property
    def family(self) -> Family:
        return self.design.family

    @property
    def is_separated(self) -> bool:
        """Whether only a penalty keeps the coefficients finite, and so sets their size."""
        return self.penalty is not None and is_separated(self.design)

    @property
    def is_plain(self) -> bool:
        """The best fit with no penalty, of which alone the residuals have a theory."""
        return self.hat_root is not None

    @property
    def has_errors(self) -> bool:
        return self.covariance_factor is not None and self.df > 0

    @property
    def noise(self) -> float:
        """σ for a row of average weight."""
        return self.summary.sigma / self.design.observations.weight_unit**0.5

    def noise_at(self, inputs: Inputs, linear: Floats) -> Floats:
        """σ for new rows. One whose weight is not among the inputs has the average."""
        spec, noise = self.design.spec, np.full(len(linear), self.noise * self.noise_factor)
        if spec.weights in inputs:
            values = np.where(inputs[spec.weights] > 0, inputs[spec.weights], np.nan)
            noise *= np.sqrt(self.design.observations.weight_unit / values**spec.weight_power)
        return noise * self.spread.at(inputs, linear) if self.spread else noise

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        """A row per term, in original units, with 95% intervals."""
        return self.coefficients_at(0.95)

    def coefficients_at(self, level: float) -> pd.DataFrame:
        std_errors = self._errors_of(self.design.conversion.matrix)
        return coefficient_table(self.design.labels, self.estimates, std_errors, self.df, level)

    @property
    def odds_ratios(self) -> pd.DataFrame:
        """e^θ with its 95% interval: what one more unit of a term multiplies the odds by."""
        logs = self.coefficients[["estimate", "lower", "upper"]]
        with np.errstate(over="ignore"):
            return np.exp(logs) if self.family.ratio_title else logs * np.nan

    @cached_property
    def rows(self) -> pd.DataFrame:
        """fitted, residual, leverage, standardised, studentised and cooks_distance, or NaN.

        Residuals are standardised as Pearson's: by the family's variance, times any σ².
        A studentised one is against the fit to the other rows, as R's rstudent has it.
        """
        design, variance = self.design, self.family.curvature(self.linear_predictor)
        leverage = np.full(design.n_rows, np.nan)
        if self.hat_root is not None:
            leverage = leverages(design.weighted_matrix, self.hat_root, variance)
        variance = np.maximum(variance, np.finfo(float).tiny)
        variance *= self.family.dispersion(np.nan if design.is_exact else self.summary.sigma**2)
        freedom = np.where(leverage < 1, 1 - leverage, np.nan)
        standardised = self.weighted_residuals / np.sqrt(variance * freedom)
        return pd.DataFrame(
            {
                "fitted": self.fitted,
                "residual": self.residuals,
                "leverage": leverage,
                "standardised": standardised,
                "studentised": self._studentised(standardised.to_numpy(), leverage),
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

    @property
    def weighted_residuals(self) -> pd.Series:
        """Times the root of each row's weight: these have the spread of `summary.sigma`."""
        rows = self.design.observations
        if rows.weights is None:
            return self.residuals
        return self.residuals * np.sqrt(rows.weights * rows.weight_unit)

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

    def anova(self, sequential: bool = False) -> pd.DataFrame:
        """A row per feature or interaction: F with the fit's own errors, or a likelihood ratio."""
        return anova(self, sequential)

    def effects(self) -> pd.DataFrame:
        """A row per feature or level: its average slope, or its contrast with the baseline."""
        return effects(self)

    def error_of(self, weights: Floats) -> float:
        """The standard error of this combination of the working coefficients."""
        return float(self._errors_of(weights[None])[0])

    def score(self, frame: pd.DataFrame) -> Score:
        """On the rows that it can predict, and whose target is known."""
        return self.score_on(known_rows(self.design.observations, frame))

    def score_on(self, rows: Observations) -> Score:
        return score_of(rows, linear_for(self.design, self.working, rows))

    @cached_property
    def test_score(self) -> Score | None:
        test = self.design.observations.test
        return None if test is None else self.score_on(test)

    def linear_at(self, inputs: Inputs, n_rows: int) -> tuple[Floats, Floats]:
        """θᵀx at any inputs, and its standard error."""
        matrix = self.design.encode(inputs, n_rows)
        spread = self._errors_of(matrix)
        return matrix @ self.working + self.design.target_shift, spread

    def _errors_of(self, combinations: Floats) -> Floats:
        errors = np.hypot.reduce(combinations @ self._factor, axis=1, initial=0.0)
        if self.textbook and self.errors.cluster is not None:
            # What rests on one whole cluster has nothing to tell its error by.
            errors[errors < 1e-6 * self.textbook._errors_of(combinations)] = np.nan
        return errors

    def _studentised(self, standardised: Floats, leverage: Floats) -> Floats:
        if not self.family.has_sigma:
            deviances = 2 * self.family.loss(self.design.y, self.linear_predictor)
            return np.sign(standardised) * np.sqrt(deviances + leverage * standardised**2)
        df = self.summary.df_residual
        with np.errstate(divide="ignore", invalid="ignore"):  # the other rows may fit exactly
            return standardised * np.sqrt((df - 1) / np.maximum(df - standardised**2, 0))

    @property
    def _factor(self) -> Floats:
        """With no covariance, every standard error is undefined."""
        unknown = np.full((self.design.n_terms, 1), np.nan)
        return unknown if self.covariance_factor is None else self.covariance_factor

    def _by_row(self, values: Floats, name: str) -> pd.Series:
        return pd.Series(values, index=self.design.observations.index, name=name, copy=False)
