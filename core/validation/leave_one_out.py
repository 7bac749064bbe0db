"""Exact leave-one-out for least squares, without a refit for each row or each group."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..arrays import Floats, Indices
from ..design import Design, independent_part, learn_encoding, leverages, reduce_rows
from ..models import Model
from .folds import fresh_fold, has_knots, predict_fold, refuse_many_refits
from .units import SamplingUnits

_SAFE_LEVERAGE = 1 - 1e-6  # past it, dividing by 1 − h costs too many digits
_MOST_REFITTED_CELLS = 100_000_000
_CELLS_AT_ONCE = 2**20
_OVERHEAD_ROWS = 10_000  # setting up a column takes about as long as this many of its cells


def leave_one_out(model: Model, design: Design) -> Floats:
    """Return each case's prediction from all the others, by one fit for each set of knots."""
    observations, everyone = design.observations, np.arange(len(design.observations))
    if has_knots(design):
        linear = np.full(len(observations), np.nan)
        for rows in _rows_with_like_knots(design):
            linear[rows] = _by_leverage(_with_knots_without(design, rows[0]), rows)
    else:
        linear = _by_leverage(design, slice(None))
    return _with_refits(model, design, linear, everyone)


def leave_one_group_out(model: Model, design: Design, groups: SamplingUnits) -> Floats:
    """Return each row's prediction from all the other groups, by one fit. It takes no knots.

    With Q = XR⁻¹, leaving out a group takes Q(I − QᵀQ)⁻¹Qᵀe from its fitted values, where Q and
    the residuals e are those of its own rows.
    """
    narrow, linear = independent_part(design), np.empty(len(design.observations))
    working = narrow.least_squares
    for members in _groups_of_like_size(groups, narrow.n_terms):
        rows = narrow.observations.take(members.ravel())
        x = narrow.encode(rows.inputs, len(rows))
        q, fitted = x @ narrow.r_inverse, x @ working + narrow.target_shift
        stacked = (*members.shape, narrow.n_terms)
        misses = rows.pooled(rows.y_less_offset - fitted).reshape(*members.shape, 1)
        pulls = _pulls(rows.pooled(q).reshape(stacked), misses)
        linear[members.ravel()] = rows.with_offset(fitted - (q.reshape(stacked) @ pulls).ravel())
    return _with_refits(model, design, linear, groups.codes)


def _groups_of_like_size(groups: SamplingUnits, n_terms: int) -> Iterator[Indices]:
    """Yield every group's row numbers, as the lines of a few tables."""
    order, sizes = np.argsort(groups.codes, kind="stable"), np.bincount(groups.codes)
    starts = np.cumsum(sizes) - sizes
    for size in np.unique(sizes):
        firsts = starts[sizes == size]
        at_once = max(_CELLS_AT_ONCE // (size * max(n_terms, 1)), 1)
        for at in range(0, len(firsts), at_once):
            yield order[firsts[at : at + at_once, None] + np.arange(size)]


def _pulls(q: Floats, e: Floats) -> Floats:
    """Return (I − QᵀQ)⁻¹Qᵀe for a stack of groups, or NaN for one that alone fixes some term.

    It equals Qᵀ(I − QQᵀ)⁻¹e, which is the smaller problem for a group of few rows.
    """
    qt, is_short = np.swapaxes(q, 1, 2), q.shape[1] < q.shape[2]
    hat = q @ qt if is_short else qt @ q
    is_unsafe = np.trace(hat, axis1=1, axis2=2) >= _SAFE_LEVERAGE  # no eigenvalue is above this
    is_unsafe[is_unsafe] = np.any(np.linalg.eigvalsh(hat[is_unsafe]) >= _SAFE_LEVERAGE, axis=1)
    hat[is_unsafe] = 0
    room = np.eye(hat.shape[1]) - hat
    pulls = qt @ np.linalg.solve(room, e) if is_short else np.linalg.solve(room, qt @ e)
    return np.where(is_unsafe[:, None, None], np.nan, pulls)


def _with_refits(model: Model, design: Design, linear: Floats, codes: Indices) -> Floats:
    """Return the predictions, with a refit for each unit of leverage near 1 if that is quick.

    Such a leverage is nearly always exactly 1, and then the refit predicts little or nothing.
    """
    rows, doubtful = design.observations, np.unique(codes[np.isnan(linear)])
    if len(doubtful) * design.n_terms * (len(rows) + _OVERHEAD_ROWS) <= _MOST_REFITTED_CELLS:
        for unit in doubtful:
            if fold := fresh_fold(rows, codes == unit, codes != unit):
                linear[fold.rows] = predict_fold(model, fold)
    return linear


def _by_leverage(design: Design, rows: Indices | slice) -> Floats:
    """Return each row's left-out prediction, or NaN where h is too near 1 to tell.

    Left out, a row's residual e becomes e / (1 − h).
    """
    design, observations = independent_part(design), design.observations.take(rows)
    linear = np.empty(len(observations))
    for block, x in design.blocks(observations):
        y, weighted = observations.y_less_offset[block], observations.take(block).weighted(x)
        leverage = leverages(weighted, design.r_inverse)
        room = np.where(leverage < _SAFE_LEVERAGE, 1 - leverage, np.nan)
        linear[block] = y - (y - design.target_shift - x @ design.least_squares) / room
    return observations.with_offset(linear)


def _rows_with_like_knots(design: Design) -> list[Indices]:
    refuse_many_refits(design.n_cases)
    keys = []
    for feature in (each for each in design.encoding.features if len(each.knots)):
        x = design.observations.inputs[feature.variable.name]
        _, firsts, which = np.unique(x, return_index=True, return_inverse=True)
        keys.append(np.array([feature.form.learn(np.delete(x, row)) for row in firsts])[which])
    groups = np.unique(np.hstack(keys), axis=0, return_inverse=True)[1].ravel()
    return [np.flatnonzero(groups == group) for group in range(groups.max() + 1)]


def _with_knots_without(design: Design, row: int) -> Design:
    """Return the design of every row, with the knots that the rows but this one would place."""
    others = design.observations.take(np.arange(len(design.observations)) != row)
    encoding = learn_encoding(others)
    factor = reduce_rows(encoding, design.observations, design.target_shift)
    return replace(design, shape=encoding, factor=factor)
