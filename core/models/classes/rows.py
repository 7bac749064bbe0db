"""A multiclass fit row by row: as weighted least squares, and as a table of misses."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...design import row_blocks
from .limits import refuse_huge_sandwich

if TYPE_CHECKING:
    from ..fit import Fit

_TINY = np.finfo(float).tiny


def working_rows(fit: "Fit", place: slice) -> tuple[Floats, Floats]:
    """Return K − 1 rows of a least-squares problem for each of these rows, and their residuals.

    One of K classes is K − 1 choices in turn: is it this class, or a later one or the baseline?
    Their Pearson residuals are uncorrelated, and the rows times them add up to the row's score.
    """
    rows = fit.design.observations
    h = np.maximum(fit.family.mean(fit.linear_predictor[place]), _TINY)
    own, y, classes = h[:, 1:], rows.y[place, None], np.arange(1, h.shape[1])
    later = classes[:, None] < classes
    rest = h[:, :1] + own @ later.T
    spreads = np.sqrt(own * (rest / (own + rest)))
    misses = ((y == classes) * rest - ((y > classes) | (y == 0)) * own) / (own + rest)
    roots = np.eye(len(classes)) - later * own[:, None, :] / rest[..., None]
    roots *= spreads[..., None]
    matrix = roots[..., None] * fit.design.weighted_matrix[place, None, None, :]
    weights = 1.0 if rows.weights is None else rows.weights[place, None]
    return matrix.reshape(*own.shape, -1), np.sqrt(weights) * misses / spreads / fit.inference.noise


def scored_rows(fit: "Fit") -> tuple[Floats, Floats]:
    """Return `working_rows` one below another, turned so that each row has a single residual.

    The first of a row's K − 1 then carries its whole score. So a sandwich that squares each
    residual serves as it is, and does not depend on the order of the classes.
    """
    design = fit.design
    refuse_huge_sandwich(design)
    residuals = np.zeros((len(design.observations), design.target.n_predictors))
    turned = np.empty((*residuals.shape, design.n_coefficients))
    for place in row_blocks(len(turned), turned[0].size):
        matrix, mirrors = working_rows(fit, place)  # the residuals become Householder's mirrors
        residuals[place, 0] = -np.copysign(np.linalg.norm(mirrors, axis=1), mirrors[:, 0])
        mirrors -= residuals[place]
        mirrors /= np.maximum(np.linalg.norm(mirrors, axis=1, keepdims=True), _TINY)
        turned[place] = matrix - 2 * mirrors[..., None] * (mirrors[:, None] @ matrix)
    return turned.reshape(residuals.size, -1), residuals.ravel()


def class_rows(fit: "Fit") -> pd.DataFrame:
    """Return the table of `Fit.rows`, in which a row is judged by the probability of its own class.

    Its leverage is the average over its K − 1 choices. With two classes, all but the signs and
    `fitted` are those of logistic regression.
    """
    design, rows = fit.design, fit.design.observations
    losses = fit.family.loss(rows.y, fit.linear_predictor)
    leverage, squares, moved = np.full((3, len(rows)), np.nan)
    if (hat_root := fit.inference.hat_root) is not None:
        count = design.target.n_predictors
        for place in row_blocks(len(rows), count * design.n_coefficients):
            matrix, e = working_rows(fit, place)
            basis = (matrix.reshape(-1, len(hat_root)) @ hat_root).reshape(matrix.shape)
            sizes, directions = np.linalg.eigh(basis @ basis.swapaxes(1, 2))
            freedom = np.where(sizes < 1 - 1e-10, 1 - sizes, np.nan)
            parts = np.einsum("nk,nkj->nj", e, directions) ** 2 / freedom
            leverage[place], squares[place] = sizes.mean(axis=1), parts.sum(axis=1)
            moved[place] = np.sum(parts * sizes / freedom, axis=1)
    deviances = 2 * rows.weighted(losses, 1) / fit.inference.noise**2
    return pd.DataFrame(
        {
            "fitted": np.exp(-losses),
            "residual": -np.expm1(-losses),
            "leverage": leverage,
            "standardised": np.sqrt(squares),
            "studentised": np.sqrt(deviances + leverage * squares),
            "cooks_distance": moved / design.n_coefficients,
        },
        rows.index,
    )
