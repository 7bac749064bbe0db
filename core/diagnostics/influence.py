"""Row by row and term by term: what the fit leans on."""

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Floats
from ..design import Design, of_full_rank
from ..models import Fit, Model
from .noise.quantiles import is_discrete, middle_residuals
from .ranking import Ranking

INFLUENTIAL = 0.5  # a Cook's distance past which one row moves the whole fit visibly
INFLATED = 10


def influential_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of `Fit.rows` that steer the fit, the most influential first.

    A leverage of 1 counts, since such a row has the fit to itself.
    """
    flagged = rows[(rows["cooks_distance"] > INFLUENTIAL) | (rows["leverage"] == 1)]
    return flagged.sort_values("cooks_distance", ascending=False, na_position="first")


def outlying_rows(fit: Fit) -> pd.DataFrame:
    """Return the rows further out than any would be in 95% of data sets, the furthest first.

    A class is never an outlier: however unlikely, it is one of the values that can occur.
    """
    rows = fit.rows
    df = fit.summary.df_residual - 1 if fit.family.estimates_scale else np.inf
    if fit.family.has_classes or not df >= 1:
        return rows[:0]
    sizes = surprises(fit).to_numpy()
    limit = -special.stdtrit(df, 0.025 / fit.design.n_cases)  # Bonferroni's
    if is_discrete(fit):  # when all the counts spread too widely, no one of them is to blame
        median = Ranking.of(sizes, fit.design.points.counts).quantiles(np.array(0.5))
        limit *= max(median / special.ndtri(0.75), 1)
    far = np.flatnonzero(sizes > limit)
    return rows.iloc[far[np.argsort(-sizes[far], kind="stable")]]


def surprises(fit: Fit) -> pd.Series:
    """Return how far out each row is, in the standard deviations of a Gaussian."""
    if fit.family.is_least_squares:
        return fit.rows["studentised"].abs()
    return pd.Series(np.abs(middle_residuals(fit)), fit.rows.index)


def cooks_contour(
    n_terms: int, highest_leverage: float, distance: float = INFLUENTIAL
) -> tuple[np.ndarray, np.ndarray]:
    """Return leverages, and the standardised residual at which each has this Cook's distance."""
    leverage = np.linspace(0, min(highest_leverage, 1), 121)[1:]
    return leverage, np.sqrt(distance * n_terms * (1 - leverage) / leverage)


def variance_inflation(design: Design) -> pd.Series:
    """Return Fox and Monette's generalised factor for each term: 1 / (1 − R²) for one column.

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
    """Return the factors with `each`, the factor per coefficient, which compares unlike terms."""
    sizes = np.array([len(at) for _, at in _terms(_with_its_constant(design))])
    return pd.DataFrame({"factor": factors, "coefficients": sizes, "each": factors ** (1 / sizes)})


def is_inflated(design: Design, factors: pd.Series) -> bool:
    return bool((inflation_table(design, factors)["each"] > INFLATED).any())


def _with_its_constant(design: Design) -> Design:
    """Return the same model with an intercept, if a category stands in for one."""
    if all(feature.first_level for feature in design.encoding.features):
        return design
    return of_full_rank(Model(design.spec).with_spec(intercept=True).design(design))


def _terms(design: Design) -> list[tuple[str, list[int]]]:
    """Return the name and the columns of each feature and each interaction."""
    return [(" × ".join(map(str, names)), at) for names, at in design.encoding.terms.items()]


def _log_det(columns: Floats) -> float:
    """Return the log of the determinant of AᵀA, without forming AᵀA."""
    return 2 * float(np.log(np.abs(np.diag(np.linalg.qr(columns, mode="r")))).sum())
