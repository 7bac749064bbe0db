"""Predictions with their intervals."""

import numpy as np
import pandas as pd

from ..design import Inputs
from .fit import Fit
from .summary import critical_value


def intervals(fit: Fit, inputs: Inputs, n_rows: int, level: float = 0.95) -> pd.DataFrame:
    """On the scale of the fitted values.

    `lower` and `upper` hold the mean, or the probability; for a linear fit, `prediction_lower`
    and `prediction_upper` hold one new observation.
    """
    linear, spread = fit.linear_at(inputs, n_rows)
    critical = critical_value(level, fit.df)
    columns = {
        "prediction": linear,
        "lower": linear - critical * spread,
        "upper": linear + critical * spread,
    }
    if fit.family.has_sigma and fit.is_plain:
        # Clusters and correlation leave few degrees of freedom for the line, but not for σ.
        noise = critical_value(level, (fit.textbook or fit).df) * fit.noise_at(inputs, linear)
        margin = np.hypot(critical * spread, noise)
        columns |= {"prediction_lower": linear - margin, "prediction_upper": linear + margin}
    return pd.DataFrame({name: fit.family.mean(values) for name, values in columns.items()})


def intervals_in_units(fit: Fit, inputs: Inputs, n_rows: int, level: float) -> pd.DataFrame:
    """`intervals` in the target's own units, which undoes a log target."""
    table = intervals(fit, inputs, n_rows, level)
    with np.errstate(over="ignore"):
        return np.exp(table) if fit.design.spec.log_target else table
