"""From a design to its fit: by least squares, by likelihood or with a penalty.

The exact answer comes first. Any other solver is run and checked against it, and the fit keeps the
exact numbers, so that no page or file holds the solver's last, doubtful digits.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from .. import solvers
from ..arrays import Floats
from ..design import Design, Penalty, refuse_constant_target
from ..errors import InputError
from .fit import Fit
from .inference import Inference
from .methods import SolverCheck, check_solver, solver_named
from .summary import Summary, deviance_summary, least_squares_summary, shrunken_summary

if TYPE_CHECKING:
    from .model import Model


def fit_least_squares(model: "Model", design: Design) -> Fit:
    """Return the fit of a design of full rank, with covariance σ²(XᵀX)⁻¹."""
    exact = solvers.solve_qr(design)
    summary = least_squares_summary(design, exact.rss)
    noise = _noise(design, summary)
    is_known = design.spec.has_error_bars
    spread = 0 * noise if design.is_exact and not is_known else noise
    df = np.inf if is_known else summary.df_residual
    inference = Inference(spread * solvers.covariance_factor(design), df, design.r_inverse, noise)
    checked = _other_solver(model, design, exact.original)
    return Fit(model, design, exact.working, exact.original, summary, inference, None, checked)


def fit_likelihood(model: "Model", design: Design) -> Fit:
    """Return the fit of a design of full rank, with the inverse information as its covariance."""
    if model.solver and not (method := solver_named(model.solver)).is_iterative:
        raise InputError(f"{method.title} solves least squares only. Use newton, or descent.")
    design = solvers.with_best_shape(design)
    if (found := solvers.estimate_with_root(design)) is None:
        raise solvers.Separation(solvers.describe_separation(design))
    (working, linear, root), family = found, design.family
    summary, estimates = deviance_summary(design, linear), design.original(working)
    noise, df = _noise(design, summary), summary.df_residual if family.estimates_scale else np.inf
    inference = Inference(noise * root, df, root, noise)
    checked = _other_solver(model, design, estimates)
    return Fit(model, design, working, estimates, summary, inference, None, checked)


def fit_penalty(model: "Model", design: Design, penalty: Penalty) -> Fit:
    """Return the penalised fit. Columns that repeat, and more terms than rows, are all fine."""
    refuse_constant_target(design)
    terms = solvers.StandardTerms(design)
    theta = terms.minimiser(penalty)
    working = terms.working(theta)
    design = solvers.with_best_shape(design, working)
    if design.family.is_least_squares:
        summary = shrunken_summary(design, working, terms.effective_df(penalty, theta))
    else:
        summary = deviance_summary(design, design.linear(working, design.observations), False)
    inference = Inference(noise=_noise(design, summary))
    return Fit(model, design, working, terms.original(theta), summary, inference, theta)


def fit_at(model: "Model", design: Design, working: Sequence[float] | Floats) -> Fit:
    """Return a Fit with any working coefficients, such as those that a descent has reached."""
    design, working = replace(design, is_exact=False), np.array(working, float)
    if design.family.is_least_squares:
        summary = shrunken_summary(design, working, design.n_terms)
    else:
        summary = deviance_summary(design, design.linear(working), is_best=False)
    inference = Inference(noise=_noise(design, summary))
    return Fit(
        replace(model, penalty=None), design, working, design.original(working), summary, inference
    )


def is_held_by_penalty(fit: Fit) -> bool:
    """Whether only a penalty keeps the coefficients finite, and so sets their size."""
    return fit.model.penalty is not None and solvers.is_separated(fit.design)


def _noise(design: Design, summary: Summary) -> float:
    """Return the root of the scale, for a row of average weight."""
    return float(np.sqrt(summary.tested_scale / design.observations.weight_unit))


def _other_solver(model: "Model", design: Design, exact: Floats) -> SolverCheck | None:
    if model.solver is None or model.solver == design.family.exact_solver:
        return None
    method = solver_named(model.solver)
    steering = model.steering._asdict() if method.is_iterative else {}
    return check_solver(design, method, method.solve(design, **steering), exact)
