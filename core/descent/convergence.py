"""What the Hessian foretells about descent, and what to make of a run that has ended."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..solvers import describe_separation
from ..wording import compact, counted, listing
from .loop import Run, Trace
from .optimisers import Adam, GradientDescent, Newton
from .problem import Problem

_ILL_CONDITIONED = 1_000
_STEP_COUNTS_TRIED = 20_000


@dataclass(frozen=True)
class Outlook:
    """For plain gradient descent on all rows. Exact for squared error, a guide for log-loss."""

    stable_rate: float  # 2 / λmax
    best_rate: float  # 2 / (λmin + λmax)
    condition: float  # κ = λmax / λmin


@dataclass(frozen=True)
class Verdict:
    title: str
    text: str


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
    steps = np.unique(np.ceil(np.geomspace(1, min(enough, 1e300), _STEP_COUNTS_TRIED)))[:, None]
    left = np.exp(steps * shrinking) * np.where(pulls > 1, -1.0, 1.0) ** steps
    has_arrived = np.abs(left @ shares.T).max(axis=1) <= tolerance
    return float(steps[has_arrived].min(initial=steps.max()))


def passes(problem: Problem, run: Run, trace: Trace) -> float:
    """How many times over the run read the data."""
    n_rows = problem.objective.n_rows
    # Newton's Hessian is of all rows, whatever the batch.
    batch = n_rows if isinstance(run.optimiser, Newton) else min(run.batch_size or n_rows, n_rows)
    return int(trace.steps[-1]) * batch / n_rows


def distances(problem: Problem, trace: Trace) -> Floats:
    with np.errstate(all="ignore"):
        return np.array([problem.share_off(theta) for theta in trace.path])


def verdict(problem: Problem, run: Run, trace: Trace) -> Verdict:
    steps = counted(int(trace.steps[-1]), "step")
    if problem.optimum is None:
        return Verdict(
            "No minimum",
            f"After {steps} the loss is {compact(trace.losses[-1])}, and there is no bottom for "
            f"it to reach. {describe_separation(problem.design)}",
        )
    if trace.outcome == "converged":
        return Verdict(
            "Converged",
            f"After {steps} every coefficient is within {percent(run.tolerance)} of its exact "
            f"value, and the loss has gone from {compact(trace.losses[0], 4)} to "
            f"{compact(trace.losses[-1], 4)}.{_about_zeros(problem)}",
        )
    if trace.outcome == "diverged":
        return Verdict("Diverged", _why_diverged(problem, run) + _growth(trace))
    worst = problem.design.labels[problem.shares_off(trace.path[-1]).argmax()]
    return Verdict(
        "Out of steps",
        f"Not converged: after {steps} the worst coefficient, that of {worst}, is still "
        f"{percent(trace.share_off)} from its exact value.{_about_zeros(problem)} "
        f"{_why_short(problem, run, trace)}".rstrip(),
    )


def loss_hides_the_distance(trace: Trace) -> bool:
    """The loss curve has lain flat for the second half of the run, yet θ is still far off."""
    halfway = trace.losses[np.searchsorted(trace.steps, trace.steps[-1] / 2)]
    fall = trace.losses[0] - trace.losses[-1]
    is_flat = len(trace.steps) > 10 and abs(halfway - trace.losses[-1]) < 0.01 * fall
    return bool(is_flat and 0.05 < trace.share_off < math.inf)


def _about_zeros(problem: Problem) -> str:
    zeros = [problem.design.labels[term] for term in np.flatnonzero(problem.is_zero)]
    if not zeros:
        return ""
    return (
        f" For {listing(zeros)} the exact value is 0, so the share is of the size that would "
        "matter to the fit."
    )


def _why_diverged(problem: Problem, run: Run) -> str:
    rate, limit = run.optimiser.rate, run.optimiser.stable_rate(problem.terrain.steepest)
    if rate > limit:
        return (
            f"The learning rate {compact(rate, 5)} is above the largest stable rate, "
            f"{rate_limit(limit)}, so each step overshoots the valley and lands higher up the "
            "other side."
        )
    if isinstance(run.optimiser, Newton):
        return (
            "Newton's step divides by the curvature, and here some of that is too near zero to "
            "trust."
        )
    if run.batch_size is not None and limit < math.inf:
        return (
            f"The learning rate {compact(rate, 5)} is stable on all rows, but a batch of "
            f"{run.batch_size:,} can be far steeper, and there it overshoots."
        )
    return f"The learning rate {compact(rate, 5)} makes steps far longer than the way to go."


def _growth(trace: Trace) -> str:
    if not trace.losses[-1] > trace.losses[0]:
        return ""
    return (
        f" In {counted(int(trace.steps[-1]), 'step')} the loss grew from "
        f"{compact(trace.losses[0], 4)} to {compact(trace.losses[-1])}."
    )


def _why_short(problem: Problem, run: Run, trace: Trace) -> str:
    optimiser, condition = run.optimiser, outlook(problem).condition
    if optimiser.rate >= _settling_rate(problem, run) * (1 - 1e-9):
        return (
            "The learning rate is too large for it to settle: it swings from side to side of the "
            "valley."
        )
    late = trace.losses[len(trace.losses) // 2 :]
    is_restless = np.mean(np.diff(late) > 0) > 0.2 if len(late) > 5 else False
    if is_restless and run.batch_size is not None:
        return "Each batch pulls its own way, so the path jitters instead of settling."
    if is_restless and isinstance(optimiser, Adam):
        return "Adam's steps stay about α long, so it hovers."
    flat = "The loss curve has gone flat, but that is not the bottom. "
    flat *= loss_hides_the_distance(trace)
    if condition > _ILL_CONDITIONED and not isinstance(optimiser, Newton):
        return (
            f"{flat}The loss is {compact(condition)} times as curved across its valley as along "
            "it, so any rate that is safe across it crawls along it."
        )
    return flat


def _settling_rate(problem: Problem, run: Run) -> float:
    """Log-loss is flatter at its minimum than at θ = 0, and that is where descent must settle."""
    assert problem.optimum is not None
    steepest = float(np.linalg.eigvalsh(problem.objective.hessian(problem.optimum))[-1])
    return run.optimiser.stable_rate(steepest) * (1 + run.decay * run.steps)


def rate_limit(rate: float) -> str:
    """With digits enough to try a rate just either side of it."""
    return compact(rate, 5 if rate >= 1e-4 else 3)


def percent(share: float) -> str:
    return "< 0.001%" if share < 1e-5 else f"{compact(100 * share, 2)}%"
