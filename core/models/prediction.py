"""Predictions with their intervals."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..arrays import Floats, Mask
from ..design import Design, Inputs, ModelSpec, Variable, column_of
from .classes.intervals import class_intervals, linear_errors
from .errors.scatter import bars_near
from .new_row import new_row_limits
from .summary import critical_value, critical_values

if TYPE_CHECKING:
    from .fit import Fit

_OTHER_END = {"lower": "upper", "prediction_lower": "prediction_upper"}


def linear_at(fit: "Fit", inputs: Inputs, n_rows: int) -> tuple[Floats, Floats]:
    """Return θᵀx at any inputs, and its plain standard error. `intervals` has the fit's own."""
    matrix = fit.design.encode(inputs, n_rows)
    if fit.family.is_multiclass:
        return _linear(fit, inputs, matrix), linear_errors(fit, matrix)
    return _linear(fit, inputs, matrix), fit.inference.plain_errors_of(matrix)


def _linear(fit: "Fit", inputs: Inputs, matrix: Floats) -> Floats:
    """Return θᵀx for these working columns. With no exposure among the inputs, it is a rate's."""
    design, offset = fit.design, fit.design.spec.offset_at(inputs)
    return design.heights(fit.working, inputs, matrix) + design.target_shift + offset


def is_undetermined(design: Design, inputs: Inputs, n_rows: int) -> Mask:
    """Return which of these rows have a combination of features that the data says nothing of."""
    if not design.left_out:
        return np.zeros(n_rows, bool)
    return design.left_out.undetermined(inputs, n_rows)


def weights_in(frame: pd.DataFrame, spec: ModelSpec) -> Inputs:
    """Return new rows' weights or trials, as inputs that set their noise, if they have any."""
    name = spec.noise_column
    if name is None or name not in frame or name in spec.features:
        return {}
    return {name: Variable(name).numbers(column_of(frame, name))}


def noise_at(fit: "Fit", inputs: Inputs, linear: Floats) -> Floats:
    """Return σ for new rows. One whose weight is not among the inputs has the average weight."""
    spec, inference = fit.design.spec, fit.inference
    if spec.has_error_bars:
        return bars_near(fit, linear) * inference.noise_factor
    noise = np.full(len(linear), inference.noise * inference.noise_factor)
    if spec.weights in inputs:
        values = np.where(inputs[spec.weights] > 0, inputs[spec.weights], np.nan)
        noise *= np.sqrt(fit.design.observations.weight_unit / values**spec.weight_power)
    return noise * inference.spread.at(inputs, linear) if inference.spread else noise


def intervals(fit: "Fit", inputs: Inputs, n_rows: int, level: float = 0.95) -> pd.DataFrame:
    """Return each prediction and its limits, on the scale of the fitted values.

    `lower` and `upper` hold the mean, or the probability. `prediction_lower` and
    `prediction_upper` hold one new observation, unless it is a class or lacks its size.
    """
    matrix = fit.design.encode(inputs, n_rows)
    if fit.family.is_multiclass:
        return class_intervals(fit, matrix, level)
    linear, (errors, own_df) = _linear(fit, inputs, matrix), fit.inference.errors_and_df(matrix)
    margin = critical_values(level, own_df) * errors
    columns = {"prediction": linear, "lower": linear - margin, "upper": linear + margin}
    if fit.family.is_least_squares and fit.inference.is_plain:
        # Clusters and correlation leave few degrees of freedom for the line, but not for σ.
        df = (
            fit.summary.df_residual
            if fit.errors.is_overdispersed
            else (fit.textbook or fit).inference.df
        )
        margin = np.hypot(margin, critical_value(level, df) * noise_at(fit, inputs, linear))
        columns |= {"prediction_lower": linear - margin, "prediction_upper": linear + margin}
    columns = {name: fit.family.mean(values) for name, values in columns.items()}
    needs_own_noise = fit.inference.is_plain and not fit.family.is_least_squares
    if needs_own_noise and (limits := new_row_limits(fit, inputs, linear, margin, level)):
        columns |= {"prediction_lower": limits[0], "prediction_upper": limits[1]}
    return pd.DataFrame(columns)


def intervals_in_units(fit: "Fit", inputs: Inputs, n_rows: int, level: float) -> pd.DataFrame:
    """Return `intervals` in the target's own units, in which they are of `target.centre`."""
    table = intervals(fit, inputs, n_rows, level)
    if fit.target.is_transformed:
        table = pd.DataFrame(fit.target.in_units(table.to_numpy()), table.index, table.columns)
    if fit.target.power >= 0:
        return table
    swapped = _OTHER_END | {upper: lower for lower, upper in _OTHER_END.items()}
    return table.rename(columns=swapped)[table.columns]


def intervals_as_drawn(fit: "Fit", inputs: Inputs, n_rows: int, level: float) -> pd.DataFrame:
    """Return `intervals_in_units` on the scale of `Points.as_rates`."""
    table, spec = intervals_in_units(fit, inputs, n_rows, level), fit.design.spec
    if spec.exposure not in inputs or spec.exposure in spec.features:
        return table
    return table.div(inputs[spec.exposure], axis=0)
