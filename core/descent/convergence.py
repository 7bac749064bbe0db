"""What the Hessian foretells about descent, and measures of a run that has ended."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .loop import Run, Walk
from .problem import Problem
from .rules import GradientDescent

_STEP_COUNTS_TRIED = 20_000


@dataclass(frozen=True)
class Outlook:
    """The prospects of plain gradient descent: exact on a quadratic loss, and else a guide."""

    stable_rate: float  # 2 / λmax
    best_rate: float  # 2 / (λmin + λmax)
    condition: float  # κ = λmax / λmin


def outlook(problem: Problem) -> Outlook:
    terrain = problem.terrain
    best = GradientDescent.fastest(terrain)
    return Outlook(
        best.stable_rate(terrain.steepest), best.rate, terrain.steepest / terrain.flattest
    )


def steps_to_expect(problem: Problem, start: Floats, rate: float, tolerance: float) -> float:
    """Return how many steps plain gradient descent needs to come within this tolerance.

    Each step shrinks the error along a direction of curvature λ by |1 − αλ|. On a quadratic loss
    that gives θ at any step without taking it. On any other it is an estimate.
    """
    assert problem.optimum is not None
    if problem.share_off(start) <= tolerance:
        return 0
    curvatures, directions = np.linalg.eigh(problem.loss.hessian(problem.optimum))
    curvatures[0] = problem.terrain.flattest  # which rounding has not touched
    pulls = rate * np.maximum(curvatures, curvatures[0])
    gains = np.minimum(pulls, 2 - pulls)  # 1 − |1 − αλ|
    if gains.min() <= 0:
        return math.inf
    shares = problem.to_shares @ directions * ((start - problem.optimum) @ directions)
    shrinking = np.log1p(-np.minimum(gains, 1 - 1e-16))
    enough = np.log(tolerance / np.abs(shares).sum(axis=1).max()) / shrinking.max() + 1
    steps = np.arange(1.0, min(enough, _STEP_COUNTS_TRIED) + 1)[:, None]
    if enough > _STEP_COUNTS_TRIED:
        steps = np.unique(np.ceil(np.geomspace(1, min(enough, 1e300), len(steps))))[:, None]
    left = np.exp(steps * shrinking) * np.where(pulls > 1, -1.0, 1.0) ** steps
    has_arrived = np.abs(left @ shares.T).max(axis=1) <= tolerance
    return float(steps[has_arrived].min(initial=steps.max()))


def passes(problem: Problem, run: Run, walk: Walk) -> float:
    """Return how many times over the run read the data."""
    n_rows = problem.loss.n_cases
    # A Hessian is of all rows, whatever the batch.
    batch = n_rows if run.optimiser.uses_hessian else min(run.batch_size or n_rows, n_rows)
    return int(walk.steps[-1]) * batch / n_rows


def distances(problem: Problem, walk: Walk) -> Floats:
    """Return how far the worst coefficient is from exact, at each step recorded."""
    with np.errstate(all="ignore"):
        return problem.share_off(walk.path)


def loss_hides_the_distance(walk: Walk) -> bool:
    """Whether the loss has lain flat for the second half of the run, with θ still far off."""
    halfway = walk.losses[np.searchsorted(walk.steps, walk.steps[-1] / 2)]
    fall = walk.losses[0] - walk.losses[-1]
    is_flat = len(walk.steps) > 10 and abs(halfway - walk.losses[-1]) < 0.01 * fall
    return bool(is_flat and 0.05 < walk.share_off < math.inf)


def rate_to_stay_below(problem: Problem, run: Run) -> float:
    """Return the largest stable rate. It is infinite if there is no curvature to set one."""
    if problem.loss.is_creased:
        return math.inf
    return run.optimiser.stable_rate(problem.terrain.steepest)


def settling_rate(problem: Problem, run: Run) -> float:
    """Return the highest rate that can settle, which depends on the curvature at the minimum."""
    assert problem.optimum is not None
    steepest = problem.loss.steepest(problem.optimum)
    return run.optimiser.stable_rate(steepest) * (1 + run.decay * run.steps)
