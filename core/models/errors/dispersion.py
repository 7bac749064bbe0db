"""Whether counts vary more than their family says, and the errors that then hold."""

from dataclasses import replace

import numpy as np
from scipy import special

from ...arrays import Floats
from ..fit import Fit
from ..summary import Summary
from ..uncertainty import Errors
from .projection import Projection
from .spread import SMALL_TABLE

# Laxer than other checks: in a small table, a spread that is missed costs more than a false alarm.
_LEVEL = 0.15


def allowing_for_dispersion(fit: Fit, span: Projection, e: Floats, errors: Errors) -> Errors:
    """Return the errors, widened if the counts may vary more than their family's do.

    One factor for all rows suits a variance in proportion to the mean. HC2 and HC3 suit any other,
    and the textbook's errors are the least that there can be.
    """
    summary = fit.summary
    overall = (summary.dispersion, summary.df_residual)
    if _is_too_great(*overall) or _is_too_great(*_dispersion_by_leverage(span, e)):
        rivals = ("hc2", "hc3", "classical")
        return replace(errors, kind="quasi", is_overdispersed=True, rivals=rivals)
    if summary.shape < np.inf and span.n_cases <= SMALL_TABLE:  # z takes a rough shape to be known
        return replace(errors, kind="quasi", rivals=("hc2", "classical"))
    return errors


def _is_too_great(dispersion: float, df: float) -> bool:
    return (
        dispersion > Summary.NOTICEABLE_DISPERSION and special.chdtrc(df, df * dispersion) < _LEVEL
    )


def _dispersion_by_leverage(span: Projection, e: Floats) -> tuple[float, float]:
    """Return the dispersion when rows count by their leverage, and Satterthwaite's df for it.

    A few large counts can decide the coefficients, while many small ones hide their extra spread.
    """
    h = np.where(span.leverages < 1, span.leverages, 0)
    expected = span.total(h * (1 - h))
    if expected < 1e-6:
        return np.nan, np.nan
    half_variance = span.total(h**2 * (1 - 2 * h)) + np.sum(span.gram(np.sqrt(h)) ** 2)
    return span.total(h * e**2) / expected, expected**2 / max(half_variance, 1e-12)
