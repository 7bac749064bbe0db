"""Whether one model is a special case of another, which is when an F test can compare them."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..design import CurveDesign, Design, design_of
from ..errors import InputError
from ..models import Fit, Projection

_SAME_COLUMN, _SAME_CURVE = 1e-7, 1e-10  # the share of a length that may be left over
_NUDGE = 0.05


def is_nested(small: Fit, large: Fit) -> bool:
    """Whether the larger model can make whatever the smaller one can. Their rows are the same."""
    if not (small.design.spec.curve or large.design.spec.curve):
        return _spans(large.design, small.design.weighted_matrix, _SAME_COLUMN)
    if any(_is_on_a_bound(fit.design) for fit in (small, large)):
        return False
    heights = _any_heights(small)
    if not np.isfinite(heights).all():
        return False
    if large.design.spec.curve:
        return _can_match(large.design, heights)
    rows = large.design.observations
    return _spans(large.design, rows.weighted(heights)[:, None], _SAME_CURVE)


def _spans(design: Design, columns: Floats, tolerance: float) -> bool:
    left = np.linalg.norm(columns - Projection.of(design).part_of(columns), axis=0)
    return not np.any(left > tolerance * np.linalg.norm(columns, axis=0))


def _any_heights(fit: Fit) -> Floats:
    """Return the model's heights at arbitrary coefficients, which no other matches by luck."""
    design, rows = fit.design, fit.design.observations
    nudges = np.random.default_rng(0).uniform(1, 1 + _NUDGE, len(fit.working))
    return design.linear_at(fit.working * nudges, rows.inputs, len(rows))


def _can_match(design: Design, heights: Floats) -> bool:
    """Whether a curve passes through these heights, with every parameter settled and unbounded.

    If a parameter means nothing there, as k does where a·exp(−k·x) has a = 0, then the statistic
    does not follow F (Davies, 1977). Nor does it on a bound.
    """
    rows = replace(design.observations, y=design.observations.with_offset(heights))
    for start in (rows, replace(rows, near=None)):
        try:
            matched = design_of(start)
        except InputError:
            continue
        if np.abs(matched.to_explain).max() <= _SAME_CURVE * np.abs(heights).max():
            return not _is_on_a_bound(matched) and _is_regular(matched, design)
    return False


def _is_regular(matched: Design, fitted: Design) -> bool:
    """Whether each parameter still moves the curve there, by more than rounding would."""
    there, here = (np.abs(each.conversion.matrix).diagonal() for each in (matched, fitted))
    return bool(np.all(there < 1e8 * here))  # a parameter's unit is what moves the curve by 1


def _is_on_a_bound(design: Design) -> bool:
    return isinstance(design, CurveDesign) and bool(design.shape.is_on_bound.any())
