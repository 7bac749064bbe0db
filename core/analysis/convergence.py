"""What the Hessian foretells about descent, and what to make of a run that has ended."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..solvers.descent import Run, Trace
from ..solvers.objectives import SquaredError
from ..solvers.optimisers import Adam, GradientDescent, Newton
from ..solvers.problem import Problem
from ..solvers.tuning import working_rate
from ..wording import compact, counted
from .separation import describe_separation

_ILL_CONDITIONED = 1_000


@dataclass(frozen=True)
class Outlook:
    """For plain gradient descent on all rows. Exact for squared error, a guide for log-loss."""

    stable_rate: float  # 2 / λmax
    best_rate: float  # 2 / (λmin + λmax)
    condition: float  # κ = λmax / λmin
    flattest: float
    steepest: float

    def steps_to_expect(self, rate: float, distance: float, tolerance: float) -> float:
        """Each step shrinks the error along a direction of curvature λ by |1 − αλ|."""
        if distance <= tolerance:
            return 0
        gain = min(rate * self.flattest, 2 - rate * self.steepest)  # 1 − the worst |1 − αλ|
        if gain <= 0:
            return math.inf
        return float(np.ceil(math.log(tolerance / distance) / math.log1p(-min(gain, 1 - 1e-16))))


@dataclass(frozen=True)
class Verdict:
    title: str
    text: str
    better_rate: float | None = None


def outlook(problem: Problem) -> Outlook:
    terrain = problem.terrain
    best = GradientDescent.fastest(terrain)
    return Outlook(
        best.stable_rate(terrain.steepest),
        best.rate,
        terrain.steepest / terrain.flattest,
        terrain.flattest,
        terrain.steepest,
    )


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
            f"After {steps} the coefficients are within {percent(run.tolerance)} of the exact "
            f"ones, and the loss has gone from {compact(trace.losses[0], 4)} to "
            f"{compact(trace.losses[-1], 4)}.",
        )
    better = working_rate(problem, run)
    if trace.outcome == "diverged":
        return _diverged(problem, run, trace, better)
    cause, helps = _why_short(problem, run, trace, better)
    return Verdict(
        "Out of steps",
        f"Not converged: after {steps} the coefficients are still {percent(trace.distance)} "
        f"from the exact ones. {cause}",
        better if helps else None,
    )


def loss_hides_the_distance(trace: Trace) -> bool:
    """The loss curve has lain flat for the second half of the run, yet θ is still far off."""
    halfway = trace.losses[np.searchsorted(trace.steps, trace.steps[-1] / 2)]
    fall = trace.losses[0] - trace.losses[-1]
    is_flat = len(trace.steps) > 10 and abs(halfway - trace.losses[-1]) < 0.01 * fall
    return bool(is_flat and 0.05 < trace.distance < math.inf)


def _diverged(problem: Problem, run: Run, trace: Trace, better: float) -> Verdict:
    rate, limit = run.optimiser.rate, run.optimiser.stable_rate(problem.terrain.steepest)
    if rate > limit:
        cause = (
            f"The learning rate {compact(rate, 5)} is above the largest stable rate, "
            f"{rate_limit(limit)}, so each step overshoots the valley and lands higher up the "
            "other side."
        )
    elif isinstance(run.optimiser, Newton):
        return Verdict(
            "Diverged",
            "Newton's step divides by the curvature, and here some of that is too near zero to "
            "trust. Standardise, start nearer the minimum, or use a rate below 1.",
        )
    elif run.batch_size is not None and limit < math.inf:
        cause = (
            f"The learning rate {compact(rate, 5)} is stable on all rows, but a batch of "
            f"{run.batch_size:,} can be far steeper, and there it overshoots."
        )
    else:
        cause = f"The learning rate {compact(rate, 5)} makes steps far longer than the way to go."
    growth = ""
    if trace.losses[-1] > trace.losses[0]:
        growth = (
            f" In {counted(int(trace.steps[-1]), 'step')} the loss grew from "
            f"{compact(trace.losses[0], 4)} to {compact(trace.losses[-1])}."
        )
    slowly = ", though slowly in so narrow a valley"
    slowly *= outlook(problem).condition > _ILL_CONDITIONED
    return Verdict(
        "Diverged", f"{cause}{growth} A rate of {compact(better)} works{slowly}.", better
    )


def _why_short(problem: Problem, run: Run, trace: Trace, better: float) -> tuple[str, bool]:
    """The cause, and whether the rate `better` would help."""
    optimiser, condition = run.optimiser, outlook(problem).condition
    if optimiser.rate >= _settling_rate(problem, run) * (1 - 1e-9):
        return (
            "The learning rate is too large for it to settle: it swings from side to side of the "
            f"valley. A rate of {compact(better)} works.",
            True,
        )
    late = trace.losses[len(trace.losses) // 2 :]
    is_restless = np.mean(np.diff(late) > 0) > 0.2 if len(late) > 5 else False
    if is_restless and run.batch_size is not None:
        cure = "More steps" if run.decay else "A decaying rate"
        return (
            "Each batch pulls its own way, so the path jitters instead of settling. "
            f"{cure} or larger batches would bring it closer.",
            False,
        )
    if is_restless and isinstance(optimiser, Adam):
        return "Adam's steps stay about α long, so it hovers. A smaller rate gets closer.", False
    flat = "The loss curve has gone flat, but that is not the bottom. "
    flat *= loss_hides_the_distance(trace)
    if condition > _ILL_CONDITIONED and not isinstance(optimiser, Newton):
        return (
            f"{flat}The loss is {compact(condition)} times as curved across its valley as along "
            "it, so any rate that is safe across it crawls along it.",
            better > 3 * optimiser.rate,
        )
    if better > 1.5 * optimiser.rate:
        return f"{flat}Give it more steps, or a larger rate such as {compact(better)}.", True
    return f"{flat}Give it more steps.", False


def _settling_rate(problem: Problem, run: Run) -> float:
    """Log-loss is flatter at its minimum than at θ = 0, and that is where descent must settle."""
    steepest = problem.terrain.steepest
    if not isinstance(problem.objective, SquaredError) and problem.optimum is not None:
        steepest = float(np.linalg.eigvalsh(problem.objective.hessian(problem.optimum))[-1])
    return run.optimiser.stable_rate(steepest) * (1 + run.decay * run.steps)


def rate_limit(rate: float) -> str:
    """With digits enough to try a rate just either side of it."""
    return compact(rate, 5 if rate >= 1e-4 else 3)


def percent(share: float) -> str:
    return "under 0.001%" if share < 1e-5 else f"{compact(100 * share, 2)}%"
