"""How a descent ended and why, and what another setting did for it."""

import math
from dataclasses import dataclass

import numpy as np

from ..descent import (
    Problem,
    Remedy,
    Run,
    Walk,
    bottom_below,
    is_on_a_pass,
    loss_hides_the_distance,
    outlook,
    rate_to_stay_below,
    settling_rate,
)
from ..wording import compact, counted, listing, percentage

_ILL_CONDITIONED = 1_000
_FAR = 0.05  # a share of a coefficient


@dataclass(frozen=True)
class Verdict:
    title: str
    text: str


def verdict(problem: Problem, run: Run, walk: Walk) -> Verdict:
    """Return how the run ended, and why if it fell short."""
    steps = counted(int(walk.steps[-1]), "step")
    if problem.optimum is None:
        return Verdict(
            "No minimum",
            f"After {steps} the loss is {compact(walk.losses[-1])}, and there is no bottom for "
            f"it to reach. {problem.why_no_optimum}",
        )
    if problem.loss.is_creased and (found := _on_creases(problem, run, walk)):
        return found
    if not problem.loss.is_convex and (found := _among_valleys(problem, run, walk)):
        return found
    if walk.outcome == "converged":
        return Verdict(
            "Converged",
            f"After {steps} every coefficient is within {percentage(run.tolerance, 2)} of its "
            f"exact value, and the loss has gone from {compact(walk.losses[0], 4)} to "
            f"{compact(walk.losses[-1], 4)}.{_about_zeros(problem)}",
        )
    if walk.outcome == "diverged":
        return Verdict("Diverged", _why_diverged(problem, run) + _growth(walk))
    worst = problem.names[problem.shares_off(walk.path[-1]).argmax()]
    return Verdict(
        "Out of steps",
        f"Not converged: after {steps} the worst coefficient, that of {worst}, is still "
        f"{percentage(walk.share_off, 2)} from its exact value.{_about_zeros(problem)} "
        f"{_why_short(problem, run, walk)}".rstrip(),
    )


def _on_creases(problem: Problem, run: Run, walk: Walk) -> Verdict | None:
    """Return either of the two endings that only a creased loss has, if the run had one."""
    if walk.outcome == "diverged" and run.optimiser.uses_hessian:
        return Verdict(
            "No step",
            f"{run.optimiser.title}'s step divides by the curvature, and absolute error has none: "
            "it is flat between its creases. Choose another optimiser.",
        )
    if walk.outcome == "converged" and walk.share_off > run.tolerance:
        return Verdict(
            "Converged",
            f"The loss is {compact(walk.losses[-1], 4)}, the least possible. Its floor is level, "
            "so these coefficients fit just as well as the exact ones that are marked.",
        )
    return None


def _among_valleys(problem: Problem, run: Run, walk: Walk) -> Verdict | None:
    """Return any of the endings that only a loss with several valleys has, if the run had one."""
    steps, loss = counted(int(walk.steps[-1]), "step"), walk.losses[-1]
    least, end = problem.least_loss or 0.0, walk.path[-1]
    if np.isnan(loss):
        when = f"After {steps} it reached values" if walk.steps[-1] else "It starts at values"
        return Verdict(
            "Undefined",
            f"{when} for which the curve cannot be worked out on some row, so there is no slope "
            "to follow. Try another start, or a smaller rate.",
        )
    if walk.outcome == "diverged" and run.optimiser.uses_hessian:
        return Verdict(
            "Diverged",
            f"{run.optimiser.title}’s step trusts the bowl that it sees from where it stands, and "
            "here that bowl has no bottom nearby. Try another start.",
        )
    if walk.outcome == "diverged" or walk.share_off <= run.tolerance:
        return None
    place = listing(
        f"{name} = {compact(value, 4)}"
        for name, value in zip(problem.names, problem.in_original_units(end), strict=True)
    )
    if walk.outcome == "converged":
        return Verdict(
            "Converged",
            f"After {steps} it settled at {place}. These are not the marked values, but they fit "
            f"just as well: the loss is {compact(loss, 4)}, the least possible.",
        )
    if loss < least * (1 - 1e-6):
        return Verdict(
            "Past the fit",
            f"After {steps} it is at {place}, where the loss is {compact(loss, 4)}, below the "
            f"fit’s {compact(least, 4)}. The fit keeps within any bounds, and to waves that the "
            "rows can show. Descent does not.",
        )
    losses = f"the loss is {compact(loss, 4)}, and the least possible is {compact(least, 4)}"
    if walk.outcome == "trapped":
        return Verdict(
            "Wrong valley",
            f"After {steps} it settled at {place}: {losses}. Every way out is uphill, so more "
            "steps will not help. Start somewhere else.",
        )
    said = _why_astray(problem, run, walk)
    return Verdict("Out of steps", f"After {steps} {losses}. {said}") if said else None


