"""What can be checked of any family: that the link is straight, and the spread is as it says."""

import numpy as np
from scipy import special

from ..models import Fit, unevenness
from .assumptions import BEND, CURVATURE, WIDER, Check, spread_ratio, why_unchecked
from .misses import centred_prediction, judged_residuals, projection_of

SPREAD = "Variance function"


def check_likelihood(fit: Fit) -> list[Check]:
    """Return the checks of spread and of curvature, for a family of numbers or of counts."""
    return why_unchecked(fit, [SPREAD, CURVATURE]) or [_spread(fit), link_test(fit)]


def link_test(fit: Fit) -> Check:
    """Return the score test for adding the square of θᵀx as a term (Pregibon, 1980).

    Its size is about the share of the deviance that the square would remove.
    """
    rows, family, linear = fit.design.observations, fit.family, fit.linear_predictor
    span, square = projection_of(fit), centred_prediction(fit) ** 2
    scaled = rows.weighted(square * np.sqrt(family.information(linear)))
    information = span.total((scaled - span.part_of(scaled)) ** 2)
    if information <= 1e-9 * span.total(scaled**2) + 1e-20:
        return Check(CURVATURE, "unknown", "few levels")
    slope = span.total(rows.weighted(family.slope(rows.y, linear), 1) * square)
    score = slope**2 / information / fit.inference.noise**2
    p, share = special.chdtrc(1, score), min(score * fit.summary.scale / fit.summary.deviance, 1)
    return Check.of(CURVATURE, "Link test", float(p), share, BEND / 2, "straight", "bent link")


def _spread(fit: Fit) -> Check:
    """Return Breusch and Pagan's test of the deviance residuals, whose spread should be even."""
    residuals = judged_residuals(fit).to_numpy() / np.sqrt(fit.summary.scale)
    p, variances, test = unevenness(projection_of(fit), residuals)
    if np.isnan(p):
        return Check(SPREAD, "unknown", "nothing varies")
    ratio = spread_ratio(residuals, variances, fit.design.observations.counts)
    return Check.of(SPREAD, test, p, ratio - 1, WIDER, "as expected", "unexpected spread")
