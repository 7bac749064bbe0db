"""Find the columns that add nothing to those before them, and say why."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from scipy.linalg import qr_delete, solve_triangular

from ..arrays import Floats, Mask
from ..lazy import cached_property
from ..progress import watched
from ..wording import listing, number
from .conversion import Combination, Conversion
from .encoding import Encoding, Scaling
from .points import Inputs
from .products import Product

_EPSILON = np.finfo(float).eps
_NEVER_ROUNDING = 1e-7  # a larger share of a column is real, however coarse its values


@dataclass(frozen=True)
class Redundancy:
    factor: Floats  # of the kept columns and the target
    relations: dict[int, Floats]  # dropped position -> weights of working columns that sum to 0
    target_is_exact: bool


@dataclass(frozen=True, eq=False)
class LeftOut:
    """The columns that were dropped, and the relation that each obeys in the data.

    The exact arithmetic is done on demand, since a refusal or a fold needs none of it.
    """

    encoding: Encoding  # with every column
    wide_conversion: Conversion
    relations: dict[int, Floats]

    @cached_property
    def conversion(self) -> Conversion:
        return Conversion(self._kept_columns)

    def _kept_columns(self) -> Iterator[Combination]:
        return self.wide_conversion.without(self._in_user_units)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        sizes = np.abs(self.wide_conversion.matrix)
        return tuple(
            _explain(at, self._in_user_units[at], sizes[:, : at + 1] @ abs(weights), self.encoding)
            for at, weights in watched(self.relations.items(), len(self.relations))
        )

    @cached_property
    def _in_user_units(self) -> dict[int, list[Fraction]]:
        return {
            at: self.wide_conversion.apply([Fraction(weight) for weight in weights])
            for at, weights in watched(self.relations.items(), len(self.relations))
        }

    def broken_by(self, inputs: Inputs, n_rows: int) -> dict[Product, Mask]:
        """Return, for each dropped column, the rows in which it does not follow from the rest."""
        x = self.encoding.fill(np.empty((n_rows, len(self.encoding.products))), inputs)
        broken = {}
        for at, weights in self.relations.items():
            parts = x[:, : at + 1] * weights
            gross = np.abs(parts).sum(axis=1) + 1
            broken[self.encoding.products[at]] = np.abs(parts.sum(axis=1)) > 1e-5 * gross
        return broken

    def undetermined(self, inputs: Inputs, n_rows: int) -> Mask:
        """Return which rows need an interaction that the data never shows, as an empty cell is."""
        rows = np.zeros(n_rows, dtype=bool)
        for product, broken in self.broken_by(inputs, n_rows).items():
            rows |= broken & (len(self.encoding.variables(product)) > 1)
        return rows


def find_redundancy(
    factor: Floats, encoding: Encoding, target_scaling: Scaling, n_rows: int
) -> Redundancy:
    """Find the columns that add no more to those before them than rounding could."""
    scalings = [*map(encoding.scalings_of, encoding.products), [target_scaling]]
    coarseness = [1 + sum(abs(each.shift) / each.scale for each in column) for column in scalings]
    sizes = np.hypot.reduce(factor, axis=0, initial=0.0)
    rounding = _EPSILON * sizes * (25 * np.array(coarseness) + np.sqrt(n_rows))
    kept: list[int] = []
    relations = {}
    for position, size in enumerate(watched(sizes)):
        at = len(kept)
        weights = solve_triangular(factor[:at, :at], factor[:at, at])
        doubt = rounding[position] + np.abs(weights) @ rounding[kept]
        is_redundant = at >= n_rows or abs(factor[at, at]) <= min(doubt, _NEVER_ROUNDING * size)
        if position == len(sizes) - 1:
            break
        if is_redundant:
            relations[position] = np.zeros(position + 1)
            relations[position][kept] = -weights * (np.abs(weights) * sizes[kept] > doubt)
            relations[position][position] = 1
            factor = qr_delete(np.eye(len(factor)), factor, at, which="col")[1][:-1]
        else:
            kept.append(position)
    return Redundancy(factor, relations, bool(is_redundant))


def _explain(position: int, relation: list[Fraction], gross: Floats, encoding: Encoding) -> str:
    """Say why a column was left out, given a combination of the user's columns that is zero.

    `gross` is what each weight would be had nothing cancelled: a weight far below it is zero.
    """
    product = encoding.products[position]
    label = encoding.label(product)
    weights = {
        encoding.products[at]: float(relation[at] / relation[position])
        for at in range(position)
        if abs(float(relation[at])) > 1e-9 * gross[at]
    }
    constant = -weights.pop((), 0.0)
    others = [encoding.label(other) for other in weights]
    variables = {variable for each in [product, *weights] for variable in encoding.variables(each)}
    if not others:
        reason = "it never changes"
    elif np.allclose(list(weights.values()), 1):
        reason = f"{listing([*others, label])} always add up to {number(constant)}"
    elif len(variables) == 1:
        reason = f"the values of {variables.pop().name} cannot tell it from the terms before it"
    else:
        reason = f"it can be worked out exactly from {listing(others)}"
    return f"{label} was left out and gets no coefficient, because {reason}."
