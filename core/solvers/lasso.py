"""The lasso, solved exactly by an active-set method.

Once it is known which coefficients are zero and what sign the others have, |θ| is just ±θ and
one linear solve gives the answer. So guess the signs, solve, and mend the guess.
"""

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..progress import watched

_EPSILON = np.finfo(float).eps
_MOST_STEPS_PER_TERM = 200


def lasso_path(x: Floats, y: Floats, strengths: Floats) -> Floats:
    """A row for each λ: the θ that minimises ½‖y − Xθ‖² + λΣ|θ|. Each starts from the last."""
    # A trace of extra curvature turns a dependent column into a long step that ends at a zero.
    # It only steers: the test for the answer uses the true gradient.
    hessian = x.T @ x + 20 * _EPSILON * len(x) * np.eye(x.shape[1])
    path = np.zeros((len(strengths), x.shape[1]))
    theta = np.zeros(x.shape[1])
    for at, strength in enumerate(strengths if x.size else ()):
        path[at] = theta = _solve(x, y, hessian, strength, theta)
    return path


def _solve(x: Floats, y: Floats, hessian: Floats, strength: float, theta: Floats) -> Floats:
    """At the answer Xᵀ(y − Xθ) is λ·sign(θ) where θ is not zero, and within ±λ where it is."""
    size = np.abs(y).sum()
    for _ in watched(range(_MOST_STEPS_PER_TERM * len(theta))):
        pull, signs = (y - x @ theta) @ x, np.sign(theta)
        tolerance = 1e-11 * strength + 20 * _EPSILON * (size + np.abs(theta).sum())
        if np.all(np.abs(pull - strength * signs)[signs != 0] <= tolerance):
            entering = (signs == 0) & (np.abs(pull) > strength + 10 * tolerance)
            if not entering.any():
                return theta
            signs[entering] = np.sign(pull[entering])
        theta = _advance(theta, _newton_step(hessian, pull - strength * signs, theta, signs))
    raise InputError("The lasso does not settle at so small a λ on these terms. Use a larger λ.")


def _newton_step(hessian: Floats, downhill: Floats, theta: Floats, signs: Floats) -> Floats:
    """For the terms that have a sign, less any newcomer that would set off the wrong way."""
    active = np.flatnonzero(signs)
    while True:
        step = np.zeros(len(theta))
        step[active] = np.linalg.solve(hessian[active][:, active], downhill[active])
        contrary = ((theta == 0) & (step * signs < 0))[active]
        if not contrary.any():
            return step
        active = active[~contrary]


def _advance(theta: Floats, step: Floats) -> Floats:
    """Take the step, but stop where a coefficient first reaches zero."""
    crossing = np.flatnonzero(np.sign(theta) * np.sign(theta + step) < 0)
    if not len(crossing):
        return theta + step
    shares = -theta[crossing] / step[crossing]
    moved = theta + shares.min() * step
    moved[crossing[shares == shares.min()]] = 0.0
    return moved
