"""The minimum of log-loss by Newton's method with step halving, or proof that there is none."""

from dataclasses import replace

import numpy as np
from scipy.linalg import cho_solve

from ..arrays import Floats
from ..design import Design, fold
from ..errors import InputError
from .objectives import LogLoss

_MOST_STEPS = 200
_MOST_HALVINGS = 60
_SAMPLED_ROWS_PER_TERM = 500
_SETTLED = 1e-7  # in log-odds; Newton squares the error, so the step after it is below rounding
_TIED = 1e-10
_UNSETTLED = (
    "The classes are so nearly separated that the best coefficients are too large to compute. "
    "Use fewer terms, a lower degree or a stronger ridge penalty."
)


class Unsettled(InputError):
    """Rounding stopped the search before it found a minimum or showed that there is none."""


def maximum_likelihood(design: Design) -> Floats | None:
    """Working coefficients of the unpenalised logistic fit; None if the classes are separated."""
    # Orthonormal columns keep the Hessian well conditioned, whatever the features.
    whitening = design.r_inverse * np.sqrt(design.n_rows)
    theta = minimise(LogLoss((whitening.T @ design.matrix.T).T, design.y))
    return None if theta is None else whitening @ theta


def minimise(objective: LogLoss, start: Floats | None = None) -> Floats | None:
    """The θ where the gradient vanishes, or None if the loss falls for ever.

    It does so exactly when some direction lowers no row's margin and raises one. Newton's steps
    then turn to point that way, so each step is tested as that direction: the check is free, and
    classes that overlap at all cannot pass it.
    """
    theta = _head_start(objective) if start is None else start
    loss = objective.value(theta)
    can_run_away = not np.any(objective.penalty)
    for _ in range(_MOST_STEPS):
        step = -cho_solve((curvature_factor(objective, theta), False), objective.gradient(theta))
        margins, gains = (objective.signs * (objective.x @ each) for each in (theta, step))
        if np.all(np.abs(gains) < _SETTLED * (1 + np.abs(margins))):
            return theta + step
        if can_run_away and (margins.min() > 0 or gains.min() > -_TIED * min(gains.max(), 1)):
            return None
        for _ in range(_MOST_HALVINGS):
            if (lower := objective.value(theta + step)) <= loss * (1 + 1e-12):
                break
            step = step / 2
        else:
            break
        theta, loss = theta + step, lower
    raise Unsettled(_UNSETTLED)


def curvature_factor(objective: LogLoss, theta: Floats) -> Floats:
    """R with RᵀR = H. When few rows are still in doubt, H is too near singular to be formed."""
    hessian = objective.hessian(theta)
    curvatures = np.linalg.eigvalsh(hessian)
    if curvatures[0] > 1e-5 * curvatures[-1]:
        return np.linalg.cholesky(hessian).T.astype(float)
    ridge = np.sqrt(objective.penalty) * np.eye(len(theta))
    factor = fold(ridge, objective.weighted_rows(theta) / np.sqrt(objective.n_rows))
    if np.abs(np.diag(factor)).min() < 1e-100:
        raise Unsettled(_UNSETTLED)
    return factor


def _head_start(objective: LogLoss) -> Floats:
    """On many rows, the fit to a sample of them saves half the steps."""
    zero = np.zeros(objective.x.shape[1])
    stride = objective.n_rows // (_SAMPLED_ROWS_PER_TERM * len(zero))
    if stride < 5:
        return zero
    sample = replace(objective, x=objective.x[::stride].copy(), y=objective.y[::stride])
    try:
        start = minimise(sample, zero)
    except Unsettled:
        return zero
    return start if start is not None and objective.value(start) < np.log(2) else zero
