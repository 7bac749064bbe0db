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
    steps = np.ones(len(order)) if series.steps is None else series.steps
    correlation = error_correlation(span, e, order, steps)
    spreads = relative_spreads(uneven) if uneven else None
    return correlation, autoregressive(span, e, order, correlation**steps, spreads)


def ar1_errors(
    span: Projection, e: Floats, order: Indices, steps: Floats, is_uneven: bool
) -> Covariance:
    """Return the AR(1) covariance, with ρ and any uneven spread estimated from the residuals.

    `steps` has the periods since the case before, which are ∞ where a series starts.
    """
    spreads = relative_spreads(unevenness(span, e)) if is_uneven else None
    links = error_correlation(span, e, order, steps) ** steps
    return autoregressive(span, e, order, links, spreads)


def error_correlation(span: Projection, e: Floats, order: Indices, steps: Floats) -> float:
    """Return ρ of neighbouring errors: that of the residuals, raised since they are less alike."""
    m, p, r = len(order), span.matrix.shape[1], lag_correlation(e[order], steps[1:] == 1)
    return float(np.clip(r + (p + (p + 2) * r) / m, 0, _HIGHEST_CORRELATION))


def relative_spreads(uneven: Unevenness) -> Floats:
    """Return each row's σ, as a multiple of the usual one."""
    return np.sqrt(np.maximum(uneven.variances, _LEAST_VARIANCE))


def autoregressive(
    span: Projection, e: Floats, order: Indices, links: Floats, spreads: Floats | None = None
) -> Covariance:
    """Return σ²·SRS, where S holds any relative `spreads` and R the errors' correlations.

    Each error is its link φ times the one before, plus fresh noise of variance 1 − φ². So R = LLᵀ,
    and Lᵀ times a column is one sweep backwards in time.
    """
    spreads = (
        np.ones(len(e)) if spreads is None else spreads / np.sqrt(np.mean(spreads[order] ** 2))
    )
    links = np.concatenate([[0], links[1:]])
    columns = (span.basis * spreads[:, None])[order]
    swept = scipy.linalg.solve_banded((0, 1), [-links, np.ones(len(links))], columns)
    swept *= np.sqrt(1 - links**2)[:, None]
    shape = swept.T @ swept
    variance = span.total(e**2) / max(len(order) - float(np.trace(shape)), 1)
    alike = float(links[1:].mean())
    return Covariance(variance * shape, max(2, span.df * (1 - alike) / (1 + alike)), variance)
