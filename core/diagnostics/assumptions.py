"""Tests of what least squares assumes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
import scipy
from scipy import special

from ..arrays import Floats
from ..models import (
    ALIKE,
    FEWEST_SPARE_ROWS,
    LEVEL,
    Fit,
    Projection,
    Series,
    can_be_checked,
    find_groups,
    glimpse,
    lag_correlation,
    spread_bends,
    unevenness,
)
from ..structure import Grouping
from .misses import centred_prediction, explained_by
from .normality import omnibus_p_value, shape_of
from .ranking import slice_means

_SHAPIRO_ROWS = 5_000  # past this its p-value is not reliable
_GLIMPSE = 5_000
_GAP, WIDER, BEND = 0.03, 0.15, 0.01  # the sizes from which each fault matters

Status = Literal["passes", "slight", "fails", "unknown"]
NORMALITY, VARIANCE, CURVATURE = "Normality", "Constant variance", "Curvature"
INDEPENDENCE, SPREAD = "Independence", "Variance function"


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
    tally: tuple[float, float] | None = None  # the cases seen and expected, if it counts some

    @classmethod
    def of(cls, topic: str, test: str, p: float, size: float, matters: float, *found: str) -> Self:
        """Return the check that a test comes to.

        A fault fails from the size that `matters`. `found` names the finding without a fault, and
        then the finding with one.
        """
        if not p < LEVEL:
            return cls(topic, "passes", found[0], test, p, size)
        status: Status = "fails" if size >= matters else "slight"
        return cls(topic, status, found[1], test, p, size, max(size, 0) / matters)

    def with_p_value(self, p: float, sound: str) -> Self:
        """Return the check at a higher p-value. `sound` names the finding if no fault is left."""
        if not p >= LEVEL:
            return replace(self, p_value=p)
        return replace(self, status="passes", found=sound, p_value=p, severity=0.0)


def check_assumptions(fit: Fit) -> list[Check]:
    """Return the checks of normality, constant variance, curvature and independence, in order."""
    if unchecked := why_unchecked(fit, [NORMALITY, VARIANCE, CURVATURE, INDEPENDENCE]):
        return unchecked
    residuals = fit.weighted_residuals.to_numpy() / fit.summary.sigma
    return [
        normality_check(residuals, fit.design.observations.counts),
        _variance(fit, residuals),
        _curvature(fit, residuals),
        grouping_check(fit, residuals) or order_check(fit, Projection.of(fit.design), residuals),
    ]


def why_unchecked(fit: Fit, topics: Iterable[str]) -> list[Check]:
    """Return an unknown check on each topic if there are too few residuals, or else nothing."""
    if fit.design.is_exact:
        return [Check(topic, "unknown", "exact", size=0) for topic in topics]
    spare = fit.summary.df_residual
    if spare < FEWEST_SPARE_ROWS:
        return [Check(topic, "unknown", "few spare rows", size=spare) for topic in topics]
    return []


def neighbour_correlation(fit: Fit) -> float | None:
    """Return the correlation of each of the first residuals with the next, in the table's order.

    It is None unless it is too high for chance and enough to matter.
    """
    if not can_be_checked(fit) or fit.design.spec.counts:
        return None
    correlation = lag_correlation(glimpse(fit, slice(_GLIMPSE))[1])
    return correlation if correlation > max(0.25, 3 / np.sqrt(fit.design.n_cases)) else None


def has_runs(fit: Fit) -> bool:
    """Whether neighbours in a known time order fail Durbin–Watson."""
    if not fit.inference.timeline or not can_be_checked(fit):
        return False
    e = fit.weighted_residuals.to_numpy() / fit.summary.sigma
    return order_check(fit, Projection.of(fit.design), e).status == "fails"


def spread_ratio(residuals: Floats, variances: Floats, counts: Floats | None) -> float:
    """Return how many times as large the misses are in the half that has more variance."""
    ((narrow, wide),) = slice_means(variances.round(9), counts, 2, residuals**2)
    return float(np.sqrt(wide / (narrow + 1e-12)))


def normality_check(residuals: Floats, counts: Floats | None) -> Check:
    """Return a check whose size is the largest gap between the residuals and the bell."""
    if np.ptp(residuals) < 1e-9:
        return Check(NORMALITY, "fails", "one value", severity=1 / _GAP)
    skew, kurtosis, gap = shape = shape_of(residuals, counts)
    n_cases = len(residuals) if counts is None else int(counts.sum())
    if n_cases <= _SHAPIRO_ROWS:
        cases = residuals if counts is None else np.repeat(residuals, counts.astype(int))
        test, p = "Shapiro–Wilk", float(scipy.stats.shapiro(cases).pvalue)
    else:
        test, p = "D’Agostino–Pearson", omnibus_p_value(shape, n_cases)
    if abs(skew) < 0.1 and abs(kurtosis) < 0.2:
        found = "odd shape"
    elif abs(skew) > abs(kurtosis) / 2:
        found = "right tail" if skew > 0 else "left tail"
    else:
        found = "heavy tails" if kurtosis > 0 else "light tails"
    return Check.of(NORMALITY, test, p, gap, _GAP, "bell", found)


def _variance(fit: Fit, residuals: Floats) -> Check:
    """Return a check whose size is how much larger the misses are in the wider half of the rows."""
    counts = fit.design.observations.counts
    p, variances, test = unevenness(Projection.of(fit.design), residuals)
    if np.isnan(p):
        return Check(VARIANCE, "unknown", "nothing varies")
    if p >= LEVEL and (bend := spread_bends(fit)):
        (p, variances, test), residuals = bend
        counts = None  # that test is of single cases
    ratio = spread_ratio(residuals, variances, counts)
    # Halves may be too coarse to show it, or one may have no misses.
    found = "uneven halves" if 1.02 < ratio < 1e4 else "uneven"
    return Check.of(VARIANCE, test, p, ratio - 1, WIDER, "even", found)


def _curvature(fit: Fit, residuals: Floats) -> Check:
    """Return Ramsey's RESET: do the square and cube of the fitted values explain what is left?"""
    span, fitted = Projection.of(fit.design), centred_prediction(fit)
    fitted /= max(np.abs(fitted).max(), 1e-9 * fit.inference.noise)
    powers = fit.design.observations.weighted(np.column_stack([fitted**2, fitted**3]))
    explained, extra = explained_by(powers, span, residuals)
    if not extra:
        return Check(CURVATURE, "unknown", "few levels")
    share = min(explained / span.total(residuals**2), 1.0)
    p = float(special.betaincc(extra / 2, (fit.summary.df_residual - extra) / 2, share))
    return Check.of(CURVATURE, "RESET", p, share, BEND, "straight", "bent")


def grouping_check(fit: Fit, residuals: Floats) -> Check | None:
    """Return a failed check of independence if the rows of a group miss alike, or else None."""
    for name in find_groups(fit.design, fit.model.errors):
        p, share = Grouping.of(fit.design.points.column(name)).one_way(residuals)
        if p < LEVEL:
            return Check(INDEPENDENCE, "fails", "grouped", f"F by {name}", p, share, 1 + share)
    return None


def order_check(fit: Fit, span: Projection, residuals: Floats) -> Check:
    """Return Durbin and Watson's test. With no time it is of the table's order, and only quoted."""
    timeline = fit.inference.timeline
    if fit.design.spec.counts and not timeline:
        return Check(INDEPENDENCE, "unknown", "counted")
    series = Series.of(span, timeline) if timeline else Series(span, np.arange(len(residuals)))
    size, statistic, p = series.neighbours(residuals)
    if np.isnan(p):
        return Check(INDEPENDENCE, "unknown", "no neighbours")
    check = Check.of(INDEPENDENCE, "Durbin–Watson", p, size, ALIKE, "unalike", "alike")
    if not timeline:
        check = replace(check, status="unknown", found="no time", severity=0.0)
    return replace(check, statistic=statistic)
