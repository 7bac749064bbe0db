"""Exact leave-one-out for least squares, without a refit for each row."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats, Indices
from ..design import Design, independent_part, learn_encoding, leverages, reduce_rows
from ..models import Model
from .folds import fresh_fold, has_knots, predict_fold, refuse_many_refits

_SAFE_LEVERAGE = 1 - 1e-6  # past it, dividing by 1 − h costs too many digits
_MOST_REFITTED_CELLS = 100_000_000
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
    for row in _worth_refitting(design, np.flatnonzero(np.isnan(linear))):
        if fold := fresh_fold(observations, everyone == row):
            linear[fold.rows] = predict_fold(model, fold)
    return linear


def _worth_refitting(design: Design, rows: Indices) -> Indices:
    """Return these rows of leverage near 1 if refitting without each is quick, or else none.

    Such a leverage is nearly always exactly 1, and then the refit predicts nothing.
    """
    cells = len(rows) * design.n_terms * (len(design.observations) + _OVERHEAD_ROWS)
    return rows if cells <= _MOST_REFITTED_CELLS else rows[:0]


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
    return replace(design, encoding=encoding, factor=factor)
