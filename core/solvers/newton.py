"""A loss's minimum by Newton's method with step halving, or proof that there is none."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_solve

from ..arrays import Floats, inverted
from ..design import Design, Observations, fold, triangle
from ..errors import InputError
from ..families import Family
from ..progress import watched
from .least_absolute import least_absolute
from .objectives import RowLoss, loss_over

_MOST_STEPS = 200
_MOST_HALVINGS = 60
_SAMPLED_ROWS_PER_TERM = 500
_WELL_CONDITIONED = 30
_SETTLED = 1e-7  # in θᵀx; Newton squares the error, so the step after it is below rounding
# A row's curvature changes by a factor of e^change at most. So a short step must lower the loss,
# and a tiny one leaves the Hessian as good as new.
_SAFE_CHANGE, _SAME_CURVATURE = 1.0, 1e-3


class Unsettled(InputError):
    """Rounding stopped the search before it found a minimum or showed that there is none."""


class Runaway(NamedTuple):
    """Where a search had got to when it proved that the loss falls for ever."""

    linear: Floats
    change: Floats  # in θᵀx, by the next step


def _unsettled(family: Family) -> Unsettled:
    cause = "The classes are so nearly separated" if family.has_classes else "The loss is so flat"
    return Unsettled(
        f"{cause} that the best coefficients are too large to compute. "
        "Use fewer terms, a lower degree or a stronger ridge penalty."
    )


def maximum_likelihood(design: Design) -> Floats | None:
    """Return the working coefficients of the unpenalised fit, or None if it has no minimum."""
    if design.family.is_least_squares or not design.n_terms:
        return design.least_squares
    if np.linalg.cond(design.r) < _WELL_CONDITIONED:
        return minimise(loss_over(design.matrix, design.observations))
    # Orthonormal columns keep the Hessian well conditioned, whatever the features.
    whitening = design.r_inverse * np.sqrt(design.n_cases)
    theta = minimise(loss_over((whitening.T @ design.matrix.T).T, design.observations))
    return None if theta is None else design.for_each_class(whitening) @ theta


def null_linear(rows: Observations) -> Floats:
    """Return θᵀx of the model with no features: the best constant, if it has an intercept."""
    if rows.spec.family.is_multiclass:
        sizes = np.bincount(rows.y.astype(int), rows.shares, rows.target.n_predictors + 1)
        # A class that these rows lack gets a probability that is next to nothing.
        shares = np.maximum(sizes / sizes.sum(), 1e-300) if rows.spec.intercept else 0 * sizes + 1
        return np.tile(rows.spec.family.link(shares), (len(rows), 1))
    if not rows.spec.intercept:
        return rows.with_offset(np.array(0.0))
    if rows.offset is None and rows.spec.family.has_curvature:
        return rows.spec.family.link(np.array(rows.mean))
    constant = minimise(loss_over(np.ones((len(rows), 1)), rows))
    return rows.with_offset(np.array(np.nan if constant is None else constant[0]))


def best_within(design: Design, columns: Sequence[int]) -> Floats | None:
    """Return the best working coefficients when all but these columns' are held at zero."""
    working = np.zeros(design.n_coefficients)
    if len(columns):
        loss, whitening = _whitened(design, columns)
        theta = minimise(loss)
        if theta is None:
            return None
        working.reshape(-1, design.n_terms)[:, columns] = (
            theta.reshape(-1, len(columns)) @ whitening.T
        )
    return working


def runaway_within(design: Design, columns: Sequence[int]) -> Runaway | None:
    """Return how the loss falls for ever on these columns alone, if it can be shown to."""
    try:
        found = _newton(_whitened(design, columns)[0])
    except Unsettled:
        return None
    return found if isinstance(found, Runaway) else None


