"""Predictions with their intervals."""

import numpy as np
import pandas as pd

from ..design.observations import Inputs
from ..fit import LinearFit
from ..model import Fit
from .inference import critical_value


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
    if isinstance(fit, LinearFit):
        margin = critical * np.hypot(spread, fit.summary.sigma)
        columns |= {"prediction_lower": linear - margin, "prediction_upper": linear + margin}
    return pd.DataFrame({name: fit.response(values) for name, values in columns.items()})
