"""Fitting one fold, which may be short of rows or of variety, and predicting what it holds out."""

from dataclasses import replace

import numpy as np
from scipy.linalg import solve_triangular

from ..arrays import Floats, Indices
from ..design import Design, Penalty
from ..design.encoding import Scaling
from ..design.redundancy import find_redundancy
from ..solvers.newton import Unsettled, maximum_likelihood
from ..solvers.penalties import StandardTerms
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


def independent_part(design: Design) -> tuple[Design, Indices, Floats]:
    """Like `of_full_rank`, but refusing nothing. Also the kept and the blind directions."""
    encoding = design.encoding
    found = find_redundancy(design.factor, encoding, Scaling(0.0, 1.0), design.n_rows)
    kept = np.array([at for at in range(design.n_terms) if at not in found.relations], dtype=int)
    blind = np.zeros((design.n_terms, len(found.relations)))
    for column, weights in enumerate(found.relations.values()):
        blind[: len(weights), column] = weights
    encoding = replace(encoding, products=tuple(encoding.products[at] for at in kept))
    return replace(design, encoding=encoding, factor=found.factor), kept, blind
