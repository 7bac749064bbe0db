"""How hard a row pulls the fit towards itself."""

import numpy as np

from ..arrays import Floats
from .reduction import row_blocks


def leverages(x: Floats, root: Floats, weights: Floats | float = 1.0) -> Floats:
    """w·xᵀ(XᵀWX)⁻¹x for each row x, where root·rootᵀ is that inverse. Nearly 1 counts as 1."""
    result = np.empty(len(x))
    for rows in row_blocks(len(x), len(root)):
        q = x[rows] @ root
        result[rows] = np.einsum("ij,ij->i", q, q)
    result *= weights
    return np.where((result > 1 - 1e-10) & (result < 1 + 1e-4), 1.0, result)
