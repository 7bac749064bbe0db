"""Each class's probability along one feature, and where each class wins over two."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
import scipy

from ...arrays import Floats, Mask
from ...design import Inputs, Points, Variable
from ...diagnostics import is_impossible
from ...models import Fit, free_features, intervals, is_undetermined, linear_at, padded
from ...wording import listing
from ..profiles import held_values, inputs_at, profile

_GRID_POINTS, _JUDGED_ROWS, _MOST_PAIRED = 50, 500, 6
_LEAST_NAMED_SHARE = 0.02  # of the picture; a smaller region has no room for its name
_NAME_SHAPE = (2.5, 1.0)  # a cell's height and width, to a name that is wider than it is tall


@dataclass(frozen=True, eq=False)
class Regions:
    """The classes over a grid of two features. Arrays go by class, then by y, then by x."""

    across: Variable
    up: Variable
    xs: Floats
    ys: Floats
    leads: Floats  # log-odds against the strongest other class: positive where this one wins
    sureness: Floats  # how far its probability is above every other class's, or else 0

    @property
    def shares(self) -> Floats:
        """The share of the grid that each class wins."""
        return np.mean(self.leads > 0, axis=(1, 2))

    def place_for_name(self, code: int, rows: Points) -> tuple[float, float] | None:
        """Return the spot in a class's region that is furthest from its edges and from the rows."""
        if self.shares[code] < _LEAST_NAMED_SHARE:
            return None
        is_inside, is_empty = self.leads[code] > 0, np.ones(self.leads.shape[1:], bool)
        up, across = (
            np.searchsorted(axis, rows.inputs[each.name]).clip(max=len(axis) - 1)
            for axis, each in ((self.ys, self.up), (self.xs, self.across))
        )
        is_empty[up, across] = False
        room = _room(is_inside & is_empty) + _room(is_inside) / 10
        row, column = np.unravel_index(room.argmax(), room.shape)
        return float(self.xs[column]), float(self.ys[row])


def _room(is_free: Mask) -> Floats:
    """Return each cell's distance from the nearest that is not free, or from the frame."""
    return scipy.ndimage.distance_transform_edt(np.pad(is_free, 1), _NAME_SHAPE)[1:-1, 1:-1]


def probabilities_at(fit: Fit, inputs: Inputs, n_rows: int) -> Floats:
    """Return a row of every class's probability for each row of inputs."""
    with np.errstate(invalid="ignore"):
        return fit.family.mean(linear_at(fit, inputs, n_rows)[0])


def telling_features(fit: Fit) -> list[str]:
    """Return the features to draw over: the two numbers whose slice fits best, or a category."""
    rows = fit.design.points
    free = free_features(rows) or [*rows.variables]
    numeric = [name for name in free if name in rows.ranges and np.ptp(rows.ranges[name])]
    candidates, most = (numeric, 2) if numeric else (free, 1)
    if len(candidates) <= most:
        return candidates
    some, typical = rows.sample(_JUDGED_ROWS), held_values(rows, {})

    def likeness(moving: Collection[str]) -> float:
        """Return the mean probability of each row's own class, when only these features move."""
        held = {name: np.full(len(some), typical[name]) for name in typical if name not in moving}
        chances = probabilities_at(fit, some.inputs | held, len(some))
        return float(np.mean(chances[np.arange(len(some)), some.y.astype(int)]))

    strongest = sorted(candidates, key=lambda name: likeness([name]))[-_MOST_PAIRED:]
    in_order = [name for name in candidates if name in strongest]
    return [*max(combinations(in_order, most), key=likeness)]


def class_curves(fit: Fit, name: str, held: Mapping[str, float], level: float) -> pd.DataFrame:
    """Return `intervals` by the values of one feature, with NaN where the model cannot tell."""
    rows = fit.design.points
    x = profile(rows, name).x
    inputs = inputs_at(rows, held_values(rows, held), {name: x})
    with np.errstate(invalid="ignore"):
        table = intervals(fit, inputs, len(x), level).set_axis(x)
    table.loc[is_undetermined(fit.design, inputs, len(x))] = np.nan
    return table


def class_regions(fit: Fit, across: str, up: str, held: Mapping[str, float]) -> Regions:
    """Return where each class is the likeliest, with any other features held."""
    rows = fit.design.points
    xs, ys = _axis(rows, across), _axis(rows, up)
    mesh_x, mesh_y = (each.ravel() for each in np.meshgrid(xs, ys))
    inputs = inputs_at(rows, held_values(rows, held), {across: mesh_x, up: mesh_y})
    with np.errstate(invalid="ignore"):
        linear = linear_at(fit, inputs, len(mesh_x))[0]
        linear[is_undetermined(fit.design, inputs, len(mesh_x))] = np.nan
        scores, probabilities = np.pad(linear, ((0, 0), (1, 0))), fit.family.mean(linear)
    leads, sureness = (
        _over_the_next_best(each).T.reshape(-1, len(ys), len(xs))
        for each in (scores, probabilities)
    )
    return Regions(rows.variables[across], rows.variables[up], xs, ys, leads, sureness.clip(0))


def _over_the_next_best(values: Floats) -> Floats:
    """Return each value less the highest of the others in its row."""
    second, first = np.sort(values, axis=1)[:, -2:].T[:, :, None]
    return values - np.where(values == first, second, first)


def _axis(rows: Points, name: str) -> Floats:
    """Return values that reach a little past the rows, as far as the feature's form allows."""
    ends = np.array(padded(rows.ranges[name], 0.04))
    unsuitable = rows.spec.form_of(name).unsuitable(ends)
    if unsuitable is not None:
        ends = np.where(unsuitable, rows.ranges[name], ends)
    return np.linspace(ends[0], ends[1], _GRID_POINTS)


def slice_note(rows: Points, drawn: list[str], held: Mapping[str, float]) -> str:
    """Return where the features that are not drawn are held, or "" if there are none."""
    places = [
        f"{name} at {rows.variables[name].words(value)}"
        for name, value in held_values(rows, held).items()
        if name not in drawn
    ]
    return f"This slice holds {listing(places, most=4)}." if places else ""


def straight_shares(fit: Fit, inputs: Inputs, n_rows: int) -> Floats:
    """Return what least squares predicts for each class, when each is fitted as a 0 or a 1."""
    design, rows = fit.design, fit.design.observations
    is_class = np.eye(len(fit.target.classes or ()))[rows.y.astype(int)]
    slopes = np.linalg.lstsq(rows.pooled(design.matrix), rows.pooled(is_class))[0]
    return design.encode(inputs, n_rows) @ slopes


def impossible_shares(fit: Fit) -> tuple[int, int]:
    """Return how many of those predictions for the fit's own rows are below 0, and above 1."""
    rows = fit.design.observations
    shares = straight_shares(fit, rows.inputs, len(rows))
    below, above = (is_impossible(shares) & side for side in (shares < 0, shares > 1))
    return int(rows.total(below.sum(axis=1))), int(rows.total(above.sum(axis=1)))
