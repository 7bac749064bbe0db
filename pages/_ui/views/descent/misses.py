"""The residuals that shrink in play: upright, or sideways where the rows themselves move."""

import numpy as np

from core.arrays import Floats
from core.demos import Outline
from core.solvers import ModelProblem

from ...browser import Still
from ...kit.figures import RESIDUAL, Json, jitter
from ...state import derived
from . import player
from .backdrop import MOST_POINTS, Backdrop


def misses_layer(problem: ModelProblem, model: Outline, behind: Backdrop, path: Floats) -> Json:
    axis = len(behind.places) - 1 if behind.places else 0
    rows, n_rows, outline = _rows_and_ends(problem, model, behind)
    ends = player.changing(outline.predictions(problem, path), behind.limits[axis])
    width, opacity = (2.5, 0.9) if n_rows < 40 else (1, 0.6)
    return player.misses(rows, axis, ends, colour=RESIDUAL, width=width, opacity=opacity)


def levels_of(outline: Outline) -> Floats:
    """Return the heights of rows that move sideways. Classes are spread, so that each is seen."""
    (observed,) = outline.places
    return jitter(observed, 0.25) if outline.kind == "log-odds" else observed


@derived()
def _rows_and_ends(
    problem: ModelProblem, model: Outline, behind: Backdrop
) -> tuple[Still, int, Outline]:
    """Return each row's point with its place in an outline, how many there are, and the outline."""
    design = problem.design
    if model.is_straight:  # its few ends then tell all, which spares a lecture hall's network
        outline, where = model, model.where_on_lines(design, design.points.sample(MOST_POINTS))
    else:
        outline = Outline.of_sample(design, MOST_POINTS) if behind.places else model
        where = np.arange(len(outline.matrix), dtype=float)
    points = player.points(np.column_stack(behind.places or _goals(model)), behind.limits)
    return Still([*zip(points, where.round(4).tolist(), strict=True)]), len(where), outline


def _goals(model: Outline) -> list[Floats]:
    """Return where rows that move sideways would stand if they were predicted perfectly."""
    heights = levels_of(model)
    return [model.places[0] if model.classes is None else np.ones(len(heights)), heights]
