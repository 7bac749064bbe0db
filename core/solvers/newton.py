"""The minimum of log-loss by Newton's method with step halving, or proof that there is none."""

import numpy as np

from ..arrays import Floats
from ..design import Design
from .objectives import LogLoss

_MOST_STEPS = 200
_SETTLED = 1e-7  # in log-odds; Newton squares the error, so the step after it is below rounding
_TIED = 1e-10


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
    theta = np.zeros(objective.x.shape[1]) if start is None else start
    loss = objective.value(theta)
    can_run_away = not np.any(objective.penalty)
    for _ in range(_MOST_STEPS):
        try:
            step = -np.linalg.solve(objective.hessian(theta), objective.gradient(theta))
        except np.linalg.LinAlgError:
            return None  # every row that could curve the loss is already certain
        gains = objective.signs * (objective.x @ step)
        margins = objective.signs * (objective.x @ theta)
        if np.all(np.abs(gains) < _SETTLED * (1 + np.abs(margins))):
            return theta + step
        if can_run_away and (margins.min() > 0 or gains.min() > -_TIED * min(gains.max(), 1)):
            return None
        while (lower := objective.value(theta + step)) > loss * (1 + 1e-12):
            step = step / 2
        theta, loss = theta + step, lower
    return None
