"""All of Slopewise's maths. The names here are the public API."""

from .api import fit_bayesian, fit_linear, fit_logistic, fit_penalised
from .design import Fourier, Gaussian, Log, Polynomial, Power, Sigmoid, Spline, SquareRoot
from .errors import InputError
from .reading import read_table
from .tables import ReadOptions, Table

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
