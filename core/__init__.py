"""All of Slopewise's maths. The names here are the public API."""

from .bayes import fit_bayesian
from .design.bases import Fourier, Gaussian, Log, Polynomial, Power, Sigmoid, Spline, SquareRoot
from .errors import InputError
from .fit import fit_linear
from .logistic import fit_logistic
from .penalised import fit_penalised
from .tables import ReadOptions, Table, read_table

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
    "fit_bayesian",
    "fit_linear",
    "fit_logistic",
    "fit_penalised",
    "read_table",
]