def _why_astray(problem: Problem, run: Run, walk: Walk) -> str:
    """Return why a run that is still going will not reach the best fit, or nothing if it may."""
    end, limit = walk.path[-1], settling_rate(problem, run)
    if run.optimiser.rate > limit:
        return (
            f"The learning rate is too large: above {rate_limit(limit)} it cannot settle, even in "
            "the best fit’s valley."
        )
    if run.optimiser.uses_hessian and is_on_a_pass(problem, end):
        return (
            f"It has stopped on a ridge: {run.optimiser.title}’s step seeks level ground, whether "
            "that is a bottom or not. Start somewhere else."
        )
    onward = bottom_below(problem, end)
    if onward.outcome == "trapped" and onward.losses[-1] > (problem.least_loss or 0.0):
        floor = compact(onward.losses[-1], 4)
        return f"It is in a wrong valley, whose floor is at {floor}. Start somewhere else."
    if onward.share_off > _FAR and onward.outcome != "converged":
        return "From here, going downhill does not soon lead to the best fit. Start somewhere else."
    return ""


def _about_zeros(problem: Problem) -> str:
    zeros = [problem.names[term] for term in np.flatnonzero(problem.is_zero)]
    if not zeros:
        return ""
    return (
        f" For {listing(zeros)} the exact value is 0, so the share is of the size that would "
        "matter to the fit."
    )


def _why_diverged(problem: Problem, run: Run) -> str:
    rate, limit = run.optimiser.rate, rate_to_stay_below(problem, run)
    if rate > limit:
        return (
            f"The learning rate {compact(rate, 5)} is above the largest stable rate, "
            f"{rate_limit(limit)}, so each step overshoots the valley and lands higher up the "
            "other side."
        )
    if run.optimiser.uses_hessian:
        return (
            f"{run.optimiser.title}'s step divides by the curvature, and here some of that is too "
            "near zero to trust."
        )
    if run.batch_size is not None and limit < math.inf:
        return (
            f"The learning rate {compact(rate, 5)} is stable on all rows, but a batch of "
            f"{run.batch_size:,} can be far steeper, and there it overshoots."
        )
    return f"The learning rate {compact(rate, 5)} makes steps far longer than the way to go."


def _growth(walk: Walk) -> str:
    if not walk.losses[-1] > walk.losses[0]:
        return ""
    first, last = walk.losses[[0, -1]]
    end = compact(last) if last < math.inf else "more than a computer can hold"
    steps = counted(int(walk.steps[-1]), "step")
    return f" In {steps} the loss grew from {compact(first, 4)} to {end}."


def _why_short(problem: Problem, run: Run, walk: Walk) -> str:
    if problem.loss.is_creased:
        return _why_short_of_the_corner(walk)
    optimiser, condition = run.optimiser, outlook(problem).condition
    if optimiser.rate >= settling_rate(problem, run) * (1 - 1e-9):
        swings = (
            "The learning rate is too large for it to settle: it swings from side to side of the "
            "valley."
        )
        if problem.loss.growth != "linear":
            return swings
        return f"{swings} It cannot run away, since the slope of log-loss has a limit."
    late = walk.losses[len(walk.losses) // 2 :]
    is_restless = np.mean(np.diff(late) > 0) > 0.2 if len(late) > 5 else False
    if is_restless and run.batch_size is not None:
        return "Each batch pulls its own way, so the path jitters instead of settling."
    if is_restless and optimiser.stable_rate(1.0) == math.inf:
        return f"{optimiser.title}'s steps stay about α long, so it hovers."
    flat = ""
    if loss_hides_the_distance(walk):
        flat = "The loss curve has gone flat, but that is not the bottom. "
    if condition > _ILL_CONDITIONED and not optimiser.uses_hessian:
        return (
            f"{flat}The loss is {compact(condition)} times as curved across its valley as along "
            "it, so any rate that is safe across it crawls along it."
        )
    return flat


def _why_short_of_the_corner(walk: Walk) -> str:
    late = walk.losses[len(walk.losses) // 2 :]
    if np.any(np.diff(late) > 0):
        return (
            "The minimum is a corner, so the slope does not fade near it. Steps stay long, and hop "
            "to and fro across the creases."
        )
    return "It is still going downhill."


def rate_limit(rate: float) -> str:
    """Return the rate with digits enough to try one just either side of it."""
    return compact(rate, 5 if rate >= 1e-4 else 3)


def remedy_sentence(remedy: Remedy, start: str = "zero") -> str:
    """Return what was changed, and how its trial ended."""
    rate, walk = compact(remedy.run.optimiser.rate), remedy.walk
    how = {
        "standardise": f"Standardised, from {start} and at a rate of {rate},",
        "rate": f"At a rate of {rate}",
        "decay": "With a decaying rate",
        "steps": f"Given {counted(remedy.run.steps, 'step')}",
    }[remedy.change]
    if remedy.converges:
        return f"{how} it converges in {counted(int(walk.steps[-1]), 'step')}."
    return f"{how} it does better, but still ends {percentage(walk.share_off, 2)} off."
