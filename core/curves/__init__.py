"""A typed curve: its formula, its exact slopes, and the search for its best parameters."""

from .formula import CurveSpec, Parameter, read_curve
from .rows import CurveRows
from .search import NoCurve, best_values
