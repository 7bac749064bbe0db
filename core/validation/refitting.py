"""Fitting one fold, which may be short of rows or of variety, and predicting what it holds out."""

import numpy as np
from scipy.linalg import solve_triangular

from ..arrays import Floats
from ..design import Design, Penalty, independent_part
from ..solvers import StandardTerms, Unsettled, maximum_likelihood
from .folds import Fold, encoded_blocks


def predict_fold(fold: Fold, penalty: Penalty | None) -> Floats | None:
    """θᵀx of the held-out rows, NaN where undetermined; None if the classes allow no fit."""
    training, blind = fold.training, np.empty((fold.training.n_terms, 0))
    if training.observations.classes and np.ptp(training.y) == 0:
        return None
    if penalty:
        terms = StandardTerms(training)
        working = terms.working(terms.path(penalty.kind, np.array([penalty.strength]))[0])
    elif found := _unpenalised(training):
        working, blind = found
    else:
        return None
    linear = np.empty(len(fold.rows))
    for rows, x in encoded_blocks(training, fold.held_out):
        sizes = np.abs(x) @ np.abs(blind)
        is_determined = np.all(np.abs(x @ blind) <= 1e-7 * sizes + 1e-12, axis=1)
        linear[rows] = np.where(is_determined, x @ working + training.target_shift, np.nan)
    return linear


def _unpenalised(design: Design) -> tuple[Floats, Floats] | None:
    """Working coefficients, and in columns the directions that these rows say nothing about."""
    narrow, kept, blind = independent_part(design)
    working = np.zeros(design.n_terms)
    if design.spec.family == "linear" or not len(kept):
        working[kept] = solve_triangular(narrow.r, narrow.qty)
        return working, blind
    try:
        found = maximum_likelihood(narrow)
    except Unsettled:
        return None
    if found is None:
        return None
    working[kept] = found
    return working, blind
