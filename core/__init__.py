"""All of Slopewise's maths. The names here are the public API."""

from .api import fit_bayesian
from .api import fit_curve
from .api import fit_linear
from .api import fit_logistic
from .api import fit_model
from .api import fit_penalised
from .api import select_features
from .comparing import compare_fits
from .design import Fourier
from .design import Gaussian
from .design import Log
from .design import Polynomial
from .design import Power
from .design import Sigmoid
from .design import Spline
from .design import SquareRoot
from .errors import InputError
from .laboratory import quantity
from .laboratory import x_from_y
from .reading import read_table
from .steps import evaluate
from .tables import ReadOptions
from .tables import Table

__all__ = [
    "Fourier",
    "Gaussian",
    "InputError",
    "Log",
    "Polynomial",
    "Power",
    "ReadOptions",
    "Sigmoid",
    "Spline",
    "SquareRoot",
    "Table",
    "compare_fits",
    "evaluate",
    "fit_bayesian",
    "fit_curve",
    "fit_linear",
    "fit_logistic",
    "fit_model",
    "fit_penalised",
    "quantity",
    "read_table",
    "select_features",
    "x_from_y",
]
