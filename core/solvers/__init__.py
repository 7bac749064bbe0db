"""A model's loss, and the ways to its minimum, with or without a penalty."""

from .conjugate import Prior, best_precisions, compromise
from .coordinates import Coordinates, as_in_course, constant_terms, raw, scalings, standardised
from .curved import CurveProblem, pose_curve
from .iterative import Finished, NotConverged, batch_within, solve_by_descent
from .least_absolute import absolute_minimiser, is_only_minimum
from .least_squares import Solution, condition_number, covariance_factor, original_factor
from .least_squares import solve_normal, solve_qr, solve_svd
from .newton import Unsettled, best_within, curvature_factor, estimate_with_root
from .newton import maximum_likelihood, null_linear
from .objectives import CONVENTIONS, Objective
from .row_losses import RowLoss, loss_over, objective_of
from .penalties import StandardTerms, refuse_unoffered_penalty
from .posing import ModelProblem, pose, pose_with_ridge
from .ridge import curvatures_of
from .scikit_learn import in_scikit_learn
from .separation import Separation, describe_separation, is_separated, separating_features
from .shape import with_best_shape
