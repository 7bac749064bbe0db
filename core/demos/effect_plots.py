"""Each feature's effect as a curve among its partial residuals, and added-variable plots."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design import Observations, Variable, sample_rows
from ..diagnostics import local_means
from ..models import Fit, inputs_along, intervals_in_units, linear_at, typical_inputs
from .profiles import profile

_MOST_LEVELS, _MOST_POINTS = 6, 600
_PARTNER_QUANTILES = (0.1, 0.5, 0.9)


@dataclass(frozen=True, eq=False)
class Strand:
    """At one value of the partner, with the rows that lie nearest to it."""

    label: str
    curve: pd.DataFrame  # as `intervals` gives it, by x
    points: pd.DataFrame  # x and y; by row, unless they are means of many rows


@dataclass(frozen=True, eq=False)
class EffectPlot:
    variable: Variable
    strands: list[Strand]
    partner: Variable | None = None  # the feature that each strand holds at one value


def partner_of(fit: Fit, name: str) -> str | None:
    """The first feature that this one interacts with."""
    joint = (names for names in fit.design.encoding.terms if name in names)
    return next((other for names in joint for other in names if other != name), None)


def partner_values(rows: Observations, name: str) -> Floats:
    """Its commonest levels; or a low, a middling and a high value that occur."""
    values = rows.inputs[name]
    if rows.variables[name].is_category:
        return np.sort(pd.Series(values).value_counts().index[:_MOST_LEVELS])
    found = np.unique(np.quantile(values, _PARTNER_QUANTILES, method="nearest"))
    return found if len(found) > 1 else np.unique(rows.ranges[name])


def effect_plot(fit: Fit, name: str, held: Mapping[str, float]) -> EffectPlot:
    """In the target's own units. The other features are typical, unless `held` says otherwise."""
    rows, partner = fit.design.observations, partner_of(fit, name)
    x, fixed = profile(rows, name).x, typical_inputs(rows) | dict(held)
    some = sample_rows(len(rows), _MOST_POINTS if fit.family.is_least_squares else 20_000)
    shown, residuals = rows.take(some), fit.residuals.to_numpy()[some]
    if partner is None:
        return EffectPlot(
            rows.variables[name], [_strand(fit, name, x, fixed, shown, residuals, "")]
        )
    values, variable, strands = partner_values(rows, partner), rows.variables[partner], []
    gaps = np.abs(shown.inputs[partner][:, None] - values)
    for at, value in enumerate(values):
        near = gaps[:, at] == 0 if variable.is_category else gaps.argmin(axis=1) == at
        label, here = f"{partner} " * (not at) + variable.words(value), fixed | {partner: value}
        label = variable.words(value) if variable.is_category else label
        strands.append(_strand(fit, name, x, here, shown.take(near), residuals[near], label))
    return EffectPlot(rows.variables[name], strands, variable)


def added_variable(fit: Fit, term: int) -> pd.DataFrame:
    """For a sample of the rows: x and y, each less what the other terms explain of it.

    The slope through them is the coefficient. Rows are scaled as in the fit's last step.
    """
    design, some = fit.design, sample_rows(fit.design.n_cases, _MOST_POINTS)
    rows, root = design.observations.take(some), np.asarray(fit.inference.hat_root)
    reach = design.conversion.matrix[term] @ root
    size = np.hypot.reduce(reach, initial=0.0)
    scale = rows.weighted(np.sqrt(fit.family.information(fit.linear_predictor[some])))
    x = scale * (design.encode(rows.inputs, len(rows)) @ root @ (reach / size)) / size
    misses = rows.weighted(fit.residuals.to_numpy()[some], 1) / np.maximum(scale, 1e-150)
    line = fit.estimates[term] * x
    return pd.DataFrame({"x": x, "y": line + misses, "line": line}, rows.index)


def _strand(
    fit: Fit,
    name: str,
    x: Floats,
    held: dict[str, float],
    rows: Observations,
    residuals: Floats,
    label: str,
) -> Strand:
    inputs, own = inputs_along(held, name, x), rows.inputs[name]
    curve = intervals_in_units(fit, inputs, len(x), 0.95).set_axis(x)
    if fit.design.left_out:
        curve[fit.design.left_out.undetermined(inputs, len(x))] = np.nan
    heights = (
        fit.family.mean(linear_at(fit, inputs_along(held, name, own), len(own))[0]) + residuals
    )
    with np.errstate(over="ignore"):
        points = pd.DataFrame({"x": own, "y": rows.target.in_units(heights)}, rows.index)
    if not fit.family.is_least_squares:  # a row is 0 or 1, so only many together show a probability
        is_grouped = rows.variables[name].is_category or len(own) < 2
        means = zip(*local_means(own, heights), strict=True) if not is_grouped else ()
        points = (
            points.groupby("x", as_index=False).mean()
            if is_grouped
            else pd.DataFrame(means, columns=[*"xy"])
        )
    return Strand(label, curve, points)
