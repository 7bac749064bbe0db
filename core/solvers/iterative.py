"""Descent as a solver: on standardised terms, with settings chosen from the data's curvature."""

from dataclasses import dataclass, replace

from ..descent import Optimiser, Problem, Run, Walk, at_rate, descend
from ..design import Design
from ..errors import InputError
from ..wording import compact, number
from .coordinates import standardised
from .least_squares import Solution
from .posing import ModelProblem, pose

_MOST_NOISY_STEPS = 60_000
_MOST_CELL_VISITS = 2e9  # bounds the wait when every step is dear
# Shares of each coefficient. Pages print six digits, so a run must get seven right.
_AIM, _ENOUGH = 1e-10, 1e-7
_NOISY_AIM, _NOISY_ENOUGH = 1e-3, 1e-3


@dataclass(frozen=True, eq=False, kw_only=True)
class Finished(Solution):
    """The solution of a descent on batches, which steps on all the rows then finished."""

    noisy_steps: int
    noisy_share_off: float  # how far the batches alone left the worst coefficient


class NotConverged(InputError):
    """An iterative solver stopped short of the exact answer."""

    def __init__(self, message: str, reached: Solution | None = None) -> None:
        super().__init__(message)
        self.reached = reached  # for comparing solvers, never for showing as the fit


def solve_by_descent(
    design: Design,
    *,
    title: str,
    rule: type[Optimiser],
    batch_size: int | None = None,
    rate: float | None = None,
    steps: int | None = None,
    seed: int = 0,
) -> Solution:
    """Return the solution with every coefficient right to seven digits, or raise NotConverged.

    Each batch pulls its own way, so batches alone only come near the minimum. From there, steps
    on all the rows finish the descent.
    """
    if not (rate is None or rate > 0) or min(seed, steps or 0) < 0:
        raise InputError("The rate must be above zero, and the steps and the seed not below it.")
    problem = pose(design, standardised(design, centre_target=True))
    if batch_size is None:
        run = _batch_run(problem, rule)
    else:
        run = _noisy_run(problem, rule, batch_within(design.n_cases, batch_size))
    if rate is not None:
        run = at_rate(run, rate)
    run = replace(run, steps=run.steps if steps is None else steps, seed=seed)
    if batch_size is None:
        return _to_the_minimum(title, problem, run)
    noisy = descend(problem, run, record=(), measure=Problem.distance, is_ceiling=True)
    if not _is_within_the_noise(problem, noisy):
        raise _shortfall(title, problem, run, noisy)
    finished = _to_the_minimum(title, problem, _batch_run(problem, rule), noisy)
    return Finished(
        **vars(finished), noisy_steps=int(noisy.steps[-1]), noisy_share_off=noisy.share_off
    )


def batch_within(n_rows: int, size: int) -> int:
    """Return this size, but at most half the rows, so that a small table still has batches."""
    return min(size, max(n_rows // 2, 1))


def _batch_run(problem: Problem, rule: type[Optimiser]) -> Run:
    cells = problem.loss.rows_per_step * problem.n_terms
    if not problem.loss.is_quadratic:
        cells *= 10  # each row costs an exponential too
    steps = max(int(_MOST_CELL_VISITS / cells), 200)
    return Run(rule.fastest(problem.terrain), min(steps, rule.patience), tolerance=_AIM)


def _noisy_run(problem: Problem, rule: type[Optimiser], batch_size: int) -> Run:
    """Return a run whose rate decays from one that no batch can blow up to one that is still."""
    terrain = problem.terrain_for(batch_size)
    rate = 1 / (terrain.steepest + terrain.jolt)
    decay = max(rate * terrain.flattest / 2, 20 / _MOST_NOISY_STEPS)
    return Run(rule(rate), _MOST_NOISY_STEPS, batch_size, decay, _NOISY_AIM)


def _to_the_minimum(
    title: str, problem: ModelProblem, run: Run, after: Walk | None = None
) -> Solution:
    """Return the end of a run on all the rows, which may begin where an earlier run stopped."""
    start = after.path[-1] if after else None
    walk = descend(problem, run, start, record=(), is_ceiling=True)
    if after:
        walk = replace(walk, steps=walk.steps + after.steps[-1])
    if not walk.share_off <= _ENOUGH:
        raise _shortfall(title, problem, run, walk)
    return _reached(problem, walk)


def _is_within_the_noise(problem: Problem, walk: Walk) -> bool:
    if walk.outcome == "diverged" or problem.optimum is None:
        return False
    # The first loss is that of a flat guess, so this share is the shortfall in R².
    excess = walk.losses[-1] - problem.loss.value(problem.optimum)
    return bool(excess <= _NOISY_ENOUGH * walk.losses[0] and problem.distance(walk.path[-1]) < 0.2)


def _reached(problem: ModelProblem, walk: Walk) -> Solution:
    working = problem.coordinates.to_working(walk.path[-1])
    return Solution.at(problem.design, working, int(walk.steps[-1]))


def _shortfall(title: str, problem: ModelProblem, run: Run, walk: Walk) -> NotConverged:
    terrain, exact = problem.terrain, "QR" if problem.loss.is_quadratic else "Newton"
    if walk.outcome == "diverged":
        limit = run.optimiser.stable_rate(terrain.steepest)
        return NotConverged(
            f"{title} diverged: the learning rate {number(run.optimiser.rate)} is too large for "
            f"this data. It must stay below {number(limit)}, and lower still for small batches."
        )
    return NotConverged(
        f"{title} did not converge: after {walk.steps[-1]:,} steps a coefficient is still "
        f"{compact(100 * walk.share_off, 2)}% from its exact value. The loss is "
        f"{number(terrain.steepest / terrain.flattest, 2)} times as steep in one direction as in "
        f"another, even on standardised terms. Use an exact solver, such as {exact}.",
        _reached(problem, walk),
    )
