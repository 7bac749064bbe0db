"""Validating many forms of one feature, while the other terms are worked on only once.

Least squares depends only on what its columns span. So the other terms become orthonormal columns
Q, and a form adds a few more. Without some rows H, the normal equations are then I − HᵀH.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpocon, dpotrf, dpotrs

from ..arrays import Floats, Indices, inverted
from ..design import Basis, Design, triangle
from ..models import Model
from .folds import which_folds_teach
from .held_out import HeldOut
from .splits import NEVER, Split

_MOST_CELLS, _MOST_FOLDS = 20_000_000, 50
_DISTINCT = 1e-7  # of a column's length: with less of its own, it may be redundant
_SETTLED = 1e-4  # the least reciprocal condition of I − HᵀH that keeps enough digits


class _Added(NamedTuple):
    """These are the orthonormal columns that a form adds, and what all then leave of y."""

    columns: Floats
    residuals: Floats


class OtherTerms:
    """This validates a form quickly or, where rounding or redundancy could matter, gives None."""

    def __init__(
        self, design: Design, column: str, split: Split, assigned: Indices, q: Floats
    ) -> None:
        self.rows, self.x, self.q = design.observations, design.observations.inputs[column], q
        self.units, self.assigned = split.units(self.rows), assigned
        teaches = which_folds_teach(design)
        self.known = [teaches(assigned, fold) for fold in range(assigned.max() + 1)]
        self.unknown = [np.flatnonzero(~known) for known in self.known]
        self.roots = self.rows.weighted(np.ones(len(self.rows)))
        y = self.roots * (self.rows.y_less_offset - design.target_shift)
        self.residuals = y - q @ (y @ q)

    @classmethod
    def of(cls, model: Model, design: Design, column: str, split: Split) -> "OtherTerms | None":
        """Return them if this is plain least squares, in which the feature stands by itself."""
        spec, rows = model.spec, design.observations
        if model.penalty or spec.curve or spec.counts or not spec.family.is_least_squares:
            return None
        is_alone = not spec.cross_terms and all(column not in pair for pair in spec.interactions)
        is_small = len(rows) * (design.n_terms + 20) <= _MOST_CELLS
        if not (is_alone and is_small and spec.intercept and (column,) in design.encoding.terms):
            return None
        if split.method == "loo" or design.left_out:
            return None
        if (assigned := split.assign(rows)).max() >= _MOST_FOLDS:
            return None
        others = np.delete(design.matrix, design.encoding.terms[(column,)], axis=1)
        q = _orthonormal(rows.weighted(others))
        return None if q is None else cls(design, column, split, assigned, q)

    def validate(self, form: Basis) -> tuple[float, HeldOut] | None:
        """Return the mean training error, and the held-out predictions."""
        unsuitable = form.unsuitable(self.x)
        if unsuitable is not None and unsuitable.any():
            return None
        by_knots: dict[bytes, _Added | None] = {}

        def added(x: Floats) -> _Added | None:
            knots = form.learn(x)
            if knots.tobytes() not in by_knots:
                by_knots[knots.tobytes()] = self._added(form, knots)
            return by_knots[knots.tobytes()]

        if not (whole := added(self.x)):
            return None
        misses = np.full(len(self.x), np.nan)
        for fold, (known, unknown) in enumerate(zip(self.known, self.unknown, strict=True)):
            own = added(self.x[known])
            if not own or (found := self._misses(own, unknown)) is None:
                return None
            is_held = self.assigned[unknown] == fold
            misses[unknown[is_held]] = found[is_held]
        linear = self.rows.y - misses / self.roots
        held_out = HeldOut(self.rows, linear, self.assigned != NEVER, units=self.units)
        return float(np.mean(whole.residuals**2)), held_out

    def _added(self, form: Basis, knots: Floats) -> _Added | None:
        columns = []
        for curve, values in zip(form.curves(""), form.evaluate(self.x, knots), strict=True):
            scaled = (values - values.mean()) / (np.ptp(values) or 1)
            columns += [*np.cumprod([scaled] * curve.degree, axis=0)]
        weighted = (np.array(columns) * self.roots).T
        added = _orthonormal(weighted - self.q @ (self.q.T @ weighted), weighted)
        if added is None:
            return None
        residuals = self.residuals - added @ (self.residuals @ added)
        is_exact = residuals @ residuals <= _DISTINCT**2 * np.sum((self.roots * self.rows.y) ** 2)
        return None if is_exact else _Added(added, residuals)

    def _misses(self, added: _Added, rows: Indices) -> Floats | None:
        """Return these rows' residuals from the fit without them: e + H(I − HᵀH)⁻¹Hᵀe."""
        h, e = np.hstack([self.q[rows], added.columns[rows]]), added.residuals[rows]
        factor, has_failed = dpotrf(np.eye(h.shape[1]) - h.T @ h)
        if has_failed or dpocon(factor, 1.0)[0] < _SETTLED:
            return None
        return e + h @ dpotrs(factor, e @ h)[0]


def _orthonormal(columns: Floats, before: Floats | None = None) -> Floats | None:
    """Return columns with the same span, unless they nearly repeat, beside their size `before`."""
    r, sizes = triangle(columns), np.linalg.norm(columns if before is None else before, axis=0)
    if not (np.abs(np.diag(r)) > _DISTINCT * sizes).all():
        return None
    inverse = inverted(r)
    return columns @ inverse if (sizes @ np.abs(inverse)).max() * _DISTINCT < 1 else None
