"""Changes that mend a descent which fell short. Each is run before it is offered."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from ..arrays import Floats
from ..progress import Progress, quietly
from .defaults import affordable_steps, at_rate, promising_rates, with_decay
from .loop import Run, Walk, descend
from .problem import Problem

Change = Literal["standardise", "rate", "decay", "steps"]

_CLOSER = 0.8  # a run that does not converge has to cut the error to this share, or it is no help


@dataclass(frozen=True, eq=False)
class Remedy:
    """A run with one setting changed, and how its trial went."""

    change: Change
    run: Run
    walk: Walk

    @property
    def converges(self) -> bool:
        return self.walk.outcome == "converged"


def remedies(
    problem: Problem,
    run: Run,
    walk: Walk,
    standardised: tuple[Problem, Run] | None = None,
    progress: Progress = quietly,
) -> list[Remedy]:
    """Return the best of each kind of change that helped, with all else as it was in `walk`.

    `standardised` is the same descent on standardised terms, if that is worth a try. All the
    trials together take no more steps than the run itself and one of the longest affordable.
    """
    if problem.optimum is None or walk.outcome in ("converged", "trapped"):
        return []
    if run.optimiser.uses_hessian and problem.loss.is_creased:  # no setting gives it a step
        return []
    most = affordable_steps(problem, type(run.optimiser), run.batch_size)
    trials: list[tuple[Change, Problem, Run, Floats | None]] = [
        (change, problem, changed, walk.path[0]) for change, changed in _changes(problem, run, most)
    ]
    if standardised:
        trials.insert(0, ("standardise", *standardised, None))
    found: dict[Change, Remedy] = {}
    steps_left = most + run.steps
    for done, (change, posed, changed, start) in enumerate(trials):
        is_mended = any(each.converges for each in found.values())
        # A rate is tried even beside standardising, since it is the smaller change.
        wants_rate = change == "rate" and not (change in found and found[change].converges)
        if changed.steps > steps_left or (is_mended and not wants_rate):
            continue
        progress(done / len(trials))
        tried = descend(posed, replace(changed, in_full=False), start, record=(), is_ceiling=True)
        steps_left -= int(tried.steps[-1])
        if _is_better(tried, found[change].walk if change in found else walk):
            found[change] = Remedy(change, changed, tried)
    return sorted(found.values(), key=lambda each: each.walk.share_off)


def _changes(problem: Problem, run: Run, most_steps: int) -> Iterator[tuple[Change, Run]]:
    for rate in promising_rates(problem, run):
        yield "rate", at_rate(run, rate)
    if (run.batch_size is not None or problem.loss.is_creased) and not run.decay:
        yield "decay", with_decay(run)
    longer = replace(run, steps=min(max(10 * run.steps, 1_000), most_steps))
    if longer.steps > run.steps:
        yield "steps", with_decay(longer) if run.decay else longer


def _is_better(tried: Walk, than: Walk) -> bool:
    if tried.outcome != "out of steps":
        return tried.outcome == "converged"
    if not tried.losses[-1] < tried.losses[0]:
        return False
    is_closer = tried.share_off < _CLOSER * than.share_off and tried.losses[-1] < than.losses[-1]
    return than.outcome == "diverged" or bool(is_closer)
