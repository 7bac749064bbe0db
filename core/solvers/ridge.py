"""Ridge regression, solved for every λ by one singular value decomposition."""

import numpy as np
from scipy.linalg.lapack import dgejsv

from ..arrays import Floats

_LIKE_SIZES = 1e6  # an ordinary SVD loses as many digits as the columns differ by in size


def ridge_path(x: Floats, y: Floats, strengths: Floats) -> Floats:
    """Return a row for each λ: θ = (XᵀX + λI)⁻¹Xᵀy = V diag(s / (s² + λ)) Uᵀy."""
    left, singular, right = _svd(x)
    return (singular / (singular**2 + strengths[:, None]) * (y @ left)) @ right


def curvatures_of(x: Floats) -> Floats:
    """Return the eigenvalues of XᵀX, less those of directions in which the columns cancel."""
    singular = _svd(x)[1]
    return singular[singular > 0] ** 2


def _svd(x: Floats) -> tuple[Floats, Floats, Floats]:
    """Return U, s and Vᵀ, with zero for each s that is only the rounding of its own columns."""
    sizes = np.hypot.reduce(x, axis=0, initial=0.0)
    if sizes.max(initial=0.0) <= _LIKE_SIZES * sizes[sizes > 0].min(initial=np.inf):
        left, singular, right = np.linalg.svd(x)
        return left, np.where(singular > 1e-14 * singular.max(initial=0.0), singular, 0.0), right
    # Jacobi's method is slower, but as exact for the small columns as for the large ones.
    singular, left, right, scale, _, _ = dgejsv(x, joba=0, jobr=0, jobp=0)
    singular, right = singular * (scale[0] / scale[1]), right.T
    return left, np.where(singular > 1e-14 * (np.abs(right) @ sizes), singular, 0.0), right
