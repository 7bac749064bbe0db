"""A typed curve: its formula, its exact slopes, and the search for its best parameters."""

from .calculus import CONSTANTS, names_in, parts_of, worked_out
from .formula import CurveSpec, Parameter, parameters_from, read_curve, smooth_formula
from .ready import READY_CURVES, ReadyCurve
from .rows import CurveRows
from .search import best_values, rough_values
from .soundness import NoCurve
