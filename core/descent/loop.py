"""The descent loop, shared by every optimiser, batch size and family."""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from itertools import islice, repeat
from typing import Literal

import numpy as np

from ..arrays import Floats, Indices
from ..progress import watched
from .loss import Derivative, Loss
from .optimiser import Optimiser, Update
from .problem import Problem

# A run is "trapped" at the bottom of a valley that is not the exact answer's.
Outcome = Literal["converged", "trapped", "diverged", "out of steps"]
Measure = Callable[[Problem, Floats], Floats]
_JUDGED_AT_ONCE, _CHEAP_CELLS = 64, 1_000
_RUNAWAY = 1e6  # times as far from exact as at the start


@dataclass(frozen=True)
class Run:
    """How to descend. Batch, stochastic and mini-batch descent differ only in `batch_size`."""

    optimiser: Optimiser
    steps: int
    batch_size: int | None = None  # None is every row
    decay: float = 0.0  # step t uses α / (1 + decay · t)
    tolerance: float = 1e-3  # converged: every coefficient is within this share of exact
    seed: int = 0
    in_full: bool = False  # it takes every step, even once it has converged


@dataclass(frozen=True, eq=False)
class Walk:
    """Where a run went, and how it ended."""

    steps: Indices  # the numbers of the steps recorded, from 0 to the last
    path: Floats  # θ after each of them
    losses: Floats  # on all rows, whatever the batch size
    outcome: Outcome
    share_off: float  # of the worst coefficient, at the last θ
    updates: tuple[Update, ...]  # the step that leaves each θ; the last of them was not taken


def descend(
    problem: Problem,
    run: Run,
    start: Floats | None = None,
    *,
    record: Container[int] | None = None,
    measure: Measure = Problem.share_off,
    is_ceiling: bool = False,
) -> Walk:
    """Step from `start`, or the problem's own, until converged, diverged or out of steps.

    The first and last steps are always recorded; `record` says which others, by default all.
    `measure` is what the tolerance applies to. `is_ceiling` says that `run.steps` lies far past
    any arrival, so that progress cannot be measured against it.
    """
    theta = np.array(problem.start if start is None else start, dtype=float)
    recorded = {}
    with np.errstate(all="ignore"):
        judged = _judged(problem, run, theta, measure)
        total = None if is_ceiling else run.steps
        for taken, (update, has_arrived, is_lost) in enumerate(watched(judged, total)):
            outcome = _outcome(run, taken, has_arrived, is_lost)
            if outcome or taken == 0 or record is None or taken in record:
                recorded[taken] = update
            if outcome:
                break
        path = np.array([update.theta for update in recorded.values()])
        losses, share_off = problem.loss.value(path), float(problem.share_off(path[-1]))
    assert outcome is not None
    if outcome == "out of steps" and _is_running_away(problem, run, losses):
        outcome = "diverged"
    if outcome == "out of steps" and _is_on_a_level_floor(problem, losses[-1]):
        outcome = "converged"
    is_elsewhere = not problem.loss.is_convex and share_off > run.tolerance
    if outcome == "converged" and is_elsewhere and not problem.is_as_good(path[-1]):
        outcome = "trapped"
    return Walk(np.array(list(recorded)), path, losses, outcome, share_off, (*recorded.values(),))


def _judged(
    problem: Problem, run: Run, theta: Floats, measure: Measure
) -> Iterator[tuple[Update, bool, bool]]:
    """Yield each update, with whether θ has arrived and whether it is lost."""
    cells = (run.batch_size or problem.loss.rows_per_step) * problem.n_terms
    # Cheap steps are judged many at once, or judging them would be most of the work.
    is_cheap = cells < _CHEAP_CELLS and not run.optimiser.uses_hessian
    updates = _updates(problem.loss, run, theta)
    too_far = _RUNAWAY * max(float(problem.distance(theta)), 1)
    while some := list(islice(updates, _JUDGED_AT_ONCE if is_cheap else 1)):
        path = np.array([some[0].theta, *(each.moved for each in some)])
        thetas, moved = path[:-1], path[1:]
        has_arrived = measure(problem, thetas) <= run.tolerance
        if not problem.loss.is_convex:
            has_arrived |= problem.is_at_a_bottom(thetas, run.tolerance)
        is_lost = (problem.distance(thetas) > too_far) | ~np.isfinite((moved**2).sum(axis=1))
        yield from zip(some, has_arrived.tolist(), is_lost.tolist(), strict=True)


def _updates(loss: Loss, run: Run, theta: Floats) -> Iterator[Update]:
    optimiser = run.optimiser
    memory = optimiser.init(theta)
    used = None

    def gradient(at: Floats) -> Floats:
        nonlocal used
        used = batch_gradient(at)
        return used

    for taken, batch_gradient in enumerate(_gradients(loss, run)):  # noqa: B007
        rate = optimiser.rate / (1 + run.decay * taken)
        try:
            moved, next_memory = optimiser.step_on(loss, theta, memory, rate, gradient)
        except np.linalg.LinAlgError:
            moved, next_memory = theta * np.nan, memory
        assert used is not None
        yield Update(theta, memory, rate, used, moved, next_memory)
        theta, memory = moved, next_memory


def _outcome(run: Run, taken: int, has_arrived: bool, is_lost: bool) -> Outcome | None:
    if has_arrived and (taken >= run.steps or not run.in_full):
        return "converged"
    if is_lost:
        return "diverged"
    return "out of steps" if taken >= run.steps else None


def _is_running_away(problem: Problem, run: Run, losses: Floats) -> bool:
    """Whether a quadratic loss has begun to rise past the stable rate, and so always will."""
    return bool(
        problem.loss.is_quadratic
        and not run.decay
        and run.optimiser.rate > run.optimiser.stable_rate(problem.terrain.steepest)
        and losses[-1] > losses.min() * (1 + 1e-9)
    )


def _is_on_a_level_floor(problem: Problem, loss: float) -> bool:
    """Whether θ is at a minimum of a creased loss that has many, though not at `optimum`."""
    return problem.loss.is_creased and loss <= (problem.least_loss or 0.0) * (1 + 1e-12)


def _gradients(loss: Loss, run: Run) -> Iterator[Derivative]:
    """Return the gradient that each step uses: of all the cases, or of its own batch."""
    if run.batch_size is None or run.batch_size >= loss.n_cases:
        return repeat(loss.gradient)
    return loss.batches(run.batch_size, np.random.default_rng(run.seed))
