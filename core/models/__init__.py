"""A Model, and its Fit: by least squares, by likelihood, with a penalty or with a prior."""

from ..structure import NO_TIME, ROW_ORDER
from .anova import Test, anova, deviance_test, lack_of_fit, model_test, wald_test
from .anova import one_sided_p_values
from .bayes import Assumptions, Posterior, fit_posterior
from .classes.limits import missing_classes
from .effects import average_effect, standardised_coefficients
from .errors.choosing import COVARIANCES, automatic, rivals_of, with_errors
from .errors.clustered import clustered, cr2
from .errors.clustered import lone_directions
from .errors.finding import find_groups, missing_category, with_structure
from .errors.glimpses import FEWEST_SPARE_ROWS, LEVEL, can_be_checked, glimpse, looks_uneven
from .errors.glimpses import spread_bends
from .errors.independence import ALIKE, Series, lag_correlation
from .errors.projection import Projection
from .errors.sandwich import hc1, hc3, newey_west, textbook, widest
from .errors.spread import bend_in_spread, spread_along, unevenness
from .fit import Fit, labelled
from .fitting import fit_at, is_held_by_penalty
from .inference import Inference
from .made_columns import followers_of, free_features, inputs_with, partners_of, why_stuck
from .median import has_many_minima, smoothed_curvature
from .methods import Solver, SolverCheck, all_solvers, digits_of_agreement, solvers_for
from .model import Data, Model, Steering
from .prediction import intervals, intervals_in_units, is_undetermined, linear_at, noise_at
from .prediction import intervals_as_drawn, weights_in
from .new_row import overdispersion_of
from .printing import test_in_words
from .scoring import Score, is_known, linear_for, score_of, score_on
from .series.differences import differences_of
from .series.walks import wandering_columns
from .slices import Picture, category_groups, evenly_spaced, feature_grid, inputs_along
from .slices import likeliest, sizes_of, sweep_of
from .slices import padded, picture_for, typical_inputs, typical_of
from .slices import quantiles_of, round_step, typical_weight, usual_span, within_sight
from .summary import Summary, coefficient_table, critical_value
from .uncertainty import CLUSTERED_KINDS, ERROR_KINDS, Driver, ErrorChoice, Errors, Spread
from .uncertainty import Timeline
