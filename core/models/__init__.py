"""A Design to a Fit: by least squares, by likelihood, with a penalty or with a prior."""

from .bayes import Assumptions, Posterior, fit_posterior
from .fit import Fit
from .fitting import fit_at, fit_design, fit_least_squares, fit_model, fit_penalty, solvers_for
from .methods import Solver, SolverCheck, all_solvers, digits_of_agreement
from .prediction import intervals, intervals_in_units
from .slices import MOST_POINTS, Picture, category_groups, evenly_spaced, feature_grid, inputs_along
from .slices import numeric_variables, padded, picture_for, sample_rows, typical_inputs
from .slices import typical_of, typical_weight
from .summary import Summary, critical_value
from .uncertainty import ERROR_KINDS, NO_TIME, ROW_ORDER, Driver, ErrorChoice, Errors, Spread
from .uncertainty import Timeline
from .scoring import Score, linear_for, score_of
from .anova import Test, anova, lack_of_fit, model_test, wald
from .effects import average_effect, standardised_coefficients
from .printing import test_in_words
from .summary import coefficient_table
