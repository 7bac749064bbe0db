"""Ridge and lasso: the same design, with a price on the size of the standardised coefficients."""

import numpy as np
from scipy.linalg import svdvals

from ..arrays import Floats
from ..design import Design, Penalty, refuse_constant_target
from ..solvers import StandardTerms, without_rounding
from ..validation import encoded_blocks
from .fit import Fit
from .summary import deviance_summary, shrunken_summary


def fit_penalty(design: Design, penalty: Penalty) -> Fit:
    """On a wide design: constant or duplicate columns and more terms than rows are all fine."""
    refuse_constant_target(design)
    terms = StandardTerms(design)
    theta = terms.minimiser(penalty)
    working = terms.working(theta)
    if design.family.has_sigma:
        summary = shrunken_summary(design, working, _effective_df(terms, penalty, theta))
    else:
        blocks = encoded_blocks(design, design.observations)
        summary = deviance_summary(design, np.concatenate([x @ working for _, x in blocks]), True)
    estimates = design.original(working)
    return Fit(design, working, estimates, summary, penalty=penalty, standardised=theta)


def _effective_df(terms: StandardTerms, penalty: Penalty, theta: Floats) -> float:
    """Ridge: the trace of the hat matrix. Lasso: the rank of the terms that it keeps."""
    x, first = terms.reduced[0], terms.first
    kept = x if penalty.kind == "ridge" else x[:, theta[first:] != 0]
    curvatures = without_rounding(svdvals(kept)) ** 2
    shares = curvatures / (curvatures + penalty.strength)
    return first + float(np.sum(shares if penalty.kind == "ridge" else curvatures > 0))
