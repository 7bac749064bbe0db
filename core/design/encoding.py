"""From inputs to the columns of the design matrix.

Each feature gives one or more curves (x, log x, a bump, an indicator), and each column is a
product of curves. Users read coefficients of those products. The solvers see *working* columns
that span the same space, in which each curve is shifted and scaled before it is multiplied.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from ..arrays import Floats, Indices
from ..errors import InputError
from ..lazy import cached_property
from ..wording import raised
from .bases import Basis, Curve
from .observations import Observations
from .points import Inputs
from .products import Product, model_products
from .variables import Variable

INTERCEPT = "(Intercept)"
_LARGEST_VALUE = 1e150  # its square, and so any sum of squares, still fits a float
_MOST_CASES_FOR_KNOTS = 100_000

Sums = dict[Product, Fraction]


@dataclass(frozen=True)
class Scaling:
    """z = (x − shift) / scale. The shift is the mean; the scale, a power of two, loses no digit."""

    shift: float
    scale: float

    @classmethod
    def of(cls, values: Floats, label: str, counts: Floats | None = None) -> "Scaling":
        if not len(values):
            return cls(0.0, 1.0)
        low, high = float(values.min()), float(values.max())
        if max(-low, high) > _LARGEST_VALUE or 0 < high - low < 1 / _LARGEST_VALUE:
            raise InputError(
                f"The values of {label} are too large or too small to square (beyond 1e±150). "
                "Express it in other units."
            )
        if low == high:
            return cls(low, 1.0)
        return cls(
            float(np.average(values, weights=counts)), 2.0 ** math.floor(math.log2(high - low))
        )


@dataclass(frozen=True, eq=False)
class Feature:
    """A variable with the form it takes and what that form learnt."""

    variable: Variable
    form: Basis
    knots: Floats
    first_level: int = 1  # 0 when there is no baseline

    @cached_property
    def curves(self) -> list[Curve]:
        if self.variable.levels is None:
            return self.form.curves(self.variable.label)
        # A lone level keeps its column, so that it is left out by name like any other constant.
        levels = self.variable.levels[self.first_level :] or self.variable.levels
        return [Curve(f"{self.variable.name} = {level}") for level in levels]

    def evaluate(self, inputs: Inputs) -> Iterator[Floats]:
        x = inputs[self.variable.name]
        if self.variable.levels is None:
            return iter(self.form.evaluate(x, self.knots))
        codes = range(len(self.variable.levels))[-len(self.curves) :]
        return ((x == code).astype(float) for code in codes)


@dataclass(frozen=True, eq=False)
class Encoding:
    features: tuple[Feature, ...]
    scalings: tuple[Scaling, ...]  # one for each curve
    products: tuple[Product, ...]  # one for each column; the intercept is the empty product
    intercept: bool

    @cached_property
    def curves(self) -> list[tuple[Feature, Curve]]:
        return [(feature, curve) for feature in self.features for curve in feature.curves]

    @property
    def has_products(self) -> bool:
        """Whether any column is a power or an interaction."""
        return any(len(product) > 1 for product in self.products)

    @cached_property
    def terms(self) -> dict[tuple[str, ...], list[int]]:
        """The columns of each feature and each interaction, by the names of its features."""
        found: dict[tuple[str, ...], list[int]] = {}
        for at, product in enumerate(self.products):
            if names := tuple(each.name for each in self.variables(product)):
                found.setdefault(names, []).append(at)
        return found

    @cached_property
    def labels(self) -> list[str]:
        labels: list[str] = []
        for label in map(self.label, self.products):
            while label in labels:  # a column called x² beside the square of x
                label += "′"
            labels.append(label)
        return labels

    def factors(self, product: Product) -> list[tuple[str, int]]:
        """Return the label and power of each curve in a column."""
        return [(self.curves[at][1].label, power) for at, power in Counter(product).items()]

    def label(self, product: Product) -> str:
        return " × ".join(raised(*factor) for factor in self.factors(product)) or INTERCEPT

    def variables(self, product: Product) -> list[Variable]:
        return list(dict.fromkeys(self.curves[at][0].variable for at in product))

    def scalings_of(self, product: Product) -> list[Scaling]:
        """Return the scaling of each factor in a column.

        With no intercept the first factor stays unshifted, or a constant would creep in.
        """
        scalings = [self.scalings[at] for at in product]
        if scalings and not self.intercept:
            first = scalings[0]
            size = 2.0 ** math.floor(math.log2(abs(first.shift) + first.scale))
            scalings[0] = Scaling(0.0, size)
        return scalings

    def columns(
        self, inputs: Inputs, number: Callable[[Any], Any] = np.asarray, into: Floats | None = None
    ) -> list[Any]:
        """Return the working columns, in the arithmetic of `number`."""
        values = [curve for feature in self.features for curve in feature.evaluate(inputs)]
        done: dict[Product, Any] = {(): number(1.0)}
        for position, product in enumerate(self.products):
            for length, scaling in enumerate(self.scalings_of(product), start=1):
                if (start := product[:length]) not in done:
                    z = number(values[start[-1]]) - scaling.shift
                    z *= 1 / scaling.scale
                    done[start] = z if length == 1 else done[start[:-1]] * z
            if into is not None:  # which frees the column's own memory, still warm, for the next
                into[:, position] = done[product]
                done[product] = into[:, position]
        return [done[product] for product in self.products]

    def fill(self, matrix: Floats, inputs: Inputs) -> Floats:
        """Write the working columns into the first columns of `matrix`."""
        self.columns(inputs, into=matrix)
        return matrix

    def original_matrix(self, inputs: Inputs, n_rows: int) -> Floats:
        """Return the design matrix as a textbook writes it, in the user's units."""
        unscaled = (Scaling(0.0, 1.0),) * len(self.scalings)
        plain = Encoding(self.features, unscaled, self.products, True)
        return plain.fill(np.empty((n_rows, len(self.products))), inputs)

    def expansion(self, product: Product, known: dict[Product, Sums]) -> Sums:
        """Return a working column as an exact sum of the user's columns, and keep it in `known`."""
        if not product:
            return {(): Fraction(1)}
        if product not in known:
            sums, scaling = self.expansion(product[:-1], known), self.scalings_of(product)[-1]
            shift, scale = Fraction(scaling.shift), Fraction(scaling.scale)
            longer = {(*term, product[-1]): weight / scale for term, weight in sums.items()}
            offset = -shift / scale
            for term, weight in sums.items() if shift else ():
                longer[term] = longer.get(term, 0) + weight * offset
            known[product] = longer
        return known[product]


