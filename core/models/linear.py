"""Least squares: the exact answer by QR, and any other solver checked against it."""

from typing import Any

import numpy as np

from ..design import Design
from ..solvers import covariance_factor, solve_qr
from .fit import Fit
from .methods import check_solver, solver_named
from .summary import least_squares_summary


def fit_least_squares(design: Design, solver: str = "qr", **descent: Any) -> Fit:
    method = solver_named(solver)
    solution = exact = solve_qr(design)
    excess, solver_check = 0.0, None
    if solver != "qr":
        solution = method.solve(design, **descent) if method.is_iterative else method.solve(design)
        excess = float(np.sum((design.r @ (solution.working - exact.working)) ** 2))
        solver_check = check_solver(design, method, solution, exact.original, excess / design.tss)
        if design.is_exact and excess < 1e-18 * design.tss:
            excess = 0.0
    summary = least_squares_summary(design, exact.rss + excess, excess)
    return Fit(
        design,
        solution.working,
        solution.original,
        summary,
        covariance_factor=summary.sigma * (not design.is_exact) * covariance_factor(design),
        df=summary.df_residual,
        hat_root=design.r_inverse,
        solver_check=solver_check,
    )
