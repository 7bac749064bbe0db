"""Each row's miss in standard units, and how hard the row pulls on the fit."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..design import leverages

if TYPE_CHECKING:
    from .fit import Fit


def row_table(fit: "Fit") -> pd.DataFrame:
    """Return the table of `Fit.rows`. With counts, the figures are those of one case in each row.

    A standardised residual is Pearson's, divided by √(1 − leverage). Cook's distance is how far
    the coefficients move when the case is left out (Cook, 1977). A penalised fit has neither.
    A median fit has no Cook's distance, since a row's pull on it does not grow with its miss.
    """
    design, family, linear = fit.design, fit.family, fit.linear_predictor
    leverage = np.full(len(linear), np.nan)
    if (hat_root := fit.inference.hat_root) is not None:
        leverage = leverages(design.weighted_matrix, hat_root, family.information(linear))
    scale = np.nan if design.is_exact and family.estimates_scale else fit.summary.scale
    if not family.has_curvature:
        return _table(fit, leverage, _in_deviations(fit, scale), np.nan, np.nan)
    variance = scale * np.maximum(family.variance(linear), np.finfo(float).tiny)
    freedom = np.where(leverage < 1, 1 - leverage, np.nan)
    standardised = fit.weighted_residuals / np.sqrt(variance * freedom)
    studentised = _studentised(fit, standardised.to_numpy(), leverage)
    moved = standardised**2 * leverage / freedom / design.n_terms
    return _table(fit, leverage, standardised, studentised, moved)


def _table(
    fit: "Fit", leverage: Floats, standardised: ArrayLike, studentised: ArrayLike, moved: ArrayLike
) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "fitted": fit.fitted,
            "residual": fit.residuals,
            "leverage": leverage,
            "standardised": standardised,
            "studentised": studentised,
            "cooks_distance": moved,
        }
    )


def _in_deviations(fit: "Fit", scale: float) -> pd.Series:
    """Return each miss over the standard deviation of its row's noise."""
    scales = fit.design.observations.scales(scale or np.nan)
    return fit.residuals / fit.family.distribution(fit.linear_predictor, scales).std()


def _studentised(fit: "Fit", standardised: Floats, leverage: Floats) -> Floats:
    """Return each miss against the fit to the other rows, as R's rstudent does.

    That is exact for least squares. For any other loss it is Williams' approximation (1987).
    """
    if fit.family.is_least_squares:
        df = fit.summary.df_residual
        with np.errstate(divide="ignore", invalid="ignore"):  # the other rows may fit exactly
            return standardised * np.sqrt((df - 1) / np.maximum(df - standardised**2, 0))
    losses = np.maximum(fit.design.observations.losses(fit.linear_predictor), 0)
    deviances = 2 * losses / fit.inference.noise**2
    return np.sign(standardised) * np.sqrt(deviances + leverage * standardised**2)
