"""A Design to a Fit: by least squares, by likelihood, with a penalty or with a prior."""

from .bayes import Assumptions, Posterior, fit_bayesian, fit_posterior
from .fit import Fit
from .inference import critical_value
from .linear import LinearFit, fit_least_squares, fit_linear
from .logistic import LogisticFit, fit_likelihood, fit_logistic
from .methods import SOLVERS, Solver, digits_of_agreement
from .penalised import PenalisedFit, PenalisedLinearSummary, fit_penalised, fit_penalty
from .prediction import intervals, intervals_in_units, predict_rows
from .slices import (
    MOST_POINTS,
    Picture,
    category_groups,
    evenly_spaced,
    feature_grid,
    inputs_along,
    numeric_variables,
    padded,
    picture_for,
    sample_rows,
    typical_inputs,
)
