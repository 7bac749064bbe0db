"""ModelSpec -> Design: terms, bases, scaling and its inverse."""

from .bases import BASES, Basis
from .design import Design, build_design, encode_design, of_full_rank
from .observations import Observations, named_rows, observe, row_numbers
from .spec import ModelSpec, Penalty, Term, model_spec
from .variables import Variable, sorted_levels

__all__ = [
    "BASES",
    "Basis",
    "Design",
    "ModelSpec",
    "Observations",
    "Penalty",
    "Term",
    "Variable",
    "build_design",
    "encode_design",
    "model_spec",
    "named_rows",
    "observe",
    "of_full_rank",
    "row_numbers",
    "sorted_levels",
]
