"""What a fit says about its coefficients."""

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Floats
from ..errors import InputError


def critical_value(level: float, df: float) -> float:
    """Half-width of a two-sided interval in standard errors: Student's t, or z when df is ∞."""
    if not 0 < level < 1:
        raise InputError(f"The confidence level must lie between 0 and 1, not {level}.")
    return float(special.stdtrit(df, (1 + level) / 2))


def coefficient_table(
    labels: list[str], estimates: Floats, std_errors: Floats, df: float, level: float = 0.95
) -> pd.DataFrame:
    statistics = estimates / np.where(std_errors > 0, std_errors, np.nan)
    margins = critical_value(level, df) * std_errors
    return pd.DataFrame(
        {
            "estimate": estimates,
            "std_error": std_errors,
            "statistic": statistics,
            "p_value": 2 * special.stdtr(df, -np.abs(statistics)),
            "lower": estimates - margins,
            "upper": estimates + margins,
        },
        index=pd.Index(labels, name="term"),
    )
