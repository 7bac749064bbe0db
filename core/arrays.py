"""Short names for the array types used throughout."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def round_down(value: float) -> float:
    """Round down to one significant digit. A value within rounding of such a number is that."""
    mantissa, exponent = f"{value:.8e}".split("e")
    return float(f"{mantissa[0]}e{exponent}")


def inverted(triangle: Floats) -> Floats:
    """Return the inverse of a triangular matrix, by back-substitution.

    SciPy's would wake its own BLAS threads, which then fight NumPy's for a tenth of a second.
    """
    return np.linalg.inv(triangle).astype(float, copy=False)
