"""All of Slopewise's maths. The names here are the public API."""

from .design.bases import Fourier, Gaussian, Log, Polynomial, Power, Sigmoid, Spline, SquareRoot
from .errors import InputError
from .fit import fit_linear
from .logistic import fit_logistic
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
    "fit_linear",
    "fit_logistic",
    "read_table",
]
