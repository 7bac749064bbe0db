"""Every solver that a fit can name. None but QR is believed until it is checked against QR."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..arrays import Floats
from ..descent import OPTIMISERS, GradientDescent, Optimiser
from ..design import Design
from ..errors import InputError
from ..families import Family
from ..solvers import (
    Solution,
    condition_number,
    maximum_likelihood,
    original_factor,
    solve_by_descent,
    solve_normal,
    solve_qr,
    solve_svd,
)
from ..wording import counted, number

MOST_DIGITS = 15.0
_FEWEST_DIGITS = 4


@dataclass(frozen=True)
class Solver:
    """A way to the minimum. One that descends has a `rule`."""

    title: str
    solve: Callable[..., Solution]
    rule: type[Optimiser] | None = None
    batch_size: int | None = None

    @property
    def is_iterative(self) -> bool:
        return self.rule is not None


def _descent(title: str, rule: type[Optimiser], batch_size: int | None = None) -> Solver:
    solve = partial(solve_by_descent, title=title, rule=rule, batch_size=batch_size)
    return Solver(title, solve, rule, batch_size)


def all_solvers() -> dict[str, Solver]:
    return {
        "qr": Solver("QR", solve_qr),
        "normal": Solver("Normal equation", solve_normal),
        "svd": Solver("SVD", solve_svd),
        "gd": _descent("Batch gradient descent", GradientDescent),
        "sgd": _descent("Stochastic gradient descent", GradientDescent, batch_size=1),
        "minibatch": _descent("Mini-batch gradient descent", GradientDescent, batch_size=32),
        **{name: _descent(rule.title, rule) for name, rule in OPTIMISERS.items() if name != "gd"},
    }


def solvers_for(family: Family) -> dict[str, Solver]:
    """Return the solvers that suit this family, with the exact one first."""
    if family.is_least_squares:
        return all_solvers()
    if family.exact_solver == "linear_programme":  # descent only hops about a corner
        return {"linear_programme": Solver("Linear programme", _solve_exactly)}
    descending = {name: each for name, each in all_solvers().items() if each.is_iterative}
    return {"newton": descending["newton"]} | descending


def _solve_exactly(design: Design) -> Solution:
    return Solution.at(design, np.asarray(maximum_likelihood(design)))


def solver_named(name: str) -> Solver:
    if name not in all_solvers():
        raise InputError(f"There is no solver {name!r}. Choose one of {', '.join(all_solvers())}.")
    return all_solvers()[name]


@dataclass(frozen=True)
class SolverCheck:
    """How near a solver came to the exact answer."""

    solver: Solver
    solution: Solution
    digits: float  # that are right in its worst coefficient


def check_solver(design: Design, solver: Solver, solution: Solution, exact: Floats) -> SolverCheck:
    """Return how near it came, but refuse a direct solver that rounding has spoilt."""
    digits = digits_of_agreement(design, solution.original, exact)
    if not solver.is_iterative and digits < _FEWEST_DIGITS:
        raise InputError(
            f"{solver.title} cannot be trusted here: rounding leaves it "
            f"{counted(int(digits), 'correct digit')}. It works on uncentred values, and XᵀX "
            "squares their condition number of "
            f"{number(condition_number(original_factor(design)), 2)}. Use QR (Exact)."
        )
    return SolverCheck(solver, solution, digits)


def digits_of_agreement(design: Design, original: Floats, exact: Floats) -> float:
    """Return the number of correct digits in the worst coefficient."""
    error = shares_off(design, original, exact).max()
    return float(np.clip(-np.log10(max(error, 1e-300)), 0, MOST_DIGITS))


def shares_off(design: Design, original: Floats, exact: Floats) -> Floats:
    """Return each error as a share of the exact value, or of its usual size if that is zero."""
    # The size at which a term would move θᵀx by the target's own spread, or by 1 through a link.
    noticeable = np.sqrt(design.tss if design.family.link.is_identity else design.n_cases)
    mattering = noticeable / np.hypot.reduce(original_factor(design), axis=0, initial=0.0)
    mattering = np.tile(mattering, design.target.n_predictors)
    sizes = np.where(np.abs(exact) > 1e-9 * mattering, np.abs(exact), mattering)
    return np.abs(original - exact) / sizes
