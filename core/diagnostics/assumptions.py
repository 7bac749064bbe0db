"""Tests of what least squares assumes."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special, stats

from ..arrays import Floats
from ..models import Fit

FEWEST_SPARE_ROWS = 8
_SHAPIRO_ROWS = 5_000  # past this its p-value is not reliable
LEVEL = 0.05

Status = Literal["passes", "fails", "unknown"]


@dataclass(frozen=True)
class Check:
    topic: str
    status: Status
    found: str  # which `explain` has words for
    test: str = ""
    p_value: float = np.nan
    size: float = np.nan


def check_assumptions(fit: Fit) -> list[Check]:
    """Normality, constant variance and curvature, in that order."""
    checks = {"Normality": _normality, "Constant variance": _variance, "Curvature": _curvature}
    if fit.design.is_exact or fit.df < FEWEST_SPARE_ROWS:
        found = "exact" if fit.design.is_exact else "few spare rows"
        return [Check(topic, "unknown", found, size=fit.df) for topic in checks]
    residuals = fit.residuals.to_numpy() / fit.summary.sigma
    return [check(topic, fit, residuals) for topic, check in checks.items()]


def neighbour_correlation(fit: Fit) -> float | None:
    """Of each residual with the next, if that is too high for chance and enough to matter."""
    residuals = fit.residuals.to_numpy() / fit.summary.sigma
    correlation = float(residuals[1:] @ residuals[:-1] / (residuals @ residuals))
    return correlation if correlation > max(0.3, 3 / np.sqrt(len(residuals))) else None


def _normality(topic: str, fit: Fit, residuals: Floats) -> Check:
    if np.ptp(residuals) < 1e-9:
        return Check(topic, "fails", "one value")
    if len(residuals) <= _SHAPIRO_ROWS:
        test, p = "Shapiro–Wilk", float(stats.shapiro(residuals).pvalue)
    else:
        test, p = "D’Agostino–Pearson", float(stats.normaltest(residuals).pvalue)
    if p >= LEVEL:
        return Check(topic, "passes", "bell", test, p)
    skew, kurtosis = stats.skew(residuals), stats.kurtosis(residuals)
    if abs(skew) < 0.1 and abs(kurtosis) < 0.2:
        shape = "odd shape"
    elif abs(skew) > abs(kurtosis) / 2:
        shape = "right tail" if skew > 0 else "left tail"
    else:
        shape = "heavy tails" if kurtosis > 0 else "light tails"
    return Check(topic, "fails", shape, test, p)


def _variance(topic: str, fit: Fit, residuals: Floats) -> Check:
    """Koenker's form of Breusch–Pagan: m·R² of the squared residuals on the terms."""
    free = fit.design.leverages < 1  # the others are matched exactly, whatever their spread
    squares = np.where(free, residuals**2 - np.mean(residuals[free] ** 2), 0.0)
    explained = _projection(fit, squares)
    df = fit.design.n_terms - 1 - int(np.sum(~free))
    constant = 1 - _projection(fit, np.ones(len(squares)))
    if constant @ constant > 1e-12 * len(squares):  # the test needs one, even if the model has none
        explained += constant * (constant @ squares) / (constant @ constant)
        df += 1
    if df <= 0:
        return Check(topic, "unknown", "nothing varies")
    share = explained @ explained / (squares @ squares + 1e-12)
    test, p = "Breusch–Pagan", float(special.chdtrc(df, free.sum() * share))
    if p >= LEVEL:
        return Check(topic, "passes", "even", test, p)
    narrow, wide = np.array_split(residuals[np.argsort(explained)] ** 2, 2)
    ratio = np.sqrt(wide.mean() / (narrow.mean() + 1e-12))
    # Halves may be too coarse to show it, or one may have no misses.
    return Check(
        topic, "fails", "uneven halves" if 1.05 < ratio < 1e4 else "uneven", test, p, ratio
    )


def _curvature(topic: str, fit: Fit, residuals: Floats) -> Check:
    """Ramsey's RESET: do the square and cube of the fitted values explain what is left?"""
    fitted = fit.design.matrix @ fit.working
    fitted -= fitted.mean() * fit.design.spec.intercept
    fitted /= max(np.abs(fitted).max(), 1e-9 * fit.summary.sigma)
    powers = np.column_stack([fitted**2, fitted**3])
    directions, sizes, _ = np.linalg.svd(powers - _projection(fit, powers), full_matrices=False)
    directions = directions[:, sizes > 1e-7 * (np.linalg.norm(powers) + 1)]
    if not (extra := directions.shape[1]):
        return Check(topic, "unknown", "few levels")
    share = min(np.sum((residuals @ directions) ** 2) / (residuals @ residuals), 1.0)
    spare = fit.summary.df_residual - extra
    test, p = "RESET", float(special.betaincc(extra / 2, spare / 2, share))
    if p >= LEVEL:
        return Check(topic, "passes", "straight", test, p)
    return Check(topic, "fails", "bent", test, p, share)


def _projection(fit: Fit, values: Floats) -> Floats:
    """The part of `values` that the model's columns can reproduce: H·values."""
    matrix, r_inverse = fit.design.matrix, fit.design.r_inverse
    return matrix @ (r_inverse @ (r_inverse.T @ (matrix.T @ values)))


def local_means(x: Floats, values: Floats, most: int = 12) -> tuple[Floats, Floats]:
    """Means of both within equal-count slices of x: the trend that a cloud of points hides."""
    slices = np.array_split(np.argsort(x, kind="stable"), np.clip(len(x) // 15, 1, most))
    return np.array([x[rows].mean() for rows in slices]), np.array(
        [values[rows].mean() for rows in slices]
    )
