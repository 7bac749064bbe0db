"""Level curves of a quadratic in two coefficients."""

import numpy as np

from ..arrays import Floats

_TURN = np.linspace(0, 2 * np.pi, 241)
CIRCLE = np.array([np.cos(_TURN), np.sin(_TURN)])
_LONGEST = 25  # in windows: past that, an ellipse looks like the strip that it tends to


def ellipse(centre: Floats, directions: Floats, curvatures: Floats, window: Floats) -> Floats:
    """Return the points (x, y) of centre + Σ tⱼ·directionⱼ with Σ curvatureⱼ·tⱼ² = 1.

    Directions are columns. `window` holds the half-widths of the picture; along a direction with
    no curvature the curve runs far out of it.
    """
    longest = _LONGEST / np.hypot.reduce(directions / window[:, None], axis=0)
    with np.errstate(divide="ignore"):
        radii = np.minimum(1 / np.sqrt(np.abs(curvatures)), longest)
    return centre[:, None] + (directions * radii) @ CIRCLE
