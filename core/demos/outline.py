"""The model at each θ of a path, reduced to the few points needed to draw it over the data."""

from dataclasses import dataclass, replace

import numpy as np

from .. import models
from ..arrays import Floats, Indices
from ..design import Design, Inputs, Observations, Points, row_numbers
from ..solvers import ModelProblem

MOST_DOTS = 120


@dataclass(frozen=True, eq=False)
class Outline:
    """Points at which the model is evaluated, and the lines that join them."""

    kind: models.Picture
    places: list[Floats]  # where each point is, along the axes that do not move
    matrix: Floats  # its row of the design matrix
    strands: list[list[int]]  # the points on each line, in order
    offset: Floats | float = 0.0  # of each point, if it has one
    classes: Indices | None = None  # the class that each point is of, if there are several
    inputs: Inputs | None = None  # of each point, from which a typed curve works out its height

    @staticmethod
    def of_sample(design: Design, most: int) -> "Outline":
        """Return a point for each row of `design.points.sample(most).as_rates()`."""
        rows = design.observations.sample(most)
        outline = _rows(design, "fitted", rows)
        if not rows.as_rates().target.is_rate:
            return outline
        return replace(outline, offset=outline.offset - np.log(np.asarray(models.sizes_of(rows))))

    @property
    def is_straight(self) -> bool:
        """Whether it is of straight lines over one axis, each given by its two ends."""
        return len(self.places) == 1 and {*map(len, self.strands)} == {2}

    def where_on_lines(self, design: Design, rows: Points) -> Floats:
        """Return where each row's prediction is: at 2.5 it is midway from point 2 to point 3."""
        if self.kind == "levels":
            (codes,) = rows.inputs.values()
            return 2.0 * codes
        found = np.zeros(len(rows))
        if self.kind == "curve":
            x, groups = (
                rows.inputs[rows.numeric[0].name],
                models.category_groups(design.observations),
            )
            for group, ends in zip(groups, self.strands, strict=True):
                members = group.among(rows)
                found[members] = np.interp(x[members], self.places[0][ends], ends)
        return found

    def linear(self, problem: ModelProblem, path: Floats) -> Floats:
        """Return θᵀx, with a row for each θ and a column for each point, and any classes last."""
        with np.errstate(all="ignore"):
            working = problem.coordinates.to_working(path)
            if problem.design.spec.curve and self.inputs:
                heights = problem.design.linear_at(working, self.inputs, len(self.matrix))
                return heights + self.offset
            if problem.design.family.is_multiclass:
                by_class = working.reshape(*path.shape[:-1], -1, problem.design.n_terms)
                return self.matrix @ np.swapaxes(by_class, -1, -2)
            return working @ self.matrix.T + problem.design.target_shift + self.offset

    def predictions(self, problem: ModelProblem, path: Floats) -> Floats:
        """Return the mean. With several classes it is the probability of each point's class."""
        with np.errstate(all="ignore"):
            means = problem.design.family.mean(self.linear(problem, path))
        return means if self.classes is None else means[..., range(len(self.matrix)), self.classes]

    def boundaries(self, problem: ModelProblem, path: Floats) -> list[Floats]:
        """Return, for each θ, the pieces of the borders between classes, with ends in pairs."""
        if self.has_straight_borders:
            return [self._inner_edges(each) for each in self.regions(problem, path)]
        side = round(len(self.matrix) ** 0.5)
        grid = np.column_stack(self.places).reshape(side, side, 2)
        linear = self.linear(problem, path)
        leads = _leads(linear) if problem.design.family.is_multiclass else linear[:, None]
        return [np.vstack([zero_line(grid, v.reshape(side, side)) for v in each]) for each in leads]

    @property
    def has_straight_borders(self) -> bool:
        """Whether it is of several classes, each with a region whose sides are straight."""
        return self.kind == "boundary" and self.classes is not None and len(self.matrix) == 4

    def regions(self, problem: ModelProblem, path: Floats) -> list[list[Floats]]:
        """Return, for each θ and class, the corners of the polygon where it is likeliest."""
        around = [0, 1, 3, 2]
        corners = np.column_stack(self.places)[around]
        scores = _with_baseline(self.linear(problem, path))[:, around]
        return [[_region(corners, each, k) for k in range(each.shape[1])] for each in scores]

    def _inner_edges(self, regions: list[Floats]) -> Floats:
        """Return each edge that two regions share, once. One goes round it each way."""
        edges = np.vstack([np.stack([each, np.roll(each, -1, 0)], 1) for each in regions])
        frame = np.column_stack(self.places)[[0, -1], None, None]
        is_on_frame = (edges == frame).all(axis=2).any(axis=(0, 2))
        is_forwards = np.array([(*start,) < (*end,) for start, end in edges], bool)
        return edges[is_forwards & ~is_on_frame].reshape(-1, 2)


