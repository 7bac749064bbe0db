"""ModelSpec -> Design: terms, bases, scaling and its inverse."""

from .bases import BASES, Basis, Fourier, Gaussian, Log, Polynomial, Power, Sigmoid, Spline
from .bases import SquareRoot
from .columns import column_of
from .amounts import are_exposures, are_trials, cases_at_each_place, read_counts
from .amounts import columns_behind_bars, with_error_bars
from .design import Design, encode_design, independent_part, leverages, of_full_rank
from .design import NeedsTerms, refuse_constant_target
from .encoding import Feature, learn_encoding
from .form_codes import form_code, form_from_code
from .observations import Observations
from .points import Inputs, Points
from .observing import observe, read_inputs
from .products import Product
from .reduction import fold, reduce_rows, row_blocks, triangle
from .rows import MOST_POINTS, named_rows, row_numbers, sample_rows
from .spec import ModelSpec, Penalty, Term, model_spec
from .variables import SECONDS, Variable, learn_variable
from .known_rows import for_spec, known_rows, with_test_rows
from .tangent import CurveDesign, Tangent, curve_design, curve_rows, design_of
from .target import MOST_POWER, Target
