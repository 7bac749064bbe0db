"""The checks that suit a fit's family. None of them depends on the seed of a picture."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...models import Fit, Projection, unevenness
from ..assumptions import (
    CURVATURE,
    INDEPENDENCE,
    NORMALITY,
    SPREAD,
    WIDER,
    Check,
    check_assumptions,
    grouping_check,
    normality_check,
    order_check,
    spread_ratio,
    why_unchecked,
)
from ..logistic_checks import check_logistic
from ..misses import ScaledMisses, misses_of, projection_of, steady_residuals
from ..ranking import Ranking
from .classes import check_classes
from .counts import dispersion_check, zeros_check
from .link_test import link_test
from .quantiles import is_discrete, middle_residuals, noise_of

_DRAWS = 5


def checks_for(fit: Fit) -> list[Check]:
    """Return the checks that suit the fit's family."""
    family = fit.family
    if family.is_least_squares:
        return check_assumptions(fit)
    if family.has_classes:
        checks = check_classes(fit) if family.is_multiclass else check_logistic(fit)
    elif unchecked := why_unchecked(fit, [NORMALITY, SPREAD, CURVATURE]):
        return unchecked
    else:
        checks = _check_noise(fit)
    return [*checks, *filter(None, [_independence(fit)])]


def _check_noise(fit: Fit) -> list[Check]:
    """Return the checks of the shape, the spread and the trend of a number or a count."""
    draws = [misses_of(fit, seed) for seed in range(_DRAWS if is_discrete(fit) else 1)]

    def typical(check: Callable[[Fit, ScaledMisses], Check]) -> Check:
        """Return the check with the middle p-value, so that no one draw decides."""
        return sorted((check(fit, each) for each in draws), key=lambda c: c.p_value)[
            len(draws) // 2
        ]

    shape, family = typical(_shape), fit.family
    if not is_discrete(fit) or noise_of(fit)[0] is None:
        return [shape, typical(_evenness), link_test(fit)]
    if zeros := zeros_check(fit):
        shape = _one_of_two(zeros, shape)
    spread = dispersion_check(fit)
    if family.has_shape and spread.status == "passes":  # the shape was fitted to the whole spread
        spread = typical(_evenness)
    return [shape, spread, link_test(fit, trusts_spread=spread.found != "more spread")]


def _shape(fit: Fit, misses: ScaledMisses) -> Check:
    values = misses.values.to_numpy()
    cases = np.ones(len(values), int) if misses.counts is None else misses.counts.copy()
    if not fit.family.has_curvature:  # such a fit runs through one case for each coefficient
        nearest = Ranking.of(np.abs(values), misses.counts)
        np.subtract.at(cases, nearest.rows[nearest.places(np.arange(fit.design.n_terms - 1))], 1)
    is_free = cases > 0
    check = normality_check(values[is_free], None if misses.counts is None else cases[is_free])
    return replace(check, found="its bell") if check.status == "passes" else check


def _one_of_two(first: Check, second: Check) -> Check:
    """Return the first that finds a fault at half the level, so that the two share one 5%."""
    doubled = [each.with_p_value(min(2 * each.p_value, 1), "its bell") for each in (first, second)]
    faults = [each for each in doubled if each.status != "passes"]
    return max(faults, key=lambda each: each.status == "fails", default=doubled[1])


def _evenness(fit: Fit, misses: ScaledMisses) -> Check:
    """Return Breusch and Pagan's test of the quantile residuals, whose spread should be even."""
    span, residuals = projection_of(fit), misses.values.to_numpy()
    span = Projection(span.matrix[misses.rows], span.r_inverse, misses.counts)
    p, variances, test = unevenness(span, residuals)
    if np.isnan(p):
        return Check(SPREAD, "unknown", "nothing varies")
    ratio = spread_ratio(residuals, variances, misses.counts)
    return Check.of(SPREAD, test, p, ratio - 1, WIDER, "as expected", "unexpected spread")


def _independence(fit: Fit) -> Check | None:
    """Return the check of groups or of runs, if the rows have groups that matter, or a time."""
    found = filter(None, (grouping_check(fit, each) for each in steady_residuals(fit).T))
    if grouped := min(found, key=lambda each: each.p_value, default=None):
        return grouped
    if not fit.inference.timeline or fit.family.is_multiclass:
        return None
    if unchecked := why_unchecked(fit, [INDEPENDENCE]):
        return unchecked[0]
    span, residuals = projection_of(fit), middle_residuals(fit)
    return order_check(fit, span, residuals - span.part_of(residuals))
