"""Settings for a descent that is to be watched: its rate, its length and the steps kept."""

from dataclasses import replace

from ..arrays import round_down
from .loop import Run
from .optimiser import Optimiser
from .problem import Problem

MOST_STEPS = 100_000
_MOST_CELL_VISITS = 2e9
_EXPONENTIAL = 20  # costs about as much as this many cells
_ALL_KEPT = 400


def watchable(problem: Problem, rule: type[Optimiser], batch_size: int | None = None) -> Optimiser:
    """Return the rule with its default settings for this problem."""
    return rule.watchable(problem.terrain_for(batch_size))


def promising_rates(problem: Problem, run: Run) -> list[float]:
    """Return round rates to try in place of one that failed, with the likeliest first."""
    rate = run.optimiser.promising_rate(problem.terrain_for(run.batch_size))
    rates = (round_down(rate * factor) for factor in (1, 3, 0.1, 0.01))
    return [each for each in rates if each != run.optimiser.rate]


def at_rate(run: Run, rate: float) -> Run:
    return replace(run, optimiser=replace(run.optimiser, rate=rate))


def with_decay(run: Run) -> Run:
    """Return the run with a rate that falls to a tenth of itself by the last step."""
    return replace(run, decay=9 / run.steps)


def affordable_steps(problem: Problem, rule: type[Optimiser], batch_size: int | None = None) -> int:
    """Return as many steps as take a few seconds at most."""
    p = problem.n_terms
    rows = problem.loss.rows_per_step
    cells, fewest = max(rows, batch_size or 0) * (p + _EXPONENTIAL), 100
    if rule.uses_hessian:
        cells, fewest = cells * p, 20
    return int(min(max(round_down(_MOST_CELL_VISITS / cells), fewest), MOST_STEPS))


def steps_to_keep(last: int) -> list[int]:
    """Return every step of a short run, or of a long one the first hundred and then ever fewer.

    The gaps are odd, so that a path which zigzags is still seen on both sides of its valley.
    """
    if last <= _ALL_KEPT:
        return list(range(last + 1))
    kept, gap = list(range(100)), 5
    while 20 * gap < last:
        kept += range(20 * gap, min(100 * gap, last), gap)
        gap *= 5
    return [*kept, last]
