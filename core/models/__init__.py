"""A Design to a Fit: by least squares, by likelihood, with a penalty or with a prior."""

from .bayes import Assumptions, Posterior, fit_posterior
from .fit import Fit
from .fitting import exact_solver, fit_design, fit_model, solvers_for
from .inference import critical_value
from .linear import fit_least_squares
from .methods import Solver, SolverCheck, all_solvers, digits_of_agreement
from .penalised import fit_penalty
from .prediction import intervals, intervals_in_units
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
