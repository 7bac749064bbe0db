"""Whether a fit can be trusted, and which of several is best."""

from .assumptions import Check, check_assumptions
from .assumptions import CURVATURE, INDEPENDENCE, NORMALITY, SPREAD, VARIANCE
from .assumptions import has_runs, neighbour_correlation
from .bootstrap import Bootstrap, bootstrap, formula_density
from .classification import Confusion, Scores, calibration, fitted_calibration, impossible_counts
from .classification import is_impossible, is_saturated, like_groups, straight_line_fit
from .flexibility import FLEXIBLE, forms_like, resized, size_of, size_title
from .flexibility import sizes_for, usual_form, width
from .form_choice import Advice, FormScore, Judge, FormSweep, each_basis, plain_forms, sweep
from .gaussian import Histogram, densities, histogram, quantile_table, usual_bins
from .gaussian import MOST_BINS, gaussian_quantiles, telling_bins
from .influence import INFLUENTIAL, cooks_contour, inflation_table, influential_rows
from .influence import INFLATED, is_inflated, outlying_rows, surprises, variance_inflation
from .logistic_checks import CALIBRATION, FEWEST_PER_CLASS, check_logistic
from .solver_comparison import compare_solvers
from .cures import Cure, Cures, find_cures
from .learning import errors_on_test, learning_curve
from .classifier import Classifier, score_classifier, wrong_when_left_out
from .noise.checks import checks_for
from .noise.classes import class_calibration
from .noise.frequencies import Frequencies, frequencies
from .noise.quantiles import is_discrete
from .noise.rivals import whole_number_aic
from .chance import Independent
from .misses import ScaledMisses, fitted_values, misses_of, projection_of
from .ranking import local_means
from .misses import root_sizes, standardised_residuals
