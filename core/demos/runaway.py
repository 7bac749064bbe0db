"""Descent where there is no minimum."""

import numpy as np

from ..descent import GradientDescent, Run, Walk, descend
from ..design import MOST_POINTS, Design
from ..solvers import ModelProblem, loss_over, standardised


def runaway(design: Design, steps: int = 5_000) -> Walk:
    """Return descent on separated classes: the loss levels off, and the coefficients never do."""
    coordinates = standardised(design)
    rows = design.observations
    if len(rows) > MOST_POINTS:
        rows = rows.cases(MOST_POINTS)
    objective = loss_over(design.encode(rows.inputs, len(rows)) @ coordinates.matrix, rows)
    problem = ModelProblem.of(design, coordinates, objective, None)
    run = Run(GradientDescent(1 / problem.terrain.steepest), steps)
    return descend(problem, run, record={*np.geomspace(1, steps, 150).astype(int).tolist()})
