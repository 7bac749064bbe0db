"""From coefficients of the working columns back to the user's units, without rounding."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import lcm, log2

import numpy as np

from ..arrays import Floats, inverted
from ..errors import InputError
from ..lazy import cached_property
from ..progress import watched
from .encoding import Encoding, Product, Scaling, Sums

Combination = dict[int, Fraction]  # weights by column position; the rest are zero


@dataclass(frozen=True, eq=False)
class Conversion:
    """The triangular matrix T of θ = Tβ, kept by columns as exact fractions."""

    work_out: Callable[[], Iterable[Combination]]  # on demand: a fold or a refusal needs none

    @classmethod
    def of(cls, encoding: Encoding) -> "Conversion":
        for product in encoding.products:
            if not _is_writable(encoding.scalings_of(product)):
                raise InputError(
                    f"The coefficient of {encoding.label(product)} would be too large or too "
                    "small to write down. Use a lower degree, or other units."
                )
        return cls(partial(_multiplied_out, encoding))

    @cached_property
    def columns(self) -> tuple[Combination, ...]:
        return tuple(self.work_out())

    def apply(self, working: Sequence[Fraction]) -> list[Fraction]:
        # In whole numbers: fractions would be reduced after every sum, which is most of the work.
        (columns, unit), own_unit = self._whole, lcm(*(each.denominator for each in working))
        original = [0] * len(columns)
        for coefficient, column in zip(working, columns, strict=False):
            multiple = _in_units(coefficient, own_unit)
            for at, weight in column.items() if multiple else ():
                original[at] += weight * multiple
        return [Fraction(each, unit * own_unit) for each in original]

    @cached_property
    def _whole(self) -> tuple[list[dict[int, int]], int]:
        """The columns as whole numbers, and the common denominator that they were multiplied by."""
        unit = lcm(*{each.denominator for column in self.columns for each in column.values()})
        return [{at: _in_units(each[at], unit) for at in each} for each in self.columns], unit

    @cached_property
    def matrix(self) -> Floats:
        matrix = np.zeros((len(self.columns), len(self.columns)))
        for position, column in enumerate(self.columns):
            matrix[list(column), position] = [float(weight) for weight in column.values()]
        return matrix

    @cached_property
    def inverse(self) -> Floats:
        return inverted(self.matrix)

    def without(self, relations: dict[int, list[Fraction]]) -> Iterator[Combination]:
        """Yield the columns that remain once those in `relations` are dropped.

        A relation is a combination of columns that is zero. A kept column that multiplies out to a
        dropped one is rewritten through that relation.
        """
        kept = [at for at in range(len(self.columns)) if at not in relations]
        renumbered = {at: position for position, at in enumerate(kept)}
        for column in watched((dict(self.columns[at]) for at in kept), len(kept)):
            for dropped in sorted(relations, reverse=True):
                if column.get(dropped):
                    multiple = column[dropped] / relations[dropped][dropped]
                    for at, weight in enumerate(relations[dropped][: dropped + 1]):
                        if weight:
                            column[at] = column.get(at, 0) - multiple * weight
            yield {renumbered[at]: column[at] for at in column if at in renumbered}


def _multiplied_out(encoding: Encoding) -> Iterator[Combination]:
    position = {product: at for at, product in enumerate(encoding.products)}
    known: dict[Product, Sums] = {}
    for product in watched(encoding.products, len(position)):
        yield {position[term]: each for term, each in encoding.expansion(product, known).items()}


def _in_units(value: Fraction, denominator: int) -> int:
    return value.numerator * (denominator // value.denominator)


def _is_writable(factors: list[Scaling]) -> bool:
    """Whether a product's own weight is over 1e−280, and none of its weights over 1e280."""
    own = -sum(log2(each.scale) for each in factors)
    return own > -930 and own + sum(log2(1 + abs(each.shift)) for each in factors) < 930
