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
from .row_losses import RowLoss, loss_over

_MOST_STEPS = 200
_MOST_HALVINGS = 60
_SAMPLED_ROWS_PER_TERM, _LEAST_STRIDE = 300, 8
_ROUGHLY, _NEAR = 0.1, 2e-5  # in θᵀx: when to leave the sample, and when to leave its Hessian
_MOST_FOR_CHEAP_HESSIAN = 10  # coefficients; with so few, it costs about as much as a gradient
# Where a Hessian is dear, a last step this small in every row ends the search, and its Hessian
# gives the standard errors. The rows' changes mostly cancel, so those keep about seven digits.
_SAME = 2e-5
_WELL_CONDITIONED, _BLIND_SAMPLE = 30, 1e7  # condition numbers
_MOST_QR_PRODUCTS = 500_000_000
_SETTLED = 1e-7  # in θᵀx; Newton squares the error, so the step after it is below rounding
# A row's curvature changes by a factor of e^change at most. So a short step must lower the loss,
# and a tiny one leaves the Hessian as good as new.
_SAFE_CHANGE, _SAME_CURVATURE = 1.0, 1e-3


class Unsettled(InputError):
    """Rounding stopped the search before it found a minimum or showed that there is none."""


class Minimum(NamedTuple):
    """The end of a search, with the last Hessian that it formed."""

    theta: Floats
    linear: Floats
    factor: Floats
    curvatures: Floats  # of the rows, in that Hessian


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
    loss, to_working = _well_conditioned(design)
    theta = minimise(loss)
    return None if theta is None else to_working @ theta


def estimate_with_root(design: Design) -> tuple[Floats, Floats, Floats] | None:
    """Return `maximum_likelihood`, its θᵀx, and F, where FFᵀ is the inverse information."""
    loss, to_working = _well_conditioned(design)
    is_dear = _stride(loss) >= _LEAST_STRIDE and loss.n_coefficients > _MOST_FOR_CHEAP_HESSIAN
    found = _newton(loss, settled=_SAME if is_dear else _SETTLED)
    if isinstance(found, Runaway):
        return None
    information, factor = loss.information(found.linear), found.factor
    if not (is_dear and np.all(np.abs(information - found.curvatures) <= _SAME * information)):
        factor = curvature_factor(loss, information)
    # (XᵀWX)⁻¹ = R⁻¹R⁻ᵀ / m, where RᵀR is the information of the mean loss.
    root = to_working @ inverted(factor) / np.sqrt(design.n_cases)
    return to_working @ found.theta, found.linear, root


def _well_conditioned(design: Design) -> tuple[RowLoss, Floats]:
    """Return the design's loss, and the matrix from its θ to the working coefficients."""
    if np.linalg.cond(design.r / np.linalg.norm(design.r, axis=0)) < _WELL_CONDITIONED:
        return loss_over(design.matrix, design.observations), np.eye(design.n_coefficients)
    loss, whitening = _whitened(design, range(design.n_terms))
    return loss, design.for_each_class(whitening)


def null_linear(rows: Observations) -> Floats:
    """Return θᵀx of the model with no features: the best constant, if it has an intercept."""
    if rows.spec.family.is_multiclass:
        sizes = np.bincount(rows.y.astype(int), rows.shares, rows.target.n_predictors + 1)
        # A class that these rows lack gets a probability that is next to nothing.
        shares = (
            np.maximum(sizes / sizes.sum(), 1e-300) if rows.spec.intercept else np.ones(len(sizes))
        )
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
    """Return the loss over orthonormal mixes of these columns, and the matrix that mixes them.

    Such columns keep the Hessian well conditioned, whatever the features.
    """
    whitening = inverted(triangle(design.r[:, columns])) * design.n_cases**0.5
    x = (whitening.T @ design.matrix[:, columns].T).T
    return loss_over(x, design.observations), whitening


def minimise(objective: RowLoss, start: Floats | None = None) -> Floats | None:
    """Return the θ where the gradient vanishes, or None if the loss falls for ever."""
    if not objective.family.has_curvature:
        return least_absolute(objective)
    found = _newton(objective, start)
    return None if isinstance(found, Runaway) else found.theta


