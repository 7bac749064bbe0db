"""The descents that every course shows, found for one problem.

The curvature suggests rates. Each is tried, and a scene is given only if it shows what it says.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..progress import watched
from ..wording import compact, counted
from .convergence import outlook, settling_rate, steps_to_expect
from .defaults import affordable_steps
from .landscape import (
    Landscape,
    Plane,
    coefficient_plane,
    pair_to_draw,
    survey,
    valley_plane,
    window_on,
)
from .loop import Run, descend
from .problem import Problem
from .rules import GradientDescent
from .valleys import bottom_below, dips_along

Start = tuple[float, ...] | None  # None is the problem's own

_SLOW_STEPS, _WILD_STEPS, _USUAL_STEPS = 200, 40, 1_000
_WATCHED = 100  # the first steps, each of which is a frame
_NARROW = 100  # the condition number from which a bowl is a valley
_FEWEST_SWINGS = 6
_MOST_TRIALS = 4
_WALL = 8  # a start up the wall is this many times as far off as the usual one
_VISIBLE, _MOVED, _FAR = 0.02, 0.05, 0.1  # shares of the chart's width


@dataclass(frozen=True)
class StagedRun:
    """A run of plain gradient descent on all rows, for a problem that has a minimum."""

    run: Run
    start: Start = None  # up the valley's wall, if there is nothing to see from the usual one
    plane: Plane | None = None  # where it can be seen, if it cannot on the usual plane


def too_slow(problem: Problem) -> StagedRun:
    """Return a run that goes downhill, and is nowhere near the minimum when its steps run out."""
    _refuse_if_at_the_minimum(problem)
    share = 1_000 if problem.loss.is_creased else 100  # on a facet, steps never shorten
    return StagedRun(_plain(problem, _rounded(_smooth_rate(problem) / share), _SLOW_STEPS))


def just_right(problem: Problem) -> StagedRun:
    """Return a run that arrives without turning back."""
    _refuse_if_at_the_minimum(problem)
    if problem.loss.is_creased:
        return _into_the_corner(problem)
    run = _arrival(problem, _straight_rate(problem))
    if run:
        return StagedRun(run)
    raise InputError(
        f"The loss is {compact(outlook(problem).condition)} times as curved across its valley as "
        "along it, so a rate that goes straight down needs more than the "
        f"{counted(_most_steps(problem), 'step')} allowed. Press Race to see other optimisers try."
    )


def zigzag(problem: Problem) -> StagedRun:
    """Return a run that is seen to swing from side to side, and never beats `just_right`."""
    _refuse_if_at_the_minimum(problem)
    if problem.loss.is_creased:
        return _across_the_creases(problem)
    straight = _arrival(problem, _straight_rate(problem))
    to_beat = straight.steps if straight else _most_steps(problem)
    for start in (None, _up_the_wall(problem)):
        for rate in _swinging_rates(problem, start, to_beat):
            scene = _where_seen(problem, StagedRun(_plain(problem, rate, _WATCHED), start), _swings)
            if not scene:
                continue
            run = _arrival(problem, rate, start)
            if run is None:
                return replace(scene, run=_plain(problem, rate, _SLOW_STEPS))
            if run.steps > to_beat:
                return replace(scene, run=run)
    raise InputError("No rate near the stable limit makes swings that are wide enough to see.")


def diverge(problem: Problem) -> StagedRun:
    """Return a run that climbs above its start."""
    _refuse_if_at_the_minimum(problem)
    # Any other loss may flatten away from its minimum, and so needs a harder push.
    pushes = (1.1, 2, 5) if problem.loss.is_quadratic else (5, 20, 100)
    for push in pushes:
        run = _plain(problem, _rounded(push * _settling_rate(problem)), _WILD_STEPS)
        walk = descend(problem, run)
        if walk.losses[-1] > walk.losses[0]:
            return StagedRun(run)
    raise InputError("Even at a far larger rate, the loss does not climb above its start.")


def valley(problem: Problem) -> StagedRun:
    """Return a run that is seen to drop into a narrow valley, and to crawl along it."""
    _refuse_if_at_the_minimum(problem)
    ahead = outlook(problem)
    if ahead.condition > _NARROW:
        rate = _rounded(0.92 * ahead.stable_rate)
        for start in (None, _up_the_wall(problem)):
            opening = StagedRun(_plain(problem, rate, _WATCHED), start)
            if scene := _where_seen(problem, opening, _crawls):
                return replace(scene, run=_plain(problem, rate, _USUAL_STEPS))
    said = "Even in their own units the terms make no valley that descent is seen to crawl along."
    if problem.loss.is_creased:
        raise InputError(said)
    raise InputError(f"{said} The condition number is {compact(ahead.condition)}.")


def wrong_valley(problem: Problem) -> StagedRun:
    """Return a run that settles at the bottom of a valley which is not the lowest."""
    run = _plain(problem, _rounded(1.6 * _smooth_rate(problem)), 3 * _USUAL_STEPS)
    for start in watched(islice(_starts_in_wrong_valleys(problem), 3)):
        walk = descend(problem, run, np.array(start), record=(), is_ceiling=True)
        if walk.outcome == "trapped":
            return StagedRun(replace(run, steps=int(walk.steps[-1])), start)
    raise InputError(
        "No other valley was found in which descent settles. A wave, such as a*sin(w*x), has many."
    )


def _starts_in_wrong_valleys(problem: Problem) -> Iterator[Start]:
    """Yield starts a little way up the side of a dip, and then some far along each axis."""
    dips = max((dips_along(problem, term) for term in range(problem.n_terms)), key=len)
    ways = [*1.1 * (dips[:_MOST_TRIALS] - _minimum(problem))]
    ways += [way for share in (0.5, -0.5, 0.9, -0.9) for way in np.diag(share * problem.extent)]
    for way in ways:
        start = tuple(_rounded(each, 4) for each in _minimum(problem) + way)
        below = bottom_below(problem, np.array(start))
        if below.outcome == "trapped" and below.losses[-1] > (problem.least_loss or 0.0):
            yield start


def _into_the_corner(problem: Problem) -> StagedRun:
    """Return the run with the longest steps that still land on a creased loss's minimum."""
    for share in (3, 10, 30, 100, 300):
        run = _plain(problem, _rounded(_smooth_rate(problem) / share, 1), _USUAL_STEPS + 30 * share)
        walk = descend(problem, run, record=(), is_ceiling=True)
        if walk.outcome == "converged":
            return StagedRun(replace(run, steps=int(walk.steps[-1])))
    raise InputError(
        "At every rate tried, descent hops across the creases or crawls along one, and does not "
        "land on the corner. Try Let the rate decay, under More settings."
    )


