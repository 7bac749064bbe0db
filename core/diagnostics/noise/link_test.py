"""Whether θᵀx misses a curve, for any family with one θᵀx in a row."""

import numpy as np
from scipy import special

from ...models import Fit
from ..assumptions import BEND, CURVATURE, Check
from ..misses import centred_prediction, projection_of


def link_test(fit: Fit, trusts_spread: bool = True) -> Check:
    """Return the score test for adding the square of θᵀx as a term (Pregibon, 1980).

    Its size is about the share of the deviance that the square would remove. Extra spread would
    pass for a curve, so without `trusts_spread` the score is judged by the rows' own misses.
    """
    rows, family, linear = fit.design.observations, fit.family, fit.linear_predictor
    span, square = projection_of(fit), centred_prediction(fit) ** 2
    roots = np.sqrt(np.maximum(family.information(linear), np.finfo(float).tiny))
    scaled = rows.weighted(square * roots)
    new_part = scaled - span.part_of(scaled)
    information = span.total(new_part**2)
    if information <= 1e-9 * span.total(scaled**2) + 1e-20:
        return Check(CURVATURE, "unknown", "few levels")
    slopes, expected = family.slope(rows.y, linear), information * fit.inference.noise**2
    slope, variance = span.total(rows.weighted(slopes, 1) * square), expected
    if not family.has_curvature:  # a slope is then a sign, whatever the row's weight
        misses = np.abs(rows.y - linear)  # the fit runs through some rows, but for rounding
        slopes = np.where(misses > 1e-9 * rows.average(misses), slopes, 0)
        unweighted = rows.weighted(new_part, -0.5)
        slope = span.total(slopes * unweighted)
        variance = expected = span.total(unweighted**2)
    if not trusts_spread:
        squares = rows.weighted(slopes / roots) ** 2 / np.maximum(1 - span.leverages, 1e-9)
        variance = max(expected, span.total(new_part**2 * squares))
    score, removed = slope**2 / variance, slope**2 / expected * fit.summary.scale
    p, share = special.chdtrc(1, score), min(removed / fit.summary.deviance, 1)
    return Check.of(CURVATURE, "Link test", float(p), share, BEND / 2, "straight", "bent link")
