"""The valleys of a loss that has more than one."""

import numpy as np

from ..arrays import Floats
from .loop import Run, Walk, descend
from .problem import Problem
from .rules import LevenbergMarquardt

_PLACES = 97


def bottom_below(problem: Problem, theta: Floats) -> Walk:
    """Return a walk from θ that only goes down, in half steps so as to keep to θ's own valley."""
    return descend(problem, Run(LevenbergMarquardt(0.5), 60), theta, record=(), is_ceiling=True)


def is_on_a_pass(problem: Problem, theta: Floats) -> bool:
    """Whether the ground at θ is level, and yet falls away in some direction."""
    with np.errstate(all="ignore"):
        slope, hessian = problem.loss.gradient(theta), problem.loss.hessian(theta)
    if not np.isfinite(hessian).all() or np.linalg.eigvalsh(hessian)[0] >= 0:
        return False
    way = np.linalg.lstsq(hessian, slope)[0]  # Newton's step, to where it is quite level
    return bool(np.abs(problem.to_shares @ way).max() < 1e-6)


def dips_along(problem: Problem, term: int) -> Floats:
    """Return the θ at which J dips as one coefficient leaves the optimum, the nearest first."""
    assert problem.optimum is not None
    moves = np.linspace(-1, 1, _PLACES) * problem.extent[term]
    thetas = problem.optimum + np.outer(moves, np.eye(problem.n_terms)[term])
    with np.errstate(all="ignore"):
        losses = problem.loss.on_sample(1_000).value(thetas)
    inner = losses[1:-1] * (1 + 1e-9)
    dips = 1 + np.flatnonzero((inner < losses[:-2]) & (inner < losses[2:]))
    return thetas[sorted(dips, key=lambda at: abs(moves[at]))[1:]]
