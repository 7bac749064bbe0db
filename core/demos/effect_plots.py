"""Each feature's effect as a curve among its partial residuals, and added-variable plots."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats, Indices
from ..design import Points, Variable, sample_rows
from ..diagnostics import local_means
from ..models import (
    Fit,
    intervals_in_units,
    is_undetermined,
    linear_at,
    partners_of,
    quantiles_of,
    within_sight,
)
from .classes.regions import class_curves, probabilities_at
from .profiles import held_values, inputs_at, profile

_MOST_LEVELS, _MOST_POINTS, _MOST_AVERAGED = 6, 600, 20_000
_PARTNER_QUANTILES = (0.1, 0.5, 0.9)


@dataclass(frozen=True, eq=False)
class Strand:
    """A strand is the curve at one value of the partner, with the rows nearest to that value."""

    label: str
    curve: pd.DataFrame  # as `intervals` gives it, by x
    points: pd.DataFrame  # x, y and any count; by row, unless they are means of many rows


@dataclass(frozen=True, eq=False)
class EffectPlot:
    """One feature's curves: just one, unless it has a partner or there are many classes."""

    variable: Variable
    strands: list[Strand]
    partner: Variable | None = None  # the feature that each strand holds at one value

    @staticmethod
    def sample_for(fit: Fit) -> int | None:
        """Return how many rows the points come from, or None if they come from all."""
        if fit.family.has_classes:
            return _MOST_AVERAGED if fit.design.n_cases > _MOST_AVERAGED else None
        return _MOST_POINTS if len(fit.design.points) > _MOST_POINTS else None


def partner_of(fit: Fit, name: str) -> str | None:
    """Return the first feature that this one's effect depends on, if any."""
    return next(iter(partners_of(fit.design, name)), None)


def partner_values(rows: Points, name: str) -> Floats:
    """Return a category's commonest levels, or a number's low, middling and high value."""
    values = rows.inputs[name]
    if rows.variables[name].is_category:
        cases = pd.Series(1.0 if rows.counts is None else rows.counts, values)
        commonest = cases.groupby(level=0, sort=False).sum().nlargest(_MOST_LEVELS)
        return np.sort(commonest.index)
    found = np.unique(quantiles_of(values, rows.counts, _PARTNER_QUANTILES))
    return found if len(found) > 1 else np.unique(rows.ranges[name])


def effect_plot(fit: Fit, name: str, held: Mapping[str, float]) -> EffectPlot:
    """Return a free feature's curves, in the target's own units.

    Columns that are made from it follow it. The rest are typical, unless `held` says otherwise.
    """
    rows, other = fit.design.observations, partner_of(fit, name)
    x, fixed = profile(rows, name).x, held_values(rows, held)
    if fit.family.has_classes:
        some = rows.case_rows(_MOST_AVERAGED)
    else:
        some = sample_rows(len(rows), _MOST_POINTS)
    if fit.family.is_multiclass:
        return EffectPlot(rows.variables[name], _class_strands(fit, name, fixed, some))
    if other is None:
        return EffectPlot(rows.variables[name], [_strand(fit, name, x, fixed, some, "")])
    partner, strands = rows.variables[other], []
    values = partner_values(rows, partner.name)
    gaps = np.abs(rows.inputs[partner.name][some, None] - values)
    for at, value in enumerate(values):
        near = gaps[:, at] == 0 if partner.is_category else gaps.argmin(axis=1) == at
        label = partner.words(value)
        if at == 0 and not partner.is_category:
            label = f"{partner.name} {label}"
        strands.append(_strand(fit, name, x, fixed | {partner.name: value}, some[near], label))
    return EffectPlot(rows.variables[name], strands, partner)


def has_added_variables(fit: Fit) -> bool:
    """Whether the fit ends as least squares on one column, which the plot's slope relies on."""
    return fit.family.has_curvature and not (fit.family.is_multiclass or fit.model.penalty)


def added_variable(fit: Fit, term: int) -> pd.DataFrame:
    """Return x and y for a sample of the rows, each less what the other terms explain of it.

    The slope through them is the coefficient. Rows are scaled as in the fit's last step.
    """
    design, some = fit.design, sample_rows(len(fit.design.points), _MOST_POINTS)
    rows, root = design.observations.take(some), np.asarray(fit.inference.hat_root)
    reach, linear = design.conversion.matrix[term] @ root, fit.linear_predictor[some]
    size = np.hypot.reduce(reach, initial=0.0)
    scale = rows.weighted(np.sqrt(fit.family.information(linear)))
    x = scale * (design.encode(rows.inputs, len(rows)) @ root @ (reach / size)) / size
    spreads = np.maximum(np.sqrt(fit.family.variance(linear)), 1e-150)
    misses = rows.weighted(fit.residuals.to_numpy()[some]) / spreads
    line = fit.estimates[term] * x
    return _with_counts(pd.DataFrame({"x": x, "y": line + misses, "line": line}, rows.index), rows)


def _strand(
    fit: Fit, name: str, x: Floats, held: dict[str, float], some: Indices, label: str
) -> Strand:
    rows = fit.design.observations.take(some)
    inputs, own = inputs_at(fit.design.points, held, {name: x}), rows.inputs[name]
    with np.errstate(invalid="ignore"):
        curve = intervals_in_units(fit, inputs, len(x), 0.95).set_axis(x)
        on_curve = linear_at(fit, inputs_at(fit.design.points, held, {name: own}), len(own))[0]
    curve = within_sight(curve, fit.design.points)
    has_gap = np.isnan([*inputs.values()]).any(axis=0)
    curve[has_gap | is_undetermined(fit.design, inputs, len(x))] = np.nan
    family = fit.family
    if family.has_classes:  # a row is 0 or 1, so only many together show a probability
        heights = family.mean(on_curve) + fit.residuals.to_numpy()[some]
        return Strand(label, curve, _means(own, heights, rows.variables[name]))
    with np.errstate(divide="ignore"):
        misses = family.link(rows.y) - fit.linear_predictor[some]
    heights = fit.target.in_units(family.mean(on_curve + misses))
    in_sight = within_sight(pd.DataFrame({"prediction": heights}), fit.design.points)
    points = pd.DataFrame({"x": own, "y": in_sight["prediction"].to_numpy()}, rows.index)
    return Strand(label, curve, _with_counts(points, rows))


def _class_strands(fit: Fit, name: str, held: dict[str, float], some: Indices) -> list[Strand]:
    """Return a strand for each class. Any partner is held, like the other features."""
    rows, curves = fit.design.points, class_curves(fit, name, held, 0.95)
    own = rows.inputs[name][some]
    on_curve = probabilities_at(fit, inputs_at(rows, held, {name: own}), len(own))
    heights = on_curve + fit.residuals.to_numpy()[some]
    return [
        Strand(label, curves.xs(label, axis=1, level=1), _means(own, each, rows.variables[name]))
        for label, each in zip(fit.target.classes or (), heights.T, strict=True)
    ]


def _means(x: Floats, heights: Floats, variable: Variable) -> pd.DataFrame:
    """Return the mean height in each level of a category, or in each slice of a number."""
    if variable.is_category or len(x) < 2:
        return pd.DataFrame({"x": x, "y": heights}).groupby("x", as_index=False).mean()
    return pd.DataFrame(zip(*local_means(x, heights), strict=True), columns=["x", "y"])


def _with_counts(points: pd.DataFrame, rows: Points) -> pd.DataFrame:
    return points if rows.counts is None else points.assign(count=rows.counts)
