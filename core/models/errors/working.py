"""Any family's fit as the weighted least squares that it ends with (McCullagh and Nelder, 1989)."""

import numpy as np

from ...arrays import Floats
from ..classes.rows import scored_rows
from ..fit import Fit
from ..median import sign_projection, signs
from .projection import Projection


def as_least_squares(fit: Fit) -> tuple[Projection, Floats]:
    """Return the projection by the working weights, and Pearson's residuals in units of the noise.

    A row of Q times its residual is then that row's score, so every sandwich serves every family.
    A row of a multiclass model becomes several, one below another.
    """
    design, family = fit.design, fit.family
    if family.is_least_squares:
        sigma = np.sqrt(fit.summary.tested_scale)
        return Projection.of(design), fit.weighted_residuals.to_numpy() / sigma
    if not family.has_curvature:
        return sign_projection(design), signs(design, fit.working)
    rows, linear = design.observations, fit.linear_predictor
    if family.is_multiclass:
        matrix, e = scored_rows(fit)
        counts = None if rows.counts is None else rows.counts.repeat(design.target.n_predictors)
        return Projection(matrix, np.asarray(fit.inference.hat_root), counts), e
    roots = np.sqrt(np.maximum(family.information(linear), np.finfo(float).tiny))
    matrix = design.weighted_matrix * roots[:, None]
    e = rows.weighted(-family.slope(rows.y, linear) / roots) / fit.inference.noise
    return Projection(matrix, np.asarray(fit.inference.hat_root), rows.counts), e