def _across_the_creases(problem: Problem) -> StagedRun:
    for push in (1, 2, 4, 8):
        run = _plain(problem, _rounded(push * _smooth_rate(problem)), _WILD_STEPS)
        if scene := _where_seen(problem, StagedRun(run), _swings):
            return scene
    raise InputError("No rate that was tried makes hops that are wide enough to see.")


def _refuse_if_at_the_minimum(problem: Problem) -> None:
    if problem.share_off(_theta(problem, None)) <= Run.tolerance:
        exact = "is exact already" if problem.start.any() else "is 0"
        raise InputError(f"Every coefficient {exact}, so descent starts at the minimum.")


def _smooth_rate(problem: Problem) -> float:
    """Return 1 / (λmin + λmax), which cannot overshoot even in the steepest direction."""
    return outlook(problem).best_rate / 2


def _straight_rate(problem: Problem) -> float:
    """Return the smooth rate, or a few times that if the loss flattens enough to bear it."""
    rate = _smooth_rate(problem)
    while 4 * rate < _settling_rate(problem) and not _turns_back(problem, _rounded(2 * rate)):
        rate *= 2
    return _rounded(rate)


def _turns_back(problem: Problem, rate: float) -> bool:
    moves = np.diff(descend(problem, _plain(problem, rate, _WATCHED)).path, axis=0)
    return bool(np.any(np.sum(moves[:-1] * moves[1:], axis=1) < 0))


def _settling_rate(problem: Problem) -> float:
    return settling_rate(problem, Run(GradientDescent(1.0), 1))


def _swinging_rates(problem: Problem, start: Start, fewest_steps: int) -> list[float]:
    """Return rates from 0.92 of the limit upwards that should need more than these steps."""
    limit, gaps = _settling_rate(problem), 0.08 / 2 ** np.arange(16)
    # The nearer a rate is to the limit, the more digits it takes to stay under it.
    rates = (_rounded((1 - gap) * limit, math.ceil(-math.log10(gap / 8))) for gap in gaps)
    slow = (rate for rate in rates if _expected_steps(problem, rate, start) > fewest_steps)
    # Any other loss may swing only once it is past the limit, without running away.
    pushes = () if problem.loss.is_quadratic else (1.1, 1.3, 1.6, 2)
    return [*islice(slow, _MOST_TRIALS), *(_rounded(push * limit) for push in pushes)]


