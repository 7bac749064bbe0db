"""The descent loop, shared by every optimiser, batch size and family."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from typing import Literal

import numpy as np

from ..arrays import Floats, Indices
from .optimisers import Optimiser
from .problem import Problem

Outcome = Literal["converged", "diverged", "out of steps"]
_RUNAWAY = 1e6  # times as far from exact as at the start


@dataclass(frozen=True)
class Run:
    """How to descend. Batch, stochastic and mini-batch descent differ only in `batch_size`."""

    optimiser: Optimiser
    steps: int
    batch_size: int | None = None  # None is every row
    decay: float = 0.0  # step t uses α / (1 + decay · t)
    tolerance: float = 1e-3  # the distance from exact that counts as converged
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Trace:
    steps: Indices  # the numbers of the steps recorded, from 0 to the last
    path: Floats  # θ after each of them
    losses: Floats  # on all rows, whatever the batch size
    outcome: Outcome
    distance: float  # of the last θ from exact


def descend(
    problem: Problem, run: Run, start: Floats | None = None, *, record_every: int = 1
) -> Trace:
    """Step from `start`, or from zero, until converged, diverged or out of steps."""
    objective, optimiser = problem.objective, run.optimiser
    theta = np.zeros(problem.design.n_terms) if start is None else np.array(start, dtype=float)
    memory = optimiser.init(theta)
    recorded = {0: theta}
    distance = problem.distance(theta)
    too_far = _RUNAWAY * max(distance, 1)
    outcome: Outcome = "out of steps"
    taken = 0
    batches = _batches(objective.n_rows, run)
    with np.errstate(all="ignore"):
        while taken < run.steps and distance > run.tolerance and outcome != "diverged":
            gradient = partial(objective.gradient, rows=next(batches))
            rate = optimiser.rate / (1 + run.decay * taken)
            try:
                moved, memory = optimiser.step(theta, memory, rate, gradient, objective.hessian)
            except np.linalg.LinAlgError:
                moved = theta * np.nan
            if not moved @ moved < np.inf:
                outcome = "diverged"
                break
            theta, taken, distance = moved, taken + 1, problem.distance(moved)
            if taken % record_every == 0:
                recorded[taken] = theta
            if distance > too_far:
                outcome = "diverged"
        recorded[taken] = theta
        path = np.array(list(recorded.values()))
        losses = objective.value(path)
    if distance <= run.tolerance:
        outcome = "converged"
    return Trace(np.array(list(recorded)), path, losses, outcome, distance)


def _batches(n_rows: int, run: Run) -> Iterator[Indices | None]:
    """Pass after pass over the rows, each in a new random order."""
    if run.batch_size is None or run.batch_size >= n_rows:
        yield from repeat(None)
        return
    random = np.random.default_rng(run.seed)
    waiting = np.empty(0, dtype=np.intp)
    while True:
        # Rows left over open the next pass, so that every row weighs the same.
        if len(waiting) < run.batch_size:
            waiting = np.append(waiting, random.permutation(n_rows))
        yield waiting[: run.batch_size]
        waiting = waiting[run.batch_size :]
