"""Row by row and term by term: what the fit leans on."""

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design import Design, named_rows
from ..fit import LinearFit
from ..model import Fit
from ..solvers.least_squares import original_factor
from ..wording import listing, number

INFLUENTIAL = 0.5  # a Cook's distance past which one row moves the whole fit visibly
_INFLATED = 10


def row_table(fit: Fit) -> pd.DataFrame:
    """fitted, residual, leverage, standardised and cooks; NaN where a value is undefined.

    A logistic fit gets Pearson residuals, and the leverages of its weighted rows.
    """
    design = fit.design
    variance: Floats | float
    if isinstance(fit, LinearFit):
        leverage = design.leverages
        variance = np.nan if design.is_exact else fit.summary.sigma**2
    else:
        variance = fit.response(fit.linear_predictor) * fit.response(-fit.linear_predictor)
        leverage = variance * np.sum((design.matrix @ fit.covariance_factor) ** 2, axis=1)
        variance = np.maximum(variance, np.finfo(float).tiny)
    freedom = np.where(leverage < 1, 1 - leverage, np.nan)
    standardised = fit.residuals / np.sqrt(variance * freedom)
    return pd.DataFrame(
        {
            "fitted": fit.fitted,
            "residual": fit.residuals,
            "leverage": leverage,
            "standardised": standardised,
            "cooks": standardised**2 * leverage / freedom / design.n_terms,
        }
    )


def influential_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """The most influential first. A leverage of 1 counts: such a row has the fit to itself."""
    flagged = rows[(rows["cooks"] > INFLUENTIAL) | (rows["leverage"] == 1)]
    return flagged.sort_values("cooks", ascending=False, na_position="first")


def cooks_contour(
    n_terms: int, highest_leverage: float, distance: float = INFLUENTIAL
) -> tuple[np.ndarray, np.ndarray]:
    """The standardised residual at which each leverage reaches this Cook's distance."""
    leverage = np.linspace(0, min(highest_leverage, 1), 121)[1:]
    return leverage, np.sqrt(distance * n_terms * (1 - leverage) / leverage)


def variance_inflation(design: Design) -> pd.Series:
    """1 / (1 − R²) of each term on the others; uncentred when there is no intercept."""
    first = int(design.spec.intercept)
    spreads = np.hypot.reduce(original_factor(design)[first:], axis=0, initial=0.0)
    errors = np.hypot.reduce(design.conversion.matrix @ design.r_inverse, axis=1, initial=0.0)
    return pd.Series((spreads * errors)[first:] ** 2, index=design.labels[first:])


def influence_reading(rows: pd.DataFrame) -> str:
    flagged = influential_rows(rows)
    if flagged.empty:
        strongest = rows["cooks"].nlargest(1)
        return (
            f"No single row steers the fit. The most influential is {named_rows(strongest.index)}, "
            f"with Cook’s distance {number(strongest.iloc[0], 2)}; above {INFLUENTIAL} would count."
        )
    verb, them = ("is", "it") if len(flagged) == 1 else ("are", "any one")
    return (
        f"R{named_rows(flagged.index)[1:]} {verb} influential: leaving {them} out would move the "
        "fit visibly. That is a reason to check a row, not to delete it."
    )


def inflation_reading(design: Design, factors: pd.Series) -> str:
    inflated = factors[factors > _INFLATED].sort_values(ascending=False)
    if inflated.empty:
        return (
            f"No term nearly repeats the others: the largest factor is {number(factors.max(), 3)}, "
            f"and above {_INFLATED} would count."
        )
    has_products = any(len(product) > 1 for product in design.encoding.products)
    return (
        f"{listing(inflated.index)} can nearly be worked out from the other terms, which widens "
        f"standard errors by up to {number(np.sqrt(inflated.iloc[0]), 2)} times. Single "
        "coefficients are shaky; the fitted values are not harmed."
        + " Powers and interactions do this by their nature."
        * has_products
    )
