"""The model at each θ of a path, reduced to the few points needed to draw it over the data."""

from dataclasses import dataclass

import numpy as np

from .. import models
from ..arrays import Floats
from ..design import Design, Inputs, Observations, row_numbers
from ..solvers import ModelProblem

MOST_DOTS = 120


@dataclass(frozen=True, eq=False)
class Outline:
    """Points at which the model is evaluated, and the lines that join them."""

    kind: models.Picture
    places: list[Floats]  # where each point is, along the axes that do not move
    matrix: Floats  # its row of the design matrix
    strands: list[list[int]]  # the points on each line, in order
    offset: Floats | float = 0.0  # of each point, if they are rows of the data

    @staticmethod
    def of_sample(design: Design, most: int) -> "Outline":
        """Return an outline with a point for each row of `design.points.sample(most)`."""
        return _rows(design, "fitted", design.observations.sample(most))

    def linear(self, problem: ModelProblem, path: Floats) -> Floats:
        """Return θᵀx, with a row for each θ and a column for each point."""
        with np.errstate(all="ignore"):
            working = problem.coordinates.to_working(path)
            return working @ self.matrix.T + problem.design.target_shift + self.offset

    def predictions(self, problem: ModelProblem, path: Floats) -> Floats:
        linear = self.linear(problem, path)
        return problem.design.family.mean(linear)

    def boundaries(self, problem: ModelProblem, path: Floats) -> list[Floats]:
        """Return, for each θ, the ends of the pieces of the curve θᵀx = 0, in pairs of rows."""
        side = round(len(self.matrix) ** 0.5)
        grid = np.column_stack(self.places).reshape(side, side, 2)
        return [zero_line(grid, each.reshape(side, side)) for each in self.linear(problem, path)]


def outline_of(design: Design) -> Outline:
    kind = models.picture_for(design.observations)
    if kind in ("plane", "boundary"):
        return _mesh(design, kind)
    if kind in ("fitted", "log-odds"):
        return _rows(design, kind, design.observations.cases(MOST_DOTS))
    return {"mean": _mean, "levels": _levels, "curve": _curves}[kind](design)


def zero_line(grid: Floats, values: Floats) -> Floats:
    """Return the ends, in pairs, of the lines where the values are 0, by marching squares."""

    def corners(array: Floats) -> Floats:
        return np.stack([array[:-1, :-1], array[:-1, 1:], array[1:, 1:], array[1:, :-1]], axis=2)

    here, places = corners(np.nan_to_num(values, posinf=1e300, neginf=-1e300)), corners(grid)
    there, next_places = np.roll(here, -1, axis=2), np.roll(places, -1, axis=2)
    crossed = (here > 0) != (there > 0)
    share = here[crossed] / (here[crossed] - there[crossed])
    return places[crossed] + share[:, None] * (next_places[crossed] - places[crossed])


def _mean(design: Design) -> Outline:
    ends = np.asarray(row_numbers(design.observations.index[[0, -1]]), dtype=float)
    return Outline("mean", [ends], design.encode({}, 2), [[0, 1]])


def _levels(design: Design) -> Outline:
    (variable,) = design.observations.variables.values()
    codes = np.repeat(np.arange(len(variable.levels or ()), dtype=float), 2)
    places = codes + np.tile([-0.35, 0.35], len(codes) // 2)
    matrix = design.encode({variable.name: codes}, len(codes))
    return Outline("levels", [places], matrix, _runs_of(len(codes), 2))


def _curves(design: Design) -> Outline:
    observations = design.observations
    name = observations.numeric[0].name
    groups = models.category_groups(observations)
    cycles = any(term.form.name == "fourier" for term in design.spec.terms)
    points = max((360 if cycles else 60) // len(groups), 20)
    if _is_flat(design) and design.family.link.is_identity:
        points = 2
    sweeps = [
        models.inputs_along(
            group.held,
            name,
            models.evenly_spaced(observations.inputs[name][group.among(observations)], points),
        )
        for group in groups
    ]
    inputs: Inputs = {key: np.concatenate([each[key] for each in sweeps]) for key in sweeps[0]}
    count = points * len(groups)
    return Outline("curve", [inputs[name]], design.encode(inputs, count), _runs_of(count, points))


def _mesh(design: Design, kind: models.Picture) -> Outline:
    is_flat = _is_flat(design) and not design.spec.interactions
    if kind == "boundary":
        side = 2 if is_flat else 21
    else:
        side = 5 if is_flat and design.family.link.is_identity else 9
    xs, ys, inputs = models.feature_grid(design.observations, side)
    places = [each.ravel() for each in np.meshgrid(xs, ys)]
    rows = _runs_of(side * side, side)
    strands = rows + np.transpose(rows).tolist()
    return Outline(kind, places, design.encode(inputs, side * side), strands)


def _rows(design: Design, kind: models.Picture, shown: Observations) -> Outline:
    offset = 0.0 if shown.offset is None else shown.offset
    return Outline(kind, [shown.y], design.encode(shown.inputs, len(shown)), [], offset)


def _is_flat(design: Design) -> bool:
    return all(feature.form.name == "linear" for feature in design.encoding.features)


def _runs_of(count: int, length: int) -> list[list[int]]:
    return np.arange(count).reshape(-1, length).tolist()
