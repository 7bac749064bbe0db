"""Every solver on one design: how long it takes, and how many digits it keeps."""

from dataclasses import dataclass
from math import log10
from time import perf_counter

import pandas as pd

from ..design import Design, reduce_rows
from ..errors import InputError
from ..models import Solver, all_solvers, digits_of_agreement
from ..progress import Progress, quietly
from ..solvers import NotConverged, Solution, condition_number, original_factor, solve_qr


@dataclass(frozen=True, eq=False)
class SolverComparison:
    solvers: pd.DataFrame  # by title: seconds, steps, digits, outcome
    reduction_seconds: float  # the one pass over the rows that all of them share
    condition: float  # of X as the normal equation meets it
    working_condition: float  # of the centred columns that QR and SVD work on

    @property
    def digits_at_risk(self) -> float:
        """How many digits the normal equation may lose, since κ(XᵀX) = κ(X)²."""
        return 2 * log10(self.condition)


def compare_solvers(design: Design, progress: Progress = quietly) -> SolverComparison:
    started = perf_counter()
    reduce_rows(design.encoding, design.observations, design.target_shift)
    reduction_seconds = perf_counter() - started
    exact = solve_qr(design).original
    rows = {}
    for done, solver in enumerate(all_solvers().values()):
        progress(done / len(all_solvers()))
        started = perf_counter()
        solution, outcome = _attempt(solver, design)
        rows[solver.title] = {
            "seconds": perf_counter() - started,
            "steps": solution.steps if solution else 0,
            "digits": digits_of_agreement(design, solution.original, exact) if solution else 0.0,
            "outcome": outcome,
        }
    return SolverComparison(
        pd.DataFrame.from_dict(rows, orient="index"),
        reduction_seconds,
        condition_number(original_factor(design)),
        condition_number(design.r),
    )


def _attempt(solver: Solver, design: Design) -> tuple[Solution | None, str]:
    try:
        return solver.solve(design), "converged" if solver.is_iterative else "solved"
    except NotConverged as error:
        return error.reached, "not converged"
    except InputError:
        return None, "failed"
