"""The optimiser that Descent shows, which the sidebar offers there in the solver's place."""

from core.descent import optimisers_for
from core.design import ModelSpec
from core.models import Solver, all_solvers

from . import choices, settings
from .setting import Setting
from .workbench import Workbench


def followed_solver(bench: Workbench) -> Solver:
    """Return the solver whose rule and batch size Descent starts with: the user's, if any."""
    solvers = all_solvers()
    is_chosen = choices.is_made(settings.SOLVER) and bench.solver in solvers
    return solvers[bench.solver if is_chosen else "gd"]


def optimiser_in_force(bench: Workbench) -> Setting[str]:
    """Return the optimiser's setting. It starts as the solver, if the user's one descends."""
    rule = followed_solver(bench).rule
    offered = optimisers_for(
        is_curve=isinstance(bench.chosen, ModelSpec) and bool(bench.chosen.curve)
    )
    return settings.OPTIMISER.among(list(offered), rule.name if rule else "gd")
