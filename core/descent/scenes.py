"""The descents that every course shows, worked out for one problem from its curvature."""

from typing import Literal

import numpy as np

from ..arrays import round_down
from .convergence import outlook, settling_rate, steps_to_expect
from .defaults import affordable_steps
from .loop import Run
from .problem import Problem
from .rules import GradientDescent

Scene = Literal["too slow", "just right", "zigzag", "diverge"]

_FEWEST_STEPS = 1_000  # for a run that is to arrive


def scene_run(problem: Problem, scene: Scene) -> Run:
    """Plain gradient descent on all rows, from zero. The problem must have a minimum."""
    # Half the fastest rate never overshoots, even in the steepest direction.
    smooth = outlook(problem).best_rate / 2
    limit = settling_rate(problem, Run(GradientDescent(1.0), 1))
    # Squared error runs away just past the limit. Log-loss only swings, and needs a push.
    too_bold = limit * (1.1 if problem.design.family.has_sigma else 5)
    rates = {"too slow": smooth / 100, "just right": smooth, "zigzag": 0.92 * limit}
    rate = float(f"{rates.get(scene, too_bold):.2g}")
    steps = {"too slow": 200.0, "diverge": 40.0}.get(scene) or _enough_steps(problem, rate)
    return Run(GradientDescent(rate), int(min(steps, affordable_steps(problem, GradientDescent))))


def _enough_steps(problem: Problem, rate: float) -> float:
    expected = steps_to_expect(problem, np.zeros(problem.design.n_terms), rate, Run.tolerance)
    if not expected <= affordable_steps(problem, GradientDescent):  # it would not arrive anyway
        return _FEWEST_STEPS
    return max(round_down(3 * expected), _FEWEST_STEPS)
