"""Where a model is drawn: a sample of rows, a sweep of one feature, a grid of two, its groups."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Floats, Indices
from ..design import Design, Inputs, Points, Variable, learn_variable
from ..errors import InputError

_MOST_GROUPS = 8

Picture = Literal["mean", "levels", "curve", "plane", "fitted", "boundary", "log-odds"]


@dataclass(frozen=True, eq=False)
class Group:
    """One combination of categories that occurs in the data."""

    label: str
    held: dict[str, float]

    def among(self, rows: Points) -> Indices:
        belongs = np.ones(len(rows), dtype=bool)
        for name, code in self.held.items():
            belongs &= rows.inputs[name] == code
        return np.flatnonzero(belongs)


def picture_for(rows: Points) -> Picture:
    """The most telling picture that can hold the whole model."""
    n_numeric = len(rows.numeric)
    n_categories = len(rows.variables) - n_numeric
    if n_numeric == 0 and n_categories <= 1:
        return "levels" if n_categories else "mean"
    if n_numeric == 1 and category_groups(rows):
        return "curve"
    is_plane = n_numeric == 2 and not n_categories
    if rows.spec.family.has_classes:
        return "boundary" if is_plane else "log-odds"
    return "plane" if is_plane else "fitted"


def category_groups(rows: Points) -> list[Group]:
    """A single unnamed group if there are no categories; none if there are too many to draw."""
    categories = [each for each in rows.variables.values() if each.is_category]
    found = [Group("", {})]
    for variable in categories:
        if len(variable.levels or ()) > _MOST_GROUPS:
            return []
        found = [
            Group(f"{group.label}, {level}" if group.held else level, held)
            for group in found
            for code, level in enumerate(variable.levels or ())
            if len(Group("", held := {**group.held, variable.name: code}).among(rows))
        ]
        if len(found) > _MOST_GROUPS:
            return []
    return found


def typical_inputs(rows: Points) -> dict[str, float]:
    """The mean of each numeric feature and the commonest level of each category."""
    variables, counts = rows.variables, rows.counts
    return {name: _typical(variables[name], each, counts) for name, each in rows.inputs.items()}


def typical_of(column: pd.Series) -> tuple[Variable, float]:
    """The same, for a column that is not in a model."""
    variable = learn_variable(str(column.name), column := column.dropna())
    if not len(column):
        raise InputError(f"{column.name} is missing in every row that the model uses.")
    values = variable.numbers(column)
    return variable, _typical(variable, values[np.isfinite(values)])


def _typical(variable: Variable, values: Floats, counts: Floats | None = None) -> float:
    if variable.is_category:
        return float(np.bincount(values.astype(int), counts).argmax())
    return float(np.average(values, weights=counts))


def inputs_along(held: dict[str, float], name: str, values: Floats) -> Inputs:
    """Inputs in which one feature takes these values and the others are held."""
    return {other: np.full(len(values), value) for other, value in held.items()} | {name: values}


def evenly_spaced(values: Floats, points: int) -> Floats:
    return np.linspace(values.min(), values.max(), points)


def padded(values: ArrayLike, share: float = 0.06) -> tuple[float, float]:
    """Limits for an axis: the range of the values, with room on either side."""
    low, high = float(np.min(values)), float(np.max(values))
    room = share * ((high - low) or abs(high) or 1.0)
    return low - room, high + room


def feature_grid(rows: Points, points: int) -> tuple[Floats, Floats, Inputs]:
    """Over the first two numeric features, the rest typical; results reshape to (y, x)."""
    first, second = (each.name for each in rows.numeric[:2])
    xs, ys = (evenly_spaced(rows.inputs[name], points) for name in (first, second))
    mesh_x, mesh_y = np.meshgrid(xs, ys)
    return (
        xs,
        ys,
        inputs_along(typical_inputs(rows), first, mesh_x.ravel()) | {second: mesh_y.ravel()},
    )


def typical_weight(design: Design) -> float:
    """Return the value, in the column of weights, that gives a row the average weight."""
    return float(design.observations.weight_unit ** (1 / (design.spec.weight_power or 1)))