def _newton(
    objective: RowLoss, start: Floats | None = None, settled: float = _SETTLED
) -> Minimum | Runaway:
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
            curvatures = objective.curvatures(linear)
            factor, drift = curvature_factor(objective, curvatures), 0.0
        gradient = objective.slope_at(linear) + objective.charge(theta)
        step = -cho_solve((factor, False), gradient)
        change = objective.change(step)
        sizes = np.abs(change)
        is_settled = np.all(sizes < settled * (1 + np.abs(linear)))
        if is_settled and drift * sizes.max() < settled**2:
            return Minimum(theta + step, linear + change, factor, curvatures)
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
    sizes = np.sqrt(np.maximum(np.diag(hessian), 1e-200))
    curvatures = np.linalg.eigvalsh(hessian / sizes / sizes[:, None])
    if curvatures[0] > 1e-5 * curvatures[-1] and sizes.min() > 1e-100:
        return np.linalg.cholesky(hessian).T.astype(float)
    # QR takes a row for each pair of classes. With many, that would be seconds for every step.
    n_pairs = objective.n_predictors * (objective.n_predictors + 1) // 2
    if n_pairs > 1 and n_pairs * len(objective.rows) * len(hessian) ** 2 > _MOST_QR_PRODUCTS:
        if not curvatures[0] > 1e-13 * curvatures[-1]:
            raise _unsettled(objective.family)
        return np.linalg.cholesky(hessian).T.astype(float)
    factor, charged = np.zeros_like(ridge), np.ix_(*[np.diag(ridge) > 0] * 2)
    factor[charged] = np.linalg.cholesky(ridge[charged]).T
    for rows in objective.curved_rows(of_rows):
        factor = fold(factor, rows)
    if np.abs(np.diag(factor)).min() < 1e-100:
        raise _unsettled(objective.family)
    return factor


def _head_start(objective: RowLoss) -> Floats:
    """Return zero or, on many rows, a θ so near the minimum that one full Hessian will do."""
    zero = np.zeros(objective.n_coefficients)
    stride = _stride(objective)
    if stride < _LEAST_STRIDE:
        return zero
    larger = objective.part(slice(None, None, _LEAST_STRIDE))
    sample = larger.part(slice(None, None, round(stride / _LEAST_STRIDE)))
    try:
        found = _newton(sample, zero, _ROUGHLY)
        # A sample that lacks a rare level says nothing of it, and rounding would set its θ.
        if isinstance(found, Runaway) or np.linalg.cond(found.factor) > _BLIND_SAMPLE:
            return zero
        with np.errstate(all="ignore"):
            near = _approach(objective, found.theta, larger)
    except Unsettled:
        return zero
    if near is not None:
        return near
    return found.theta if objective.value(found.theta) < sample.value(zero) else zero


def _stride(objective: RowLoss) -> int:
    """Return how many rows each row of a head start's sample stands for."""
    return len(objective.rows) // (_SAMPLED_ROWS_PER_TERM * objective.x.shape[1])


def _approach(objective: RowLoss, theta: Floats, sample: RowLoss) -> Floats | None:
    """Return θ after steps by every row's gradient and a sample's Hessian, if they close in fast.

    Forming the Hessian is most of a step's cost. Each step also corrects it, as in BFGS.
    """
    curvatures = sample.curvatures(sample.linear(theta))
    if not np.isfinite(curvatures).all():
        return None
    root = inverted(curvature_factor(sample, curvatures))
    inverse, gradient, last = root @ root.T, objective.gradient(theta), np.inf
    while True:
        step = -inverse @ gradient
        size = float(np.sqrt(-step @ gradient))  # the typical change in θᵀx, where the loss curves
        if not size < last / 2:
            return None
        if size < _NEAR:
            return theta + step
        theta, last, before = theta + step, size, gradient
        gradient = objective.gradient(theta)
        bend = step @ (gradient - before)
        turn = np.eye(len(theta)) - np.outer(step, gradient - before) / bend
        inverse = turn @ inverse @ turn.T + np.outer(step, step) / bend
