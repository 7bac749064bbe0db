"""AR(1) errors, for rows whose neighbours in time miss alike."""

import numpy as np
import scipy

from ...arrays import Floats, Indices
from .glimpses import LEVEL
from .independence import Series, lag_correlation
from .projection import Projection
from .sandwich import Covariance
from .spread import Unevenness, unevenness

_HIGHEST_CORRELATION = 0.99
_LEAST_VARIANCE = 0.1  # of the mean, since a straight fit to squares can fall below zero


def found_runs(
    series: Series, e: Floats, uneven: Unevenness | None
) -> tuple[float, Covariance] | None:
    """Return ρ and the AR(1) covariance if neighbours in time miss alike, or else None."""
    if not series.neighbours(e).p_value < LEVEL:
        return None
    span, order = series.span, series.order
    correlation = error_correlation(span, e, order)
    spreads = relative_spreads(uneven) if uneven else None
    return correlation, autoregressive(span, e, order, correlation, spreads)


def ar1(span: Projection, e: Floats, order: Indices, is_uneven: bool) -> Covariance:
    """Return the AR(1) covariance, with ρ and any uneven spread estimated from the residuals."""
    spreads = relative_spreads(unevenness(span, e)) if is_uneven else None
    return autoregressive(span, e, order, error_correlation(span, e, order), spreads)


def error_correlation(span: Projection, e: Floats, order: Indices) -> float:
    """Return ρ of neighbouring errors: that of the residuals, raised since they are less alike."""
    m, p, r = len(order), span.matrix.shape[1], lag_correlation(e[order])
    return float(np.clip(r + (p + (p + 2) * r) / m, 0, _HIGHEST_CORRELATION))


def relative_spreads(uneven: Unevenness) -> Floats:
    """Return each row's σ, as a multiple of the usual one."""
    return np.sqrt(np.maximum(uneven.variances, _LEAST_VARIANCE))


def autoregressive(
    span: Projection, e: Floats, order: Indices, correlation: float, spreads: Floats | None = None
) -> Covariance:
    """σ²·SRS, where R is ρ to the distance between rows and S holds any relative `spreads`.

    R = LLᵀ, and Lᵀ times a column is one recursive filter, run backwards.
    """
    spreads = (
        np.ones(len(e)) if spreads is None else spreads / np.sqrt(np.mean(spreads[order] ** 2))
    )
    backwards = order[::-1]
    filtered = np.array(
        [
            scipy.signal.lfilter([1], [1, -correlation], (column * spreads)[backwards])
            for column in span.basis.T
        ]
    )
    filtered[:, :-1] *= np.sqrt(1 - correlation**2)
    shape = filtered @ filtered.T
    variance = span.total(e**2) / max(len(order) - float(np.trace(shape)), 1)
    df = max(2, span.df * (1 - correlation) / (1 + correlation))
    return Covariance(variance * shape, df, variance)