def _whitened(design: Design, columns: Sequence[int]) -> tuple[RowLoss, Floats]:
    """Return the loss over orthonormal mixes of these columns, and the matrix that mixes them."""
    whitening = inverted(triangle(design.r[:, columns])) * design.n_cases**0.5
    x = (whitening.T @ design.matrix[:, columns].T).T
    return loss_over(x, design.observations), whitening


def minimise(objective: RowLoss, start: Floats | None = None) -> Floats | None:
    """Return the θ where the gradient vanishes, or None if the loss falls for ever."""
    if not objective.family.has_curvature:
        return least_absolute(objective)
    found = _newton(objective, start)
    return None if isinstance(found, Runaway) else found


def _newton(objective: RowLoss, start: Floats | None = None) -> Floats | Runaway:
    """Return the minimum of a loss that curves, or the proof that it has none.

    If it falls for ever in some direction, Newton's steps turn to point that way. So each step is
    tested as that direction: the check is free, and classes that overlap at all cannot pass it.
    """
    y, family = objective.rows.y, objective.family
    theta = _head_start(objective) if start is None else start
    linear, can_run_away = objective.linear(theta), not np.any(objective.penalty)
    drift = np.inf  # how far any θᵀx has moved since the Hessian was formed
    for _ in watched(range(_MOST_STEPS)):
        if drift > _SAME_CURVATURE:
            factor, drift = curvature_factor(objective, objective.curvatures(linear)), 0.0
        gradient = objective.slope_at(linear) + objective.charge(theta)
        step = -cho_solve((factor, False), gradient)
        change = objective.change(step)
        sizes = np.abs(change)
        is_settled = np.all(sizes < _SETTLED * (1 + np.abs(linear)))
        if is_settled and drift * sizes.max() < _SETTLED**2:
            return theta + step
        if can_run_away and family.falls_for_ever(y, linear, change):
            return Runaway(linear, change)
        share = 1.0 if sizes.max() < _SAFE_CHANGE else _share_that_descends(objective, theta, step)
        theta, linear = theta + share * step, linear + share * change
        drift = np.inf if is_settled else drift + share * sizes.max()
    raise _unsettled(objective.family)


def _share_that_descends(objective: RowLoss, theta: Floats, step: Floats) -> float:
    loss = objective.value(theta)
    for share in 0.5 ** np.arange(_MOST_HALVINGS):
        with np.errstate(over="ignore"):
            if objective.value(theta + share * step) <= loss * (1 + 1e-12):
                return float(share)
    raise _unsettled(objective.family)


def curvature_factor(objective: RowLoss, of_rows: Floats) -> Floats:
    """Return R with RᵀR the Hessian, given the curvature of each row's loss.

    When few rows are in doubt, the Hessian is too near singular to be formed, and QR is used.
    """
    ridge = objective.charge(np.eye(objective.n_coefficients))
    hessian = objective.gram(of_rows) + ridge
    curvatures = np.linalg.eigvalsh(hessian)
    if curvatures[0] > 1e-5 * curvatures[-1]:
        return np.linalg.cholesky(hessian).T.astype(float)
    factor, charged = np.zeros_like(ridge), np.ix_(*[np.diag(ridge) > 0] * 2)
    factor[charged] = np.linalg.cholesky(ridge[charged]).T
    for rows in objective.curved_rows(of_rows):
        factor = fold(factor, rows)
    if np.abs(np.diag(factor)).min() < 1e-100:
        raise _unsettled(objective.family)
    return factor


def _head_start(objective: RowLoss) -> Floats:
    """Return zero or, on many rows, the fit to a sample of them, which saves half the steps."""
    zero = np.zeros(objective.n_coefficients)
    stride = len(objective.rows) // (_SAMPLED_ROWS_PER_TERM * objective.x.shape[1])
    if stride < 5:
        return zero
    sample = objective.part(slice(None, None, stride))
    try:
        start = minimise(sample, zero)
    except Unsettled:
        return zero
    return start if start is not None and objective.value(start) < sample.value(zero) else zero
