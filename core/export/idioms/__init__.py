"""A Recipe as the few lines that a user of R, or of Python's libraries, would write."""

from .in_python import python_lines
from .in_r import r_lines
from .notebook import notebook
