"""Fitting one fold, which may be short of rows or of variety, and predicting what it holds out."""

import numpy as np

from ..arrays import Floats
from ..design import Penalty, independent_part
from ..solvers import StandardTerms, Unsettled, maximum_likelihood
from .folds import Fold, encoded_blocks


def predict_fold(fold: Fold, penalty: Penalty | None) -> Floats | None:
    """θᵀx of the held-out rows, NaN where undetermined; None if the classes allow no fit."""
    design = fold.training
    if not design.family.can_fit(design.y):
        return None
    if penalty:
        terms = StandardTerms(design)
        working = terms.working(terms.minimiser(penalty))
    else:
        design = independent_part(design)
        try:
            if (found := maximum_likelihood(design)) is None:
                return None
        except Unsettled:
            return None
        working = found
    blocks = encoded_blocks(design, fold.held_out)
    linear = np.concatenate([x @ working for _, x in blocks]) + design.target_shift
    if design.left_out:
        for broken in design.left_out.broken_by(fold.held_out.inputs, len(linear)).values():
            linear[broken] = np.nan
    return linear
