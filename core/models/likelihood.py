"""Maximum likelihood: the exact answer by Newton's method, and descent checked against it."""

import numpy as np

from ..design import Design
from ..errors import InputError
from ..solvers import RowLoss, Separation, curvature_factor, describe_separation, maximum_likelihood
from .fit import Fit
from .methods import check_solver, solver_named
from .summary import deviance_summary


def fit_likelihood(design: Design, solver: str = "newton") -> Fit:
    method = solver_named(solver)
    if not method.is_iterative:
        raise InputError(f"{method.title} solves least squares only. Use newton, or descent.")
    working, solver_check = maximum_likelihood(design), None
    if working is None:
        raise Separation(describe_separation(design))
    if solver != "newton":
        solution = method.solve(design)
        solver_check = check_solver(design, method, solution, design.original(working))
        working = solution.working
    # (XᵀWX)⁻¹ = R⁻¹R⁻ᵀ / m, where RᵀR is the Hessian of the mean loss.
    hessian_root = curvature_factor(RowLoss(design.family, design.matrix, design.y), working)
    root = np.linalg.inv(hessian_root).astype(float) / np.sqrt(design.n_rows)
    summary = deviance_summary(design, design.matrix @ working)
    estimates = design.original(working)
    return Fit(design, working, estimates, summary, root, hat_root=root, solver_check=solver_check)
