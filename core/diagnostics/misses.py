"""The residuals that a fit is judged by, and what fitting has taken out of them."""

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..models import Fit, Projection


def has_deviance_residuals(fit: Fit) -> bool:
    """Whether the family expects a spread that changes with the mean, which a plot must undo.

    Classes do too, but their residuals lie on two curves however they are scaled.
    """
    return not (fit.family.is_least_squares or fit.family.has_classes)


def judged_residuals(fit: Fit) -> pd.Series:
    """Return the residuals that are drawn and tested, each times the root of its weight.

    A deviance residual is the root of twice a row's loss, with the sign of its miss. For least
    squares that is the miss itself.
    """
    if not has_deviance_residuals(fit):
        return fit.weighted_residuals
    rows = fit.design.observations
    deviances = 2 * rows.weight_unit * np.maximum(rows.losses(fit.linear_predictor), 0)
    return np.sign(fit.residuals) * np.sqrt(deviances)


def standardised_residuals(fit: Fit) -> pd.Series:
    """Return `judged_residuals` over their own SDs. A penalty has no leverages to allow for."""
    residuals = judged_residuals(fit)
    if not fit.inference.is_plain:
        return residuals / np.sqrt(fit.summary.deviance / fit.design.n_cases)
    room = 1 - fit.rows["leverage"]
    return residuals / np.sqrt(fit.summary.scale * room.where(room > 0))


def root_sizes(fit: Fit) -> pd.Series:
    """Return √|standardised residual|, for a plot of scale against location."""
    return standardised_residuals(fit).abs() ** 0.5


def projection_of(fit: Fit) -> Projection:
    """Return the fit's columns, each row scaled by the root of its weight and its information.

    A penalty has no exact projection, so such a fit is taken to remove only the mean, if that.
    """
    design, rows = fit.design, fit.design.observations
    if fit.inference.hat_root is None:
        level = rows.weighted(np.ones((len(rows), int(design.spec.intercept))))
        return Projection(level, np.eye(level.shape[1]) / np.sqrt(rows.n_cases), rows.counts)
    if fit.family.is_least_squares:  # every row's information is 1, so no copy is needed
        return Projection.of(design)
    roots = np.sqrt(fit.family.information(fit.linear_predictor))
    return Projection(design.weighted_matrix * roots[:, None], fit.inference.hat_root, rows.counts)


def explained_by(columns: Floats, span: Projection, residuals: Floats) -> tuple[float, int]:
    """Return how much of the residuals' sum of squares more columns would remove.

    With it comes the number of those columns that the span does not already hold.
    """
    roots = np.ones(len(residuals)) if span.counts is None else np.sqrt(span.counts)
    new_part = roots[:, None] * (columns - span.part_of(columns))
    directions, sizes, _ = np.linalg.svd(new_part, full_matrices=False)
    directions = directions[:, sizes > 1e-7 * (np.sqrt(span.total(columns**2)) + 1)]
    return float(np.sum(((roots * residuals) @ directions) ** 2)), directions.shape[1]


def centred_prediction(fit: Fit) -> Floats:
    """Return θᵀx without any offset, and about its mean if an intercept can make up for that."""
    design = fit.design
    linear = design.matrix @ fit.working
    return linear - design.observations.average(linear) if design.spec.intercept else linear
