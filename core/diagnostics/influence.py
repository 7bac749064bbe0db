"""Row by row and term by term: what the fit leans on."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design import Design, encode_design, named_rows, of_full_rank
from ..models import Fit, LinearFit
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


def influence_sentence(rows: pd.DataFrame) -> str:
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


def variance_inflation(design: Design) -> pd.Series:
    """Fox and Monette's generalised factor for each term; 1 / (1 − R²) for one of one column.

    A category or a curve is one term, however many columns it has. Interactions are of centred
    columns, so that no factor depends on a baseline or on where a feature's zero lies.
    """
    design = _with_its_constant(design)
    r, terms = design.r[int(design.spec.intercept) :], _terms(design)
    # det(XᵀX) over a term's columns, times det((XᵀX)⁻¹) over the same.
    logs = [_log_det(r[:, at]) + _log_det(design.r_inverse[at].T) for _, at in terms]
    with np.errstate(over="ignore"):
        return pd.Series(np.exp(logs), index=[name for name, _ in terms])


def inflation_table(design: Design, factors: pd.Series) -> pd.DataFrame:
    """`each` is the factor per coefficient, by which terms of unlike sizes can be compared."""
    sizes = np.array([len(at) for _, at in _terms(_with_its_constant(design))])
    return pd.DataFrame({"factor": factors, "coefficients": sizes, "each": factors ** (1 / sizes)})


def inflation_sentence(design: Design, factors: pd.Series) -> str:
    table = inflation_table(design, factors).sort_values("each", ascending=False)
    inflated, largest = table.index[table["each"] > _INFLATED], table["each"].iloc[0]
    if inflated.empty:
        each = " per coefficient" if table["coefficients"].max() > 1 else ""
        return (
            f"No term nearly repeats the others: the largest factor{each} is "
            f"{number(largest, 3)}, and above {_INFLATED} would count."
        )
    return (
        f"{listing(inflated)} can nearly be worked out from the other terms, which makes standard "
        f"errors up to {number(np.sqrt(largest), 2)} times as large. Single coefficients are "
        "shaky; the fitted values are not harmed."
    )


def _with_its_constant(design: Design) -> Design:
    """A category that stands in for the intercept gives the same model as an intercept does."""
    if all(feature.first_level for feature in design.encoding.features):
        return design
    spec = replace(design.spec, intercept=True)
    return of_full_rank(encode_design(replace(design.observations, spec=spec)))


def _terms(design: Design) -> list[tuple[str, list[int]]]:
    """The name and the columns of each feature and each interaction."""
    columns: dict[tuple[str, ...], list[int]] = {}
    for at, product in enumerate(design.encoding.products):
        if names := tuple(str(each.name) for each in design.encoding.variables(product)):
            columns.setdefault(names, []).append(at)
    return [(" × ".join(names), at) for names, at in columns.items()]


def _log_det(columns: Floats) -> float:
    """Of AᵀA, without forming it."""
    return 2 * float(np.log(np.abs(np.diag(np.linalg.qr(columns, mode="r")))).sum())
