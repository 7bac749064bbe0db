"""From coefficients of the working columns back to the user's units, without rounding."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from ..arrays import Floats, inverted
from ..errors import InputError
from ..progress import watched
from .encoding import Encoding, Product, Sums

Combination = dict[int, Fraction]  # weights by column position; the rest are zero


@dataclass(frozen=True, eq=False)
class Conversion:
    """The triangular matrix T of θ = Tβ, kept by columns as exact fractions."""

    columns: tuple[Combination, ...]

    @classmethod
    def of(cls, encoding: Encoding) -> "Conversion":
        position = {product: at for at, product in enumerate(encoding.products)}
        columns = []
        known: dict[Product, Sums] = {}
        for product in watched(encoding.products):
            expansion = encoding.expansion(product, known)
            if not all(_is_writable(weight) for weight in expansion.values() if weight):
                raise InputError(
                    f"The coefficient of {encoding.label(product)} would be too large or too "
                    "small to write down. Use a lower degree, or other units."
                )
            columns.append({position[term]: weight for term, weight in expansion.items()})
        return cls(tuple(columns))

    def apply(self, working: Sequence[Fraction]) -> list[Fraction]:
        original = [Fraction(0)] * len(self.columns)
        for coefficient, column in zip(working, self.columns, strict=False):
            for at, weight in column.items() if coefficient else ():
                original[at] += weight * coefficient
        return original

    @cached_property
    def matrix(self) -> Floats:
        matrix = np.zeros((len(self.columns), len(self.columns)))
        for position, column in enumerate(self.columns):
            matrix[list(column), position] = [float(weight) for weight in column.values()]
        return matrix

    @cached_property
    def inverse(self) -> Floats:
        return inverted(self.matrix)

    def without(self, relations: dict[int, list[Fraction]]) -> "Conversion":
        """Drop columns, each given with a combination of the user's columns that is zero.

        A kept column that multiplies out to a dropped one is rewritten through that relation.
        """
        kept = [at for at in range(len(self.columns)) if at not in relations]
        renumbered = {at: position for position, at in enumerate(kept)}
        columns = []
        for column in (dict(self.columns[at]) for at in kept):
            for dropped in sorted(relations, reverse=True):
                if column.get(dropped):
                    multiple = column[dropped] / relations[dropped][dropped]
                    for at, weight in enumerate(relations[dropped][: dropped + 1]):
                        column[at] = column.get(at, Fraction(0)) - multiple * weight
            columns.append({renumbered[at]: column[at] for at in column if at in renumbered})
        return Conversion(tuple(columns))


def _is_writable(weight: Fraction) -> bool:
    """Between about 1e-280 and 1e280."""
    return abs(weight.numerator.bit_length() - weight.denominator.bit_length()) < 930
