"""Where a model is drawn: a sample of rows, a sweep of one feature, a grid of two, its groups."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Floats, Indices
from ..design import Design, Inputs, Points, Variable, learn_variable
from ..errors import InputError

_MOST_GROUPS, _MOST_TIMES_THE_DATA = 8, 2

Picture = Literal["mean", "levels", "curve", "plane", "fitted", "boundary", "log-odds"]


@dataclass(frozen=True, eq=False)
class Group:
    """A group is one combination of categories that occurs in the data."""

    label: str
    held: dict[str, float]

    def among(self, rows: Points) -> Indices:
        """Return the positions of the rows that belong to it."""
        belongs = np.ones(len(rows), dtype=bool)
        for name, code in self.held.items():
            belongs &= rows.inputs[name] == code
        return np.flatnonzero(belongs)


def picture_for(rows: Points) -> Picture:
    """Return the most telling picture that can hold the whole model."""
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
    """Return the groups: one with no name if there are no categories, and none if too many."""
    found = [Group("", {})]
    for variable in (each for each in rows.variables.values() if each.is_category):
        if len(variable.levels or ()) > _MOST_GROUPS:
            return []
        split = (
            Group(
                f"{group.label}, {level}" if group.held else level,
                {**group.held, variable.name: code},
            )
            for group in found
            for code, level in enumerate(variable.levels or ())
        )
        found = [group for group in split if len(group.among(rows))]
        if len(found) > _MOST_GROUPS:
            return []
    return found


def sizes_of(rows: Points) -> Floats | None:
    """Return each row's exposure or number of trials, if the model has either."""
    name = rows.spec.size
    return None if name is None else Variable(name).numbers(rows.column(name))


def typical_inputs(rows: Points) -> dict[str, float]:
    """Return the mean of each numeric feature and the commonest level of each category."""
    variables, counts = rows.variables, rows.counts
    return {name: _typical(variables[name], each, counts) for name, each in rows.inputs.items()}


def typical_of(column: pd.Series, counts: Floats | None = None) -> tuple[Variable, float]:
    """Return the variable and the typical value of a column that is not in a model."""
    if column.isna().all():
        raise InputError(f"{column.name} is missing in every row that the model uses.")
    variable = learn_variable(str(column.name), column.dropna())
    values = variable.numbers(column)
    known = np.isfinite(values)
    return variable, _typical(variable, values[known], None if counts is None else counts[known])


def _typical(variable: Variable, values: Floats, counts: Floats | None) -> float:
    if variable.is_category:
        return float(np.bincount(values.astype(int), counts).argmax())
    return float(np.average(values, weights=counts))


def quantiles_of(values: Floats, counts: Floats | None, shares: Sequence[float]) -> Floats:
    """Return the values of the cases that are nearest to these shares of the way up."""
    if counts is None:
        return np.quantile(values, shares, method="nearest")
    order = np.argsort(values)
    places = np.round(np.multiply(shares, counts.sum() - 1))
    return values[order][np.searchsorted(np.cumsum(counts[order]), places, side="right")]


def usual_span(values: Floats, counts: Floats | None) -> float:
    """Return the range of the middle nine tenths of the cases, which no one wild value can set."""
    lowest, highest = quantiles_of(values, counts, [0.05, 0.95])
    return float(highest - lowest or np.ptp(values))


def round_step(rows: Points, name: str) -> float:
    """Return a power of ten by which this feature often differs from one row to another."""
    span = usual_span(rows.inputs[name], rows.counts)
    return 1.0 if span == 0 or 1 <= span < 3 else 10.0 ** math.floor(math.log10(span / 3))


def inputs_along(held: dict[str, float], name: str, values: Floats) -> Inputs:
    """Return inputs in which one feature takes these values and the others are held."""
    return {other: np.full(len(values), value) for other, value in held.items()} | {name: values}


def evenly_spaced(values: Floats, points: int) -> Floats:
    return np.linspace(values.min(), values.max(), points)


def sweep_of(values: Floats, points: int) -> Floats:
    """Return `evenly_spaced` places, with more near the low end if the values span decades."""
    even, positive = evenly_spaced(values, points), values[values > 0]
    if values.min() < 0 or not len(positive) or positive.max() < 100 * positive.min():
        return even
    return np.union1d(even, np.geomspace(positive.min(), positive.max(), points // 2))


def padded(values: ArrayLike, share: float = 0.06) -> tuple[float, float]:
    """Return limits for an axis: the range of the values, with room on either side."""
    low, high = float(np.min(values)), float(np.max(values))
    room = share * ((high - low) or abs(high) or 1.0)
    return low - room, high + room


def within_sight(table: pd.DataFrame, rows: Points) -> pd.DataFrame:
    """Return `intervals_in_units` without the heights that would dwarf the data in a picture.

    Under a negative power, a prediction grows without bound as the modelled one nears zero.
    """
    if rows.target.power >= 0:
        return table
    ceiling = _MOST_TIMES_THE_DATA * rows.target.in_units(rows.y).max()
    is_in_sight = table["prediction"] <= ceiling
    return table.clip(upper=ceiling).assign(prediction=table["prediction"].where(is_in_sight))


def feature_grid(rows: Points, points: int) -> tuple[Floats, Floats, Inputs]:
    """Return two axes and the inputs at every crossing, with the other features typical.

    The axes are the first two numeric features. What the inputs give reshapes to (y, x).
    """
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


def likeliest(probabilities: pd.DataFrame) -> pd.Series:
    """Return each row's likeliest class, or NaN where it has no probabilities."""
    return probabilities.dropna().idxmax(axis=1).reindex(probabilities.index)
