"""Each class's probability with its interval."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.special import expit, logsumexp

from ...arrays import Floats
from ...design import row_blocks
from ...families import with_baseline
from ..summary import critical_values

if TYPE_CHECKING:
    from ..fit import Fit


def class_intervals(fit: "Fit", matrix: Floats, level: float) -> pd.DataFrame:
    """Return `prediction`, `lower` and `upper` for these working columns, each for every class.

    An interval is found for the log-odds of its class against all the rest, by the delta method.
    So it lies between 0 and 1, and with two classes it is that of logistic regression.
    """
    design, classes = fit.design, fit.target.classes or ()
    scores = with_baseline(matrix @ design.shaped(fit.working))
    log_odds, margins = np.empty((2, *scores.shape))
    for at, is_own in enumerate(np.eye(len(classes), dtype=bool)):
        rivals = np.where(is_own, -np.inf, scores)
        together = logsumexp(rivals, axis=1)
        log_odds[:, at] = scores[:, at] - together
        slopes = (is_own - np.exp(rivals - together[:, None]))[:, 1:]
        for place in row_blocks(len(matrix), design.n_coefficients):
            gradients = slopes[place, :, None] * matrix[place, None, :]
            errors, df = fit.inference.errors_and_df(gradients.reshape(-1, design.n_coefficients))
            margins[place, at] = critical_values(level, df) * errors
    ends = {"prediction": log_odds, "lower": log_odds - margins, "upper": log_odds + margins}
    tables = {name: pd.DataFrame(expit(each), columns=classes) for name, each in ends.items()}
    return pd.concat(tables, axis=1)


def linear_errors(fit: "Fit", matrix: Floats) -> Floats:
    """Return the plain standard error of each class's θᵀx, in columns."""
    design, factor = fit.design, fit.inference.covariance_factor
    if factor is None:
        return np.full((len(matrix), design.target.n_predictors), np.nan)
    by_class = np.split(factor, design.target.n_predictors)
    return np.column_stack([np.linalg.norm(matrix @ each, axis=1) for each in by_class])
