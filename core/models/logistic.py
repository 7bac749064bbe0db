"""Logistic regression: the same design and solvers, with a Bernoulli likelihood."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc, xlogy

from ..arrays import Floats
from ..design import Design, build_design, model_spec
from ..errors import InputError
from ..solvers import (
    LogLoss,
    Separation,
    curvature_factor,
    describe_separation,
    maximum_likelihood,
    row_losses,
)
from ..wording import counted
from .fit import Fit
from .methods import digits_of_agreement, solver_named


@dataclass(frozen=True)
class LogisticSummary:
    n_used: int
    df_residual: int
    deviance: float
    null_deviance: float  # of the intercept alone, or of probability ½ when there is none
    mcfadden_r_squared: float
    model_p_value: float  # likelihood-ratio test against the null model
    log_likelihood: float
    aic: float
    bic: float


@dataclass(frozen=True, eq=False)
class LogisticFit(Fit):
    summary: LogisticSummary

    @property
    def odds_ratios(self) -> pd.DataFrame:
        """e^θ with its 95% interval: what one more unit of a term multiplies the odds by."""
        with np.errstate(over="ignore"):
            return np.exp(self.coefficients[["estimate", "lower", "upper"]])


def fit_logistic(
    frame: pd.DataFrame,
    target: str,
    features: Iterable[str] = (),
    degree: int = 1,
    intercept: bool = True,
    solver: str = "newton",
    **terms: Any,
) -> LogisticFit:
    """Unpenalised maximum likelihood. `terms`, `positive` among them, go to `model_spec`."""
    spec = model_spec(
        target, features, degree=degree, intercept=intercept, family="logistic", **terms
    )
    return fit_likelihood(build_design(frame, spec), solver)


def fit_likelihood(design: Design, solver: str = "newton") -> LogisticFit:
    """Newton's method gives the exact answer; another iterative solver is checked against it."""
    method = solver_named(solver)
    if not method.is_iterative:
        raise InputError(f"{method.title} solves least squares only. Use newton, or descent.")
    working = maximum_likelihood(design)
    if working is None:
        raise Separation(describe_separation(design))
    notes = design.notes
    if solver != "newton":
        solution = method.solve(design)
        digits = digits_of_agreement(design, solution.original, design.original(working))
        working = solution.working
        notes += (
            f"{method.title} took {counted(solution.steps, 'step')}. Its coefficients agree with "
            f"those of Newton's method to {counted(int(digits), 'digit')}.",
        )
    linear = design.matrix @ working
    factor = _covariance_factor(design, working)
    summary = logistic_summary(design, linear)
    return LogisticFit(design, working, design.original(working), factor, notes, summary)


def logistic_summary(design: Design, linear: Floats) -> LogisticSummary:
    m, p, y = design.n_rows, design.n_terms, design.y
    deviance = 2 * float(row_losses((2 * y - 1) * linear).sum())
    share = y.mean() if design.spec.intercept else 0.5
    null_deviance = -2 * float(xlogy(y.sum(), share) + xlogy(m - y.sum(), 1 - share))
    df_model = p - design.spec.intercept
    return LogisticSummary(
        n_used=m,
        df_residual=m - p,
        deviance=deviance,
        null_deviance=null_deviance,
        mcfadden_r_squared=1 - deviance / null_deviance if df_model else 0.0,
        model_p_value=float(chdtrc(df_model, max(null_deviance - deviance, 0)))
        if df_model
        else np.nan,
        log_likelihood=-deviance / 2,
        aic=deviance + 2 * p,
        bic=deviance + float(np.log(m)) * p,
    )


def _covariance_factor(design: Design, working: Floats) -> Floats:
    """(Xᵀ diag(h(1 − h)) X)⁻¹ = R⁻¹R⁻ᵀ / m, where RᵀR is the Hessian of the mean log-loss."""
    factor = curvature_factor(LogLoss(design.matrix, design.y), working)
    return np.linalg.inv(factor).astype(float) / np.sqrt(design.n_rows)
