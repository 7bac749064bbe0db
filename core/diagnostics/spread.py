"""Whether the size of the misses changes with the features, and how."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Floats
from ..design import leverages
from ..models import Driver, Fit, Spread, sample_rows
from .projection import Projection

_MOST_ROWS, _MOST_DRIVERS, _MOST_LEVELS = 20_000, 3, 30
_SECOND_LOOK = 0.025  # a stricter level, since it is a second test


class Unevenness(NamedTuple):
    p_value: float  # NaN if nothing varies among the missed rows
    variances: Floats  # a straight fit of the squared residuals to the terms
    test: str = "Breusch–Pagan"


def unevenness(span: Projection, e: Floats) -> Unevenness:
    """A spread that widens at both ends escapes Breusch–Pagan, but grows with leverage."""
    plain, free = breusch_pagan(span, e), span.leverages < 1
    h = span.leverages[free]
    squares = e[free] ** 2 / (1 - h)
    h, squares = h - h.mean(), squares / squares.mean() - 1
    share = (h @ squares) ** 2 / ((h @ h + 1e-20) * (squares @ squares + 1e-12))
    p = float(special.chdtrc(1, len(h) * share))
    if plain.p_value < 0.05 or not p < _SECOND_LOOK:
        return plain
    trend = (span.leverages - span.leverages[free].mean()) * (h @ squares) / (h @ h)
    return Unevenness(p, 1 + trend, "Breusch–Pagan on leverage")


def breusch_pagan(span: Projection, e: Floats) -> Unevenness:
    """Koenker's form: m·R² of the squared residuals on the terms and a constant."""
    free = span.leverages < 1  # the others are matched exactly, whatever their spread
    squares = e**2 / np.mean(e[free] ** 2)
    centred = np.where(free, squares - 1, 0.0)
    explained = span.part_of(centred) + span.constant * (span.constant @ centred)
    df = span.matrix.shape[1] - 1 - int(np.sum(~free)) + bool(span.constant.any())
    share = explained @ explained / (centred @ centred + 1e-12)
    return Unevenness(
        float(special.chdtrc(df, free.sum() * share)) if df > 0 else np.nan, 1 + explained
    )


def fit_spread(fit: Fit) -> Spread:
    """Add the likeliest driver for as long as it lowers BIC; the first is always taken."""
    design, rows = fit.design, sample_rows(fit.design.n_rows, _MOST_ROWS)
    room = 1 - leverages(design.weighted_matrix[rows], design.r_inverse)
    rows, room = rows[room > 0], room[room > 0]
    inputs, linear = design.observations.take(rows).inputs, fit.linear_predictor[rows]
    squares = (fit.weighted_residuals.to_numpy()[rows] / fit.summary.sigma) ** 2 / room
    sources = [(each, inputs[name]) for name, each in design.observations.variables.items()]
    waiting = [
        Driver(variable, (float(values.min()), float(values.max())))
        for variable, values in (*sources, (None, linear))
        if np.ptp(values) and len((variable and variable.levels) or ()) <= _MOST_LEVELS
    ]
    columns, best = np.ones((len(rows), 1)), Spread((), np.log([squares.mean()]))
    least = np.inf
    while waiting and len(best.drivers) < _MOST_DRIVERS:
        left = squares / best.at(inputs, linear) ** 2 - 1
        tries = (np.hstack([columns, each.columns(inputs, linear)]) for each in waiting)
        gains = [np.sum((z @ np.linalg.lstsq(z, left)[0]) ** 2) / z.shape[1] for z in tries]
        driver = waiting.pop(int(np.argmax(gains)))
        columns = np.hstack([columns, driver.columns(inputs, linear)])
        coefficients, deviance = _log_variances(columns, squares)
        if (criterion := deviance + np.log(len(rows)) * columns.shape[1]) >= least:
            break
        best, least = Spread((*best.drivers, driver), coefficients), criterion
    return best


def _log_variances(columns: Floats, squares: Floats) -> tuple[Floats, float]:
    """Gaussian maximum likelihood by Fisher's scoring, with −2 log L but for a constant."""
    squares = squares + 1e-6  # a group that is never missed would have a log of −∞
    solve, coefficients = np.linalg.pinv(columns), np.zeros(columns.shape[1])
    for _ in range(200):
        step = solve @ (squares * np.exp(-columns @ coefficients) - 1)
        reach = float(np.abs(columns @ step).max())
        coefficients += step / max(2 * reach, 1.5)  # whole steps overshoot beside an outlier
        if reach < 1e-6:
            break
    logs = columns @ coefficients
    return coefficients, float(np.sum(logs + squares * np.exp(-logs)))


def root_sizes(fit: Fit) -> pd.Series:
    """√|standardised residual|, for a plot of scale against location."""
    return standardised_residuals(fit).abs() ** 0.5


def standardised_residuals(fit: Fit) -> pd.Series:
    """A penalised fit has no leverages to allow for."""
    if not fit.is_plain:
        return fit.weighted_residuals / fit.summary.sigma_ml
    return fit.rows["standardised"]