def learn_encoding(observations: Observations) -> Encoding:
    """Place knots and choose scales from these rows alone."""
    spec, inputs = observations.spec, observations.inputs
    categories = [name for name, variable in observations.variables.items() if variable.is_category]
    features, placing = [], _rows_that_place_knots(observations)
    for term in spec.terms:
        variable = observations.variables[term.column]
        form = Basis() if variable.is_category else term.form
        # As in R, the first category stands in for a missing intercept, so it keeps every level.
        has_baseline = spec.intercept or [term.column] != categories[:1]
        features.append(
            Feature(variable, form, form.learn(inputs[term.column][placing]), int(has_baseline))
        )
    products = model_products(spec, features, len(observations))
    scalings = tuple(
        Scaling.of(values, curve.label, observations.counts)
        for feature in features
        for curve, values in zip(feature.curves, feature.evaluate(inputs), strict=True)
    )
    return Encoding(tuple(features), scalings, products, spec.intercept)


def _rows_that_place_knots(observations: Observations) -> Indices | slice:
    """Return the row of each case that knots are placed by.

    Of very many cases a sample serves, with every row in it so that the range is whole.
    """
    if observations.counts is None:
        return slice(None)
    rows = observations.case_rows(_MOST_CASES_FOR_KNOTS)
    return np.append(rows, np.setdiff1d(np.arange(len(observations)), rows))
