"""From values near a minimum to the minimum, with all the digits that rounding allows."""

import numpy as np
import scipy

from ..arrays import Floats
from ..progress import watched
from .formula import CurveSpec
from .rows import CurveRows

_MOST_TRIES, _MOST_STEPS = 300, 100


def rss_at(curve: CurveSpec, rows: CurveRows, values: Floats) -> float:
    """Return the sum of squared misses on the scale of `rows.roots`, or ∞ if it is undefined."""
    rss = float(np.sum(misses_at(curve, rows, values) ** 2))
    return rss if np.isfinite(rss) else np.inf


def polished(curve: CurveSpec, rows: CurveRows, values: Floats) -> Floats:
    """Return the bottom of the valley that these values are in."""
    lower, upper = curve.bounds
    values = np.clip(values, lower, upper)
    if not np.isfinite(rss_at(curve, rows, values)):
        return values
    lengths = np.linalg.norm(slopes_at(curve, rows, values), axis=0)
    units = 1 / np.where(np.isfinite(lengths) & (lengths > 1e-150), lengths, 1.0)
    is_bounded = np.isfinite([lower, upper]).any()
    found = scipy.optimize.least_squares(
        lambda scaled: np.nan_to_num(-misses_at(curve, rows, scaled * units), nan=1e100),
        values / units,
        lambda scaled: slopes_at(curve, rows, scaled * units) * units,
        (lower / units, upper / units),
        "dogbox" if is_bounded else "lm",
        x_scale="jac",
        ftol=1e-14,
        xtol=1e-14,
        gtol=1e-14,
        max_nfev=_MOST_TRIES,
    )
    values = np.select(
        [found.active_mask < 0, found.active_mask > 0], [lower, upper], found.x * units
    )
    return _settled(curve, rows, values)


def _settled(curve: CurveSpec, rows: CurveRows, values: Floats) -> Floats:
    """Return the values after Gauss–Newton steps, for as long as each is shorter than the last.

    The RSS is flat at its minimum, so it stops falling with half the digits still wrong. The
    steps can tell where it cannot.
    """
    lower, upper = curve.bounds
    is_inside = (values > lower) & (values < upper)
    best, shortest, most = values, np.inf, rss_at(curve, rows, values) * (1 + 1e-9) + rows.rounding
    for _ in watched(range(_MOST_STEPS)):
        slopes = slopes_at(curve, rows, values)[:, is_inside]
        lengths = np.maximum(np.linalg.norm(slopes, axis=0), 1e-300)
        if not (np.isfinite(lengths).all() and rss_at(curve, rows, values) <= most):
            break
        step = np.linalg.lstsq(slopes / lengths, misses_at(curve, rows, values), rcond=1e-13)[0]
        if not (length := float(np.linalg.norm(slopes / lengths @ step))) < shortest:
            break
        best, shortest, values = values, length, values.copy()
        values[is_inside] += step / lengths
        values = np.clip(values, lower, upper)
    return best


def misses_at(curve: CurveSpec, rows: CurveRows, values: Floats) -> Floats:
    return rows.roots * (rows.y - curve.at(rows.inputs, values))


def slopes_at(curve: CurveSpec, rows: CurveRows, values: Floats) -> Floats:
    return np.nan_to_num(rows.roots[:, None] * curve.slopes(rows.inputs, values), False, 0, 0, 0)
