"""A multiclass fit row by row: as weighted least squares, and as a table of misses."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...design import row_blocks

if TYPE_CHECKING:
    from ..fit import Fit

_TINY = np.finfo(float).tiny


def working_rows(fit: "Fit", place: slice = slice(None)) -> tuple[Floats, Floats]:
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
    matrix, e = working_rows(fit)
    lengths = -np.copysign(np.linalg.norm(e, axis=1), e[:, 0])
    mirrors = e.copy()  # Householder's
    mirrors[:, 0] -= lengths
    mirrors /= np.maximum(np.linalg.norm(mirrors, axis=1, keepdims=True), _TINY)
    matrix -= 2 * mirrors[..., None] * (mirrors[:, None] @ matrix)
    residuals = np.zeros_like(e)
    residuals[:, 0] = lengths
    return matrix.reshape(e.size, -1), residuals.ravel()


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
