"""The least sum of absolute misses, which is a linear programme.

The loss is flat between creases, one for each row, so its minimum is a corner where p of them meet.
A path through the interior comes close (Portnoy and Koenker, 1997), and the corner is then exact.
"""

import numpy as np
from scipy.linalg import null_space

from ..arrays import Floats
from ..progress import watched
from .row_losses import RowLoss

_MOST_STEPS = 100
_SETTLED = 1e-11  # the gap left for each row, as a share of a typical miss
_SHORT_OF_EDGE = 0.9995
_PARALLEL, _LEVEL = 1e-7, 1e-8
_FEW_ROWS, _MOST_TRIES = 3_000, 4


def least_absolute(objective: RowLoss) -> Floats:
    """Return the θ with the least loss. If there are many, it is one at a corner."""
    rows = objective.rows
    x, y = objective.x, rows.y_less_offset
    if rows.shares is not None:
        x, y = x * rows.shares[:, None], y * rows.shares
    ridge = objective.n_cases * objective.penalty * np.ones(x.shape[1])
    return absolute_minimiser(x, y, ridge)


def is_only_minimum(x: Floats, sides: Floats) -> bool:
    """Whether the loss rises in every direction from a minimum whose misses have these signs.

    Along a direction δ the rows off the fit gain pull·δ, and those on it cost Σ|δᵀx|. The least
    cost of a gain of 1 is itself a least sum of absolute misses.
    """
    pull, on_the_fit = sides @ x, x[sides == 0]
    if not pull.any():
        return True
    way, others = on_the_fit @ pull / (pull @ pull), on_the_fit @ null_space(pull[None])
    if others.size:
        way = way - others @ absolute_minimiser(others, way, np.zeros(others.shape[1]))
    return bool(np.abs(way).sum() > 1 + _LEVEL)


def absolute_minimiser(x: Floats, y: Floats, ridge: Floats) -> Floats:
    """Return the θ with the least Σ|y − θᵀx| + ½ Σ ridgeⱼ θⱼ²."""
    theta = _by_the_near_rows(x, y, ridge)
    return _by_all_rows(x, y, ridge) if theta is None else theta


def _by_all_rows(x: Floats, y: Floats, ridge: Floats) -> Floats:
    theta = _through_the_interior(x, y, ridge)
    return theta if ridge.any() else _nearest_corner(x, y, theta)


def _by_the_near_rows(x: Floats, y: Floats, ridge: Floats) -> Floats | None:
    """Return the minimiser of many rows from those near a sample's fit, or None if that fails.

    Rows that stay on one side of the fit pull exactly as their sum would, so two sums stand in for
    most of the table. The answer is kept only if every one of those rows did stay on its side.
    """
    n, p = x.shape
    size = int(np.sqrt(p) * n ** (2 / 3))
    if n < _FEW_ROWS or 4 * size > n:
        return None
    sample = np.random.default_rng(0).choice(n, size, replace=False)
    theta = _through_the_interior(x[sample], y[sample], ridge * size / n)
    doubts = np.einsum("ij,ij->i", x @ _inverse(x.T @ x + np.diag(ridge)), x)
    scores = (y - x @ theta) / np.sqrt(np.maximum(doubts, np.finfo(float).tiny))
    sides = np.sign(scores) * (np.abs(scores) > np.quantile(np.abs(scores), 1.5 * size / n))
    for _ in range(_MOST_TRIES):
        near, far = sides == 0, np.array([sides > 0, sides < 0], float)
        theta = _by_all_rows(np.vstack([x[near], far @ x]), np.append(y[near], far @ y), ridge)
        has_crossed = sides * (y - x @ theta) < 0
        if not has_crossed.any():
            return theta
        sides[has_crossed] = 0
    return None


def _through_the_interior(x: Floats, y: Floats, ridge: Floats) -> Floats:
    """Return nearly the minimiser, by Mehrotra's interior-point method.

    Each miss is split into `parts` above and below the fit, and each row has a pull from −1 to 1,
    with `room` left to either end. At the minimum the pulls balance, and each part × room is 0.
    """
    theta = np.linalg.lstsq(x.T @ x + np.diag(ridge), x.T @ y)[0].astype(float)
    misses, sides = y - x @ theta, np.array([[1.0], [-1.0]])
    rounding = 1e-5 * float(np.median(np.abs(y)) or np.mean(np.abs(y)))
    parts = np.maximum(sides * misses, 0) + np.mean(np.abs(misses)) / 2
    room = np.ones_like(parts)
    for _ in watched(range(_MOST_STEPS)):
        gap = float(np.mean(parts * room))
        if gap <= _SETTLED * max(float(np.median(parts[0] + parts[1])), rounding):
            break
        stiffness = 1 / (parts[0] / room[0] + parts[1] / room[1])
        rooted = x * np.sqrt(stiffness)[:, None]
        inverse = _inverse(rooted.T @ rooted + np.diag(ridge))
        pulls, aims = (room[1] - room[0]) / 2, -parts
        for is_trial in (True, False):  # a trial step shows how far the gap can be closed
            pushes = stiffness * (aims[1] - aims[0])
            step = inverse @ ((pulls + pushes) @ x - ridge * theta)
            room_step = sides * (stiffness * (x @ step) - pushes)
            parts_step = aims - parts * room_step / room
            share = _SHORT_OF_EDGE / max(-np.min(room_step / room), -np.min(parts_step / parts), 1)
            if is_trial:
                left = np.mean((parts + share * parts_step) * (room + share * room_step))
                aims = aims + (gap * (left / gap) ** 3 - parts_step * room_step) / room
        theta, parts, room = (
            theta + share * step,
            parts + share * parts_step,
            room + share * room_step,
        )
    return theta


def _inverse(matrix: Floats) -> Floats:
    """Return the inverse, but for directions in which the loss is level."""
    sizes = np.sqrt(np.maximum(np.diag(matrix), np.finfo(float).tiny))
    scales = np.outer(sizes, sizes)
    return np.linalg.pinv(matrix / scales, 1e-15, hermitian=True) / scales


def _nearest_corner(x: Floats, y: Floats, theta: Floats) -> Floats:
    """Return the θ that fits p rows exactly, by sliding along each crease to the nearest next."""
    free, through = x.copy(), []  # each row's x, less its part in the directions now fixed
    lengths = np.einsum("ij,ij->i", x, x)
    for _ in range(x.shape[1]):
        misses, left = y - x @ theta, np.einsum("ij,ij->i", free, free)
        can_meet = left > _PARALLEL**2 * lengths
        if not can_meet.any():
            return theta
        row = np.flatnonzero(can_meet)[np.argmin(misses[can_meet] ** 2 / left[can_meet])]
        theta = theta + free[row] * misses[row] / left[row]
        free -= np.outer(free @ free[row], free[row] / left[row])
        through.append(row)
    return np.linalg.solve(x[through], y[through]).astype(float)
