"""ModelSpec -> Design: terms, bases, scaling and its inverse."""

from .bases import BASES, Basis, Fourier, Gaussian, Log, Polynomial, Power, Sigmoid, Spline
from .bases import SquareRoot, setting
from .columns import column_of
from .design import Design, build_design, encode_design, independent_part, leverages, of_full_rank
from .design import refuse_constant_target
from .encoding import Feature, learn_encoding
from .form_codes import form_code, form_from_code
from .observations import Inputs, Observations, observe
from .products import Product
from .reduction import fold, reduce_rows, row_blocks, triangle
from .rows import named_rows, row_numbers
from .spec import FAMILIES, ModelSpec, Penalty, Term, model_spec
from .variables import SECONDS, Variable, learn_variable
from .known_rows import known_rows
