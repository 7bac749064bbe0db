"""Linear regression: a design, a solver, and a check of that solver against the exact answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..design import Design, build_design, model_spec
from ..errors import InputError
from ..solvers import Solution, condition_number, covariance_factor, original_factor, solve_qr
from ..wording import counted, decimals, number
from .fit import Fit
from .inference import LinearSummary, linear_summary
from .leverage import lone_row_notes
from .methods import Solver, digits_of_agreement, shares_off, solver_named

_FEWEST_DIGITS = 4.0  # what the pages print


@dataclass(frozen=True, eq=False)
class LinearFit(Fit):
    summary: LinearSummary

    @property
    def df(self) -> float:
        return self.summary.df_residual


def fit_linear(
    frame: pd.DataFrame,
    target: str,
    features: Iterable[str] = (),
    degree: int = 1,
    intercept: bool = True,
    solver: str = "qr",
    *,
    rate: float | None = None,
    steps: int | None = None,
    seed: int = 0,
    **terms: Any,
) -> LinearFit:
    """Least squares. `rate`, `steps` and `seed` steer descent; `terms` go to `model_spec`."""
    spec = model_spec(target, features, degree=degree, intercept=intercept, **terms)
    return fit_least_squares(build_design(frame, spec), solver, rate=rate, steps=steps, seed=seed)


def fit_least_squares(design: Design, solver: str = "qr", **descent: Any) -> LinearFit:
    if design.spec.family != "linear":
        raise InputError("Least squares is for linear models. For a class, use fit_logistic.")
    method = solver_named(solver)
    solution = exact = solve_qr(design)
    excess, notes = 0.0, []
    if solver != "qr":
        solution = method.solve(design, **descent) if method.is_iterative else method.solve(design)
        excess = float(np.sum((design.r @ (solution.working - exact.working)) ** 2))
        notes.append(_agreement(design, method, solution, exact, excess))
        if design.is_exact and excess < 1e-18 * design.tss:
            excess = 0.0
    summary = linear_summary(design, exact.rss + excess, excess)
    factor = summary.sigma * (not design.is_exact) * covariance_factor(design)
    notes = [*design.notes, *_caveats(design, summary), *notes]
    return LinearFit(design, solution.working, solution.original, factor, tuple(notes), summary)


def _agreement(
    design: Design, method: Solver, solution: Solution, exact: Solution, excess: float
) -> str:
    digits = digits_of_agreement(design, solution.original, exact.original)
    if method.is_iterative:
        taken = f"{method.title} took {counted(solution.steps, 'step')}."
        if method.batch_size and digits < _FEWEST_DIGITS:
            shares = shares_off(design, solution.original, exact.original)
            return (
                f"{taken} Its coefficients carry the noise of its batches: that of "
                f"{design.labels[shares.argmax()]} is {number(100 * shares.max(), 2)}% from exact, "
                f"and R² is {number(excess / design.tss, 2)} short of the exact fit's."
            )
        return (
            f"{taken} Its coefficients agree with the exact ones to "
            f"{counted(int(digits), 'digit')}."
        )
    if digits < _FEWEST_DIGITS or excess > 1e-8 * design.tss:
        condition = condition_number(original_factor(design))
        raise InputError(
            f"{method.title} cannot be trusted here: rounding leaves it "
            f"{counted(int(digits), 'correct digit')}. It works on uncentred values, and XᵀX "
            f"squares their condition number of {number(condition, 2)}. Use QR."
        )
    return f"{method.title} agrees with the exact coefficients to {int(digits)} digits."


def _caveats(design: Design, summary: LinearSummary) -> list[str]:
    notes = []
    if summary.df_residual == 0:
        notes.append(
            "There are as many coefficients as rows, so the fit is exact whatever the data. "
            "Standard errors, p-values, adjusted R², F and the residual checks are undefined."
        )
    elif design.is_exact:
        notes.append(
            "The fit is exact: the residuals are only rounding noise, so p-values, residual "
            "checks and outlier flags do not apply."
        )
    else:
        notes += lone_row_notes(design)
    if not design.spec.intercept:
        notes.append(_uncentred_note(design, summary))
    elif design.n_terms == 1:
        notes.append("With no features the model is just the mean: R² is 0 and F is undefined.")
    return notes


def _uncentred_note(design: Design, summary: LinearSummary) -> str:
    note = (
        "Without an intercept R² is uncentred: it is measured against zero, not the mean, and "
        "cannot be compared with the ordinary R²."
    )
    centred = 1 - summary.rss / (np.var(design.y) * design.n_rows)
    worse = ": this model does worse than predicting the mean" if centred < -1e-9 else ""
    return f"{note} Against the mean it is {decimals(centred)}{worse}."
