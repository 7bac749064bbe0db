"""Settings for a descent that is to be watched: tens of visible steps, not one jump."""

import math
from dataclasses import replace

from ..solvers import SquaredError
from .loop import Run
from .optimisers import Adam, GradientDescent, Momentum, Newton, Optimiser
from .problem import Problem

MOST_STEPS = 100_000
_MOST_CELL_VISITS = 2e9
_EXPONENTIAL = 20  # costs about as much as this many cells
_ALL_KEPT = 400


def watchable(problem: Problem, rule: type[Optimiser], batch_size: int | None = None) -> Optimiser:
    """The rule with round settings that are stable on this problem, and unhurried."""
    terrain = problem.terrain
    if rule is Newton:
        return Newton(1.0 if batch_size is None else 0.1)
    if rule is Adam:
        return Adam(round_down(terrain.reach / 10))
    # A step covers α·λ of the way along a direction of curvature λ: a tenth of the flattest,
    # unless that would be most of the steepest.
    rate = min(0.1 / terrain.flattest, 0.6 / terrain.steepest)
    if batch_size is not None:
        rate = min(rate, 1 / (terrain.steepest + problem.objective.steepest_row() / batch_size))
    rate = round_down(rate)
    if not issubclass(rule, Momentum):
        return rule(rate)
    # Critical damping: the most momentum that does not swing past the minimum.
    momentum = min((1 - math.sqrt(rate * terrain.flattest)) ** 2, 0.95)
    if batch_size is not None:
        rate = round_down(rate * (1 - momentum))  # momentum adds up the noise too
    return rule(rate, round(momentum, 2))


def promising_rates(problem: Problem, run: Run) -> list[float]:
    """Round rates to try in place of one that diverged or crawled, the likeliest first."""
    terrain, optimiser = problem.terrain, run.optimiser
    rate = watchable(problem, type(optimiser), run.batch_size).rate
    if type(optimiser) is GradientDescent and run.batch_size is None:
        best = GradientDescent.fastest(terrain).rate
        rate = min(best, 0.9 * optimiser.stable_rate(terrain.steepest))
    rates = (round_down(rate * factor) for factor in (1, 3, 0.1, 0.01))
    return [each for each in rates if each != optimiser.rate]


def at_rate(run: Run, rate: float) -> Run:
    return replace(run, optimiser=replace(run.optimiser, rate=rate))


def with_decay(run: Run) -> Run:
    """The rate falls to a tenth of itself by the last step."""
    return replace(run, decay=9 / run.steps)


def affordable_steps(problem: Problem, rule: type[Optimiser], batch_size: int | None = None) -> int:
    """As many steps as take a few seconds at most."""
    p = problem.design.n_terms
    rows = p if isinstance(problem.objective, SquaredError) else problem.design.n_rows
    cells, fewest = max(rows, batch_size or 0) * (p + _EXPONENTIAL), 100
    if rule is Newton:
        cells, fewest = cells * p, 20
    return int(min(max(round_down(_MOST_CELL_VISITS / cells), fewest), MOST_STEPS))


def steps_to_keep(last: int) -> list[int]:
    """Every step of a short run; of a long one the first hundred, then ever fewer.

    The gaps are odd, so that a path which zigzags is still seen on both sides of its valley.
    """
    if last <= _ALL_KEPT:
        return list(range(last + 1))
    kept, gap = list(range(100)), 5
    while 20 * gap < last:
        kept += range(20 * gap, min(100 * gap, last), gap)
        gap *= 5
    return [*kept, last]


def round_down(value: float) -> float:
    """To one significant digit; a value within rounding of a round number counts as that."""
    mantissa, exponent = f"{value:.8e}".split("e")
    return float(f"{mantissa[0]}e{exponent}")
