"""A curve's design: the curve, made straight at its best parameters.

Near them the curve is f + J·(θ − θ̂), a linear model whose columns are the Jacobian J. So
leverages, standard errors and intervals come from the same code as a line's (Bates and Watts,
1988, section 2.3). Heights and sums of squares are always those of the curve itself.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from ..arrays import Floats, Mask
from ..curves import CurveRows, CurveSpec, NoCurve, best_values
from ..errors import InputError
from ..wording import number
from .conversion import Conversion
from .design import Design, NeedsTerms, encode_design
from .observations import Observations
from .points import Inputs
from .reduction import triangle
from .rows import named_rows

_ROUNDING = 1e-14  # of the largest target: misses that are all below it are of an exact fit


@dataclass(frozen=True, eq=False)
class Tangent:
    """A curve's slopes at these values, as columns. A working coefficient is value / unit."""

    curve: CurveSpec
    values: Floats
    units: Floats  # powers of two, which make the columns alike in size and lose no digit

    @property
    def labels(self) -> list[str]:
        return list(self.curve.names)

    @property
    def is_on_bound(self) -> Mask:
        lower, upper = self.curve.bounds
        return (self.values <= lower) | (self.values >= upper)

    def fill(self, matrix: Floats, inputs: Inputs) -> Floats:
        matrix[:, : len(self.values)] = self.curve.slopes(inputs, self.values) * self.units
        return matrix


@dataclass(frozen=True, eq=False)
class CurveDesign(Design):
    """Its factor is that of [J, misses]. Its columns times its coefficients are not its heights."""

    shape: Tangent

    @property
    def qty(self) -> Floats:
        raise NeedsTerms

    @property
    def least_squares(self) -> Floats:
        return self.shape.values / self.shape.units

    @property
    def least_rss(self) -> float:
        return 0.0 if self.is_exact else self.rss(self.least_squares)

    @property
    def tss(self) -> float:
        rows = self.observations
        y = rows.y_less_offset
        return float(np.sum(rows.pooled(y - np.average(y, weights=rows.shares)) ** 2))

    def rss(self, working: Floats) -> float:
        return float(np.sum(self.observations.pooled(self.y - self.linear(working)) ** 2))

    def linear(self, working: Floats, rows: Observations | None = None) -> Floats:
        rows = self.observations if rows is None else rows
        return rows.with_offset(self.linear_at(working, rows.inputs, len(rows)))

    def linear_at(self, working: Floats, inputs: Inputs, n_rows: int) -> Floats:
        return self.shape.curve.at(inputs, working * self.shape.units)

    def heights(self, working: Floats, inputs: Inputs, matrix: Floats) -> Floats:
        return self.linear_at(working, inputs, len(matrix))

    @property
    def to_explain(self) -> Floats:
        return self.misses(self.least_squares)

    def misses(self, working: Floats) -> Floats:
        return self.y - self.linear(working)


def curve_design(rows: Observations, curve: CurveSpec) -> CurveDesign:
    """Return the design at the curve's best parameters. Refits of its rows will start there."""
    near = rows.near[1] if rows.near and rows.near[0] == curve else None
    _refuse_categories(rows)
    if near is not None and len(rows) < len(near):
        raise NoCurve("So few rows cannot settle the curve’s parameters.", curve.names)
    values = best_values(curve, curve_rows(rows), near)
    slopes = curve.slopes(rows.inputs, values)
    sizes = np.abs(slopes).max(axis=0)
    if not np.all(np.isfinite(sizes) & (sizes > 0)):
        raise NoCurve("The rows do not settle the curve’s parameters.")
    units = 2.0 ** -np.ceil(np.log2(sizes))
    misses = rows.y_less_offset - curve.at(rows.inputs, values)
    factor = triangle(rows.pooled(np.column_stack([slopes * units, misses])))
    conversion = Conversion(lambda: ({at: Fraction(unit)} for at, unit in enumerate(units)))
    rows = replace(rows, near=(curve, values))
    is_exact = bool(np.abs(misses).max() <= _ROUNDING * np.abs(rows.y).max())
    tangent = Tangent(curve, values, units)
    notes = (*rows.notes, *_about_bounds(tangent))
    return CurveDesign(rows, tangent, conversion, 0.0, factor, notes, is_exact)


def design_of(rows: Observations) -> Design:
    """Return the design of the rows' own spec, whether that is a curve or a sum of terms."""
    return curve_design(rows, rows.spec.curve) if rows.spec.curve else encode_design(rows)


def curve_rows(rows: Observations) -> CurveRows:
    """Return the rows as the search for a curve takes them."""
    return CurveRows(
        rows.inputs, rows.y_less_offset, rows.shares, lambda some: named_rows(rows.index[some])
    )


def _refuse_categories(rows: Observations) -> None:
    for name, variable in rows.variables.items():
        if variable.is_category:
            raise InputError(
                f"A curve needs numbers, and {name} holds categories. Make a column of 0s and 1s "
                "from it, or fit the curve to one category at a time."
            )


def _about_bounds(tangent: Tangent) -> Iterator[str]:
    for at in np.flatnonzero(tangent.is_on_bound):
        parameter, value = tangent.curve.free[at], tangent.values[at]
        side = "lower" if value == parameter.lower else "upper"
        yield (
            f"{parameter.name} ended on its {side} bound, {number(value)}, so it has no interval: "
            "the rows would take it further."
        )
