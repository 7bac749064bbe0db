"""How well a fit predicts rows whose targets are known."""

from dataclasses import dataclass
from math import nan
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, Mask
from ..design import Design, Observations
from ..solvers import null_linear

if TYPE_CHECKING:
    from .fit import Fit


@dataclass(frozen=True)
class Score:
    """Figures on the scale of the fitted values, with any weights. What does not apply is NaN."""

    n_used: int  # cases
    n_unscored: int = 0  # cases that the model cannot predict, or whose target is unknown
    error: float = nan  # the family's own: the mean squared error, the log-loss or the deviance
    mse: float = nan
    r_squared: float = nan  # against the mean of these very rows
    log_loss: float = nan
    accuracy: float = nan  # of calling each row by its likeliest class
    deviance_share: float = nan  # against the best constant for these very rows; not for classes


def score_on(fit: "Fit", rows: Observations) -> Score:
    return score_of(rows, linear_for(fit.design, fit.working, rows))


def linear_for(design: Design, working: Floats, rows: Observations) -> Floats:
    """Return θᵀx for these rows, or NaN where the design cannot tell."""
    linear = design.linear(working, rows)
    if design.left_out and len(rows):
        linear[design.left_out.undetermined(rows.inputs, len(rows))] = nan
    return np.where(np.isfinite(linear), linear, nan)


def is_known(linear: Floats) -> Mask:
    """Return which rows have a prediction, whether they have one θᵀx or several."""
    return np.asarray(~np.isnan(linear).any(axis=(*range(1, linear.ndim),)))


def score_of(rows: Observations, linear: Floats) -> Score:
    """Return the score of these predictions, passing over any that are NaN."""
    offered, known = rows.n_cases + rows.n_lost, np.flatnonzero(is_known(linear))
    if not len(known):
        return Score(0, offered)
    rows, linear, family = rows.part(known), linear[known], rows.spec.family
    sizes, error = (rows.n_cases, offered - rows.n_cases), rows.mean_error(linear)
    if family.has_classes:
        h = family.mean(linear)
        is_right = (h.argmax(axis=1) if family.is_multiclass else h > 0.5) == rows.y
        return Score(*sizes, error, log_loss=error, accuracy=float(rows.average(1.0 * is_right)))
    with np.errstate(over="ignore"):
        mse, blind = (
            float(np.average((rows.y - guess) ** 2, weights=rows.shares))
            for guess in (family.mean(linear), rows.mean)
        )
    share = r_squared = 1 - mse / blind if blind else nan
    if blind and not family.is_least_squares:
        blind = rows.mean_error(null_linear(rows))
        share = 1 - error / blind if blind else nan
    return Score(*sizes, error, mse, r_squared, deviance_share=share)