def outline_of(design: Design) -> Outline:
    kind = models.picture_for(design.observations)
    if design.family.is_multiclass:
        return _of_classes(design, kind)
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


def _with_baseline(linear: Floats) -> Floats:
    """Return every class's score, with the baseline's 0 first."""
    return np.insert(np.clip(np.nan_to_num(linear), -1e150, 1e150), 0, 0.0, axis=-1)


def _leads(linear: Floats) -> Floats:
    """Return, for each θ and class, how far that class is ahead of its best rival at each point."""
    scores = _with_baseline(linear)
    ranked = np.sort(scores, axis=-1)
    first, second = ranked[..., -1:], ranked[..., -2:-1]
    return np.swapaxes(scores - np.where(scores == first, second, first), -1, -2)


def _region(corners: Floats, scores: Floats, own: int) -> Floats:
    """Return what is left of a polygon once each rival has cut off the side where it is ahead."""
    table = np.hstack([corners, scores[:, [own]] - np.delete(scores, own, axis=1)])
    for lead in range(2, table.shape[1]):
        kept = []
        for here, there in zip(table, np.roll(table, -1, axis=0), strict=True):
            if here[lead] > 0:
                kept.append(here)
            if (here[lead] > 0) != (there[lead] > 0):
                kept.append(here + (there - here) * here[lead] / (here[lead] - there[lead]))
        table = np.reshape(kept, (-1, table.shape[1]))
    return table[:, :2]


def _of_classes(design: Design, kind: models.Picture) -> Outline:
    """Return regions, a curve for each class, or else each row's probability of its own class."""
    rows, count = design.observations, design.target.n_predictors + 1
    if kind == "boundary":
        mesh = _mesh(design, kind)
        return replace(mesh, classes=np.zeros(len(mesh.matrix), int))
    if kind == "curve" and len(rows.variables) == 1:
        one = _curves(design)
        size = len(one.matrix)
        places, matrix = [np.tile(one.places[0], count)], np.tile(one.matrix, (count, 1))
        classes = np.repeat(np.arange(count), size)
        return Outline(kind, places, matrix, _runs_of(count * size, size), classes=classes)
    shown = rows.cases(MOST_DOTS)
    return replace(_rows(design, "log-odds", shown), classes=shown.y.astype(int))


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
    cycles = design.spec.curve or any(term.form.name == "fourier" for term in design.spec.terms)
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
    matrix, offset = design.encode(inputs, count), design.spec.offset_at(inputs)
    return Outline("curve", [inputs[name]], matrix, _runs_of(count, points), offset, inputs=inputs)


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
    matrix = design.encode(inputs, side * side)
    return Outline(kind, places, matrix, strands, design.spec.offset_at(inputs), inputs=inputs)


def _rows(design: Design, kind: models.Picture, shown: Observations) -> Outline:
    offset = 0.0 if shown.offset is None else shown.offset
    matrix = design.encode(shown.inputs, len(shown))
    return Outline(kind, [shown.y], matrix, [], offset, inputs=shown.inputs)


def _is_flat(design: Design) -> bool:
    if design.spec.curve:
        return False
    return all(feature.form.name == "linear" for feature in design.encoding.features)


def _runs_of(count: int, length: int) -> list[list[int]]:
    return np.arange(count).reshape(-1, length).tolist()
