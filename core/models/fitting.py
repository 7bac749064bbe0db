"""From a design to its fit, in whichever way its family needs."""

from typing import Any

from ..design import Design, Penalty, of_full_rank
from ..families import Family
from .fit import Fit
from .likelihood import fit_likelihood
from .linear import fit_least_squares
from .methods import Solver, all_solvers
from .penalised import fit_penalty


def fit_model(design: Design, solver: str | None = None, **descent: Any) -> Fit:
    """On a design of full rank. With no `solver`, by the exact one."""
    fit = fit_least_squares if design.family.has_sigma else fit_likelihood
    return fit(design, solver or exact_solver(design.family), **descent)


def fit_design(wide: Design, penalty: Penalty | None) -> Fit:
    """The exact fit of a design of any rank."""
    return fit_penalty(wide, penalty) if penalty else fit_model(of_full_rank(wide))


def exact_solver(family: Family) -> str:
    return next(iter(solvers_for(family)))


def solvers_for(family: Family) -> dict[str, Solver]:
    """The exact one first."""
    if family.has_sigma:
        return all_solvers()
    descending = {name: each for name, each in all_solvers().items() if each.is_iterative}
    return {"newton": descending["newton"]} | descending