def _up_the_wall(problem: Problem) -> Start:
    """Return a start beside the usual one in the steepest direction, high up the valley's wall."""
    across = np.array(valley_plane(problem, _minimum(problem)).directions[-1])
    units, way = problem.units, _minimum(problem) - problem.start
    whole_way = max(units.reach, float(np.linalg.norm(units.to_standard @ way)))
    length = _WALL * whole_way / np.linalg.norm(units.to_standard @ across)
    return tuple(_rounded(each, 3) for each in problem.start - length * across)


def _arrival(problem: Problem, rate: float, start: Start = None) -> Run | None:
    """Return the run that ends as it converges, or None if that takes too many steps."""
    if _expected_steps(problem, rate, start) > _most_steps(problem):
        return None
    longest = _plain(problem, rate, _most_steps(problem))
    walk = descend(problem, longest, _theta(problem, start), record=(), is_ceiling=True)
    return replace(longest, steps=int(walk.steps[-1])) if walk.outcome == "converged" else None


def _expected_steps(problem: Problem, rate: float, start: Start) -> float:
    return steps_to_expect(problem, _theta(problem, start), rate, Run.tolerance)


def _where_seen(
    problem: Problem, scene: StagedRun, shows: Callable[[Landscape, Floats], bool]
) -> StagedRun | None:
    """Return the scene on the first plane whose chart `shows` it, or None if none does."""
    optimum, walk = _minimum(problem), descend(problem, scene.run, _theta(problem, scene.start))
    if walk.outcome == "diverged":
        return None
    for tried, plane in enumerate(_planes(problem, optimum, walk.path)):
        window = window_on(problem, plane, optimum, [walk], to_scale=problem.is_drawn_to_scale)
        if shows(survey(problem, window, points=9), plane.position_of(walk.path)):
            return replace(scene, plane=plane if tried else None)
    return None


def _planes(problem: Problem, optimum: Floats, path: Floats) -> Iterator[Plane]:
    """Yield the usual plane, some that hold the coefficient that moves most, and the valley's."""
    yield coefficient_plane(optimum, pair_to_draw(problem, optimum))
    if len(optimum) > 2:
        furthest, *others = np.argsort(-np.abs(np.diff(path, axis=0)).sum(axis=0)).tolist()
        for other in others[:_MOST_TRIALS]:
            yield coefficient_plane(optimum, sorted([furthest, other]))
        yield valley_plane(problem, optimum)


def _swings(chart: Landscape, path: Floats) -> bool:
    """Whether the path turns back again and again, by steps long enough to see."""
    moves = np.diff(path, axis=0) / chart.window.widths
    turns_back = np.sum(moves[:-1] * moves[1:], axis=1) < 0
    is_visible = np.linalg.norm(moves[1:], axis=1) > _VISIBLE
    return bool(np.sum(turns_back & is_visible) >= _FEWEST_SWINGS)


def _crawls(chart: Landscape, path: Floats) -> bool:
    """Whether the path is seen to move, and ends far from the minimum yet hardly above it."""
    widths, middle = chart.window.widths, np.mean(chart.window.limits, axis=1)
    moved = np.linalg.norm((path - path[0]) / widths, axis=1).max()
    left = np.linalg.norm((path[-1] - middle) / widths)
    lowest = chart.losses.min()
    height = (chart.loss_at(path[-1:])[0] - lowest) / (np.median(chart.losses) - lowest)
    # In a round bowl the height would be five times the square of the distance.
    return bool(moved > _MOVED and left > _FAR and height < 1.5 * left**2)


def _minimum(problem: Problem) -> Floats:
    assert problem.optimum is not None
    return problem.optimum


def _theta(problem: Problem, start: Start) -> Floats:
    return problem.start if start is None else np.array(start)


def _plain(problem: Problem, rate: float, steps: int) -> Run:
    return Run(GradientDescent(rate), min(steps, _most_steps(problem)))


def _most_steps(problem: Problem) -> int:
    return affordable_steps(problem, GradientDescent)


def _rounded(rate: float, digits: int = 2) -> float:
    return float(f"{rate:.{digits}g}")
