"""From a design to its fit: by least squares, by likelihood or with a penalty.

The exact answer comes first. Any other solver is run and checked against it, and the fit keeps the
exact numbers, so that no page or file holds the solver's last, doubtful digits.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .. import solvers
from ..arrays import Floats, inverted
from ..design import Design, Penalty, of_full_rank, refuse_constant_target
from ..errors import InputError
from ..families import Family
from ..validation import encoded_blocks
from .fit import Fit
from .methods import Solver, all_solvers, check_solver, solver_named
from .summary import deviance_summary, least_squares_summary, shrunken_summary


def fit_model(design: Design, solver: str | None = None, **descent: Any) -> Fit:
    """On a design of full rank. With no `solver`, by the exact one."""
    fit = fit_least_squares if design.family.has_sigma else fit_likelihood
    return fit(design, solver or design.family.exact_solver, **descent)


def fit_design(wide: Design, penalty: Penalty | None) -> Fit:
    """The exact fit of a design of any rank."""
    return fit_penalty(wide, penalty) if penalty else fit_model(of_full_rank(wide))


def solvers_for(family: Family) -> dict[str, Solver]:
    """The exact one first."""
    if family.has_sigma:
        return all_solvers()
    descending = {name: each for name, each in all_solvers().items() if each.is_iterative}
    return {"newton": descending["newton"]} | descending


def fit_least_squares(design: Design, solver: str = "qr", **descent: Any) -> Fit:
    method = solver_named(solver)
    exact, solver_check = solvers.solve_qr(design), None
    if solver != "qr":
        solution = method.solve(design, **descent) if method.is_iterative else method.solve(design)
        solver_check = check_solver(design, method, solution, exact.original)
    summary = least_squares_summary(design, exact.rss)
    noise = summary.sigma * (not design.is_exact) / design.observations.weight_unit**0.5
    return Fit(
        design,
        exact.working,
        exact.original,
        summary,
        covariance_factor=noise * solvers.covariance_factor(design),
        df=summary.df_residual,
        hat_root=design.r_inverse,
        solver_check=solver_check,
    )


def fit_likelihood(design: Design, solver: str = "newton") -> Fit:
    method = solver_named(solver)
    if not method.is_iterative:
        raise InputError(f"{method.title} solves least squares only. Use newton, or descent.")
    working, solver_check = solvers.maximum_likelihood(design), None
    if working is None:
        raise solvers.Separation(solvers.describe_separation(design))
    if solver != "newton":
        solver_check = check_solver(design, method, method.solve(design), design.original(working))
    # (XᵀWX)⁻¹ = R⁻¹R⁻ᵀ / m, where RᵀR is the Hessian of the mean loss.
    loss, linear = solvers.RowLoss(design.family, design.matrix, design.y), design.matrix @ working
    root = inverted(solvers.curvature_factor(loss, linear)) / np.sqrt(design.n_rows)
    summary = deviance_summary(design, linear)
    estimates = design.original(working)
    return Fit(design, working, estimates, summary, root, hat_root=root, solver_check=solver_check)


def fit_penalty(design: Design, penalty: Penalty) -> Fit:
    """On a wide design: constant or duplicate columns and more terms than rows are all fine."""
    refuse_constant_target(design)
    terms = solvers.StandardTerms(design)
    theta = terms.minimiser(penalty)
    working = terms.working(theta)
    if design.family.has_sigma:
        summary = shrunken_summary(design, working, terms.effective_df(penalty, theta))
    else:
        blocks = encoded_blocks(design, design.observations)
        summary = deviance_summary(design, np.concatenate([x @ working for _, x in blocks]), True)
    estimates = terms.original(theta)
    return Fit(design, working, estimates, summary, penalty=penalty, standardised=theta)


def fit_at(design: Design, working: Sequence[float] | Floats) -> Fit:
    """Any working coefficients: in the user's units, high powers would lose their digits."""
    design, working = replace(design, is_exact=False), np.array(working, float)
    estimates = design.original(working)
    if design.family.has_sigma:
        return Fit(design, working, estimates, shrunken_summary(design, working, design.n_terms))
    return Fit(design, working, estimates, deviance_summary(design, design.matrix @ working, True))
