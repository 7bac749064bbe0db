"""Tests of what least squares assumes."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
import scipy
from scipy import special

from ..arrays import Floats
from ..models import (
    FEWEST_SPARE_ROWS,
    LEVEL,
    Fit,
    Projection,
    Series,
    can_be_checked,
    glimpse,
    lag_correlation,
    spread_bends,
    unevenness,
)

_SHAPIRO_ROWS = 5_000  # past this its p-value is not reliable
_GLIMPSE = 5_000
_GAP, _WIDER, BEND, _ALIKE = 0.03, 0.15, 0.01, 0.1  # the sizes from which each fault matters

Status = Literal["passes", "slight", "fails", "unknown"]
NORMALITY, VARIANCE, CURVATURE = "Normality", "Constant variance", "Curvature"
INDEPENDENCE = "Independence"


@dataclass(frozen=True)
class Check:
    """A fault is `slight` if it is beyond chance, yet too small to matter."""

    topic: str
    status: Status
    found: str  # which `explain` has words for
    test: str = ""
    p_value: float = np.nan
    size: float = np.nan
    severity: float = 0.0  # 1 where a fault begins to matter
    statistic: float = np.nan  # for a test that is quoted by it

    @classmethod
    def of(cls, topic: str, test: str, p: float, size: float, matters: float, *found: str) -> Self:
        """`found` is what to say without a fault, and with one. A size `matters` from there up."""
        if not p < LEVEL:
            return cls(topic, "passes", found[0], test, p, size)
        status: Status = "fails" if size >= matters else "slight"
        return cls(topic, status, found[1], test, p, size, max(size, 0) / matters)


def check_assumptions(fit: Fit) -> list[Check]:
    """Normality, constant variance, curvature and independence, in that order."""
    checks = {
        NORMALITY: _normality,
        VARIANCE: _variance,
        CURVATURE: _curvature,
        INDEPENDENCE: _independence,
    }
    if fit.design.is_exact or (spare := fit.summary.df_residual) < FEWEST_SPARE_ROWS:
        found, spare = ("exact", 0) if fit.design.is_exact else ("few spare rows", spare)
        return [Check(topic, "unknown", found, size=spare) for topic in checks]
    residuals = fit.weighted_residuals.to_numpy() / fit.summary.sigma
    return [check(topic, fit, residuals) for topic, check in checks.items()]


def neighbour_correlation(fit: Fit) -> float | None:
    """Of the first rows in their own order, if it is too high for chance and enough to matter."""
    if not can_be_checked(fit) or fit.design.spec.counts:
        return None
    correlation = lag_correlation(glimpse(fit, slice(_GLIMPSE))[1])
    return correlation if correlation > max(0.25, 3 / np.sqrt(fit.design.n_cases)) else None


def has_runs(fit: Fit) -> bool:
    """Whether neighbours in a known time order fail Durbin–Watson."""
    if not fit.inference.timeline or not can_be_checked(fit):
        return False
    e = fit.weighted_residuals.to_numpy() / fit.summary.sigma
    return _independence(INDEPENDENCE, fit, e).status == "fails"


def _normality(topic: str, fit: Fit, residuals: Floats) -> Check:
    """Its size is the largest gap between the residuals' distribution function and the bell's."""
    if np.ptp(residuals) < 1e-9:
        return Check(topic, "fails", "one value", severity=1 / _GAP)
    if len(residuals) <= _SHAPIRO_ROWS:
        test, p = "Shapiro–Wilk", float(scipy.stats.shapiro(residuals).pvalue)
    else:
        test, p = "D’Agostino–Pearson", float(scipy.stats.normaltest(residuals).pvalue)
    below = special.ndtr(np.sort(scipy.stats.zscore(residuals))) - np.arange(len(residuals)) / len(
        residuals
    )
    gap = float(max(below.max(), 1 / len(residuals) - below.min()))
    skew, kurtosis = scipy.stats.skew(residuals), scipy.stats.kurtosis(residuals)
    if abs(skew) < 0.1 and abs(kurtosis) < 0.2:
        shape = "odd shape"
    elif abs(skew) > abs(kurtosis) / 2:
        shape = "right tail" if skew > 0 else "left tail"
    else:
        shape = "heavy tails" if kurtosis > 0 else "light tails"
    return Check.of(topic, test, p, gap, _GAP, "bell", shape)


def _variance(topic: str, fit: Fit, residuals: Floats) -> Check:
    """Its size is how much larger the misses are in the wider half of the rows."""
    p, variances, test = unevenness(Projection.of(fit.design), residuals)
    if np.isnan(p):
        return Check(topic, "unknown", "nothing varies")
    if p >= LEVEL and (bend := spread_bends(fit)):
        (p, variances, test), residuals = bend
    narrow, wide = np.array_split(residuals[np.argsort(variances)] ** 2, 2)
    ratio = float(np.sqrt(wide.mean() / (narrow.mean() + 1e-12)))
    # Halves may be too coarse to show it, or one may have no misses.
    found = "uneven halves" if 1.02 < ratio < 1e4 else "uneven"
    return Check.of(topic, test, p, ratio - 1, _WIDER, "even", found)


def _curvature(topic: str, fit: Fit, residuals: Floats) -> Check:
    """Ramsey's RESET: do the square and cube of the fitted values explain what is left?"""
    fitted = fit.design.matrix @ fit.working
    fitted -= fitted.mean() * fit.design.spec.intercept
    fitted /= max(np.abs(fitted).max(), 1e-9 * fit.inference.noise)
    powers = fit.design.observations.weighted(np.column_stack([fitted**2, fitted**3]))
    new_part = powers - Projection.of(fit.design).part_of(powers)
    directions, sizes, _ = np.linalg.svd(new_part, full_matrices=False)
    directions = directions[:, sizes > 1e-7 * (np.linalg.norm(powers) + 1)]
    if not (extra := directions.shape[1]):
        return Check(topic, "unknown", "few levels")
    share = min(np.sum((residuals @ directions) ** 2) / (residuals @ residuals), 1.0)
    p = float(special.betaincc(extra / 2, (fit.summary.df_residual - extra) / 2, share))
    return Check.of(topic, "RESET", p, share, BEND, "straight", "bent")


def _independence(topic: str, fit: Fit, residuals: Floats) -> Check:
    """With no time, the statistic is given for the rows' own order, and nothing is concluded."""
    if fit.design.spec.counts:
        return Check(topic, "unknown", "counted")
    order = fit.inference.timeline.order if fit.inference.timeline else np.arange(len(residuals))
    size, statistic, p = Series(Projection.of(fit.design), order).neighbours(residuals)
    check = Check.of(topic, "Durbin–Watson", p, size, _ALIKE, "unalike", "alike")
    if not fit.inference.timeline:
        check = replace(check, status="unknown", found="no time", severity=0.0)
    return replace(check, statistic=statistic)


def local_means(x: Floats, values: Floats, most: int = 12) -> tuple[Floats, Floats]:
    """Means of both within equal-count slices of x: the trend that a cloud of points hides."""
    slices = np.array_split(np.argsort(x, kind="stable"), np.clip(len(x) // 15, 1, most))
    return np.array([x[rows].mean() for rows in slices]), np.array(
        [values[rows].mean() for rows in slices]
    )
