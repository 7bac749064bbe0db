"""What the Hessian foretells about descent, and measures of a run that has ended."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .loop import Run, Trace
from .problem import Problem
from .rules import GradientDescent

_STEP_COUNTS_TRIED = 20_000


@dataclass(frozen=True)
class Outlook:
    """For plain gradient descent on all rows. Exact for squared error, a guide for log-loss."""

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
    """Each step shrinks the error along a direction of curvature λ by |1 − αλ|.

    For squared error that gives θ at any step without taking it. For log-loss it is an estimate.
    """
    assert problem.optimum is not None
    if problem.share_off(start) <= tolerance:
        return 0
    curvatures, directions = np.linalg.eigh(problem.objective.hessian(problem.optimum))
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


def passes(problem: Problem, run: Run, trace: Trace) -> float:
    """How many times over the run read the data."""
    n_rows = problem.objective.n_cases
    # A Hessian is of all rows, whatever the batch.
    batch = n_rows if run.optimiser.uses_hessian else min(run.batch_size or n_rows, n_rows)
    return int(trace.steps[-1]) * batch / n_rows


def distances(problem: Problem, trace: Trace) -> Floats:
    with np.errstate(all="ignore"):
        return problem.share_off(trace.path)


def loss_hides_the_distance(trace: Trace) -> bool:
    """The loss curve has lain flat for the second half of the run, yet θ is still far off."""
    halfway = trace.losses[np.searchsorted(trace.steps, trace.steps[-1] / 2)]
    fall = trace.losses[0] - trace.losses[-1]
    is_flat = len(trace.steps) > 10 and abs(halfway - trace.losses[-1]) < 0.01 * fall
    return bool(is_flat and 0.05 < trace.share_off < math.inf)


def settling_rate(problem: Problem, run: Run) -> float:
    """Log-loss is flatter at its minimum than at θ = 0, and that is where descent must settle."""
    assert problem.optimum is not None
    steepest = float(np.linalg.eigvalsh(problem.objective.hessian(problem.optimum))[-1])
    return run.optimiser.stable_rate(steepest) * (1 + run.decay * run.steps)
