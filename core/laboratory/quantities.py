"""Any formula of a fit's coefficients, with its standard error and an interval that holds."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..curves import CONSTANTS, names_in, parts_of, smooth_formula, worked_out
from ..design import CurveDesign
from ..errors import InputError
from ..models import Fit
from ..steps import Tree, parse, written
from ..wording import listing
from .region import Formula, Region, regions_of
from .reporting import with_uncertainty

_LOPSIDED = 0.15  # of the delta method's margin: an end that is further off than this is mentioned


@dataclass(frozen=True)
class DerivedQuantity:
    """Its standard error is the delta method's, and so is its interval if it is linear."""

    name: str
    estimate: float
    std_error: float
    lower: float
    upper: float
    statistic: float = math.nan  # a linear formula has a test against 0
    p_value: float = math.nan
    is_lopsided: bool = False  # so that estimate ± std_error misleads
    divisor: str = ""  # a part that it divides by, and that could be zero
    gap: tuple[float, float] | None = None  # the values that are ruled out even then

    def __str__(self) -> str:
        return f"{self.name} = {with_uncertainty(self.estimate, self.std_error)}"


def coefficient_symbols(fit: Fit) -> dict[str, str]:
    """Return the symbol of each coefficient, by its label. b0 is an intercept, or absent."""
    labels, first = fit.design.coefficient_labels, not fit.design.spec.intercept
    if fit.design.spec.curve:
        return {label: label for label in labels}
    return {label: f"b{at + first}" for at, label in enumerate(labels)}


def quantity(fit: Fit, formula: str, level: float = 0.95) -> DerivedQuantity:
    """Return the likes of `-log(2)/b1`, of `g = 4*pi^2/b1`, or of left less right in `b1 = b2`."""
    typed = _Typed.read(fit, formula)
    with np.errstate(all="ignore"):
        estimate, slopes = typed.value_and_slopes()
        if not np.isfinite([estimate, *slopes]).all():
            raise InputError(
                f"{typed.name} has no value at the fitted coefficients, as when it divides by zero "
                "or takes the log or the root of a negative number."
            )
        design = fit.design
        weights = slopes @ design.for_each_class(design.conversion.matrix)
        row = fit.inference.row_for(typed.name, estimate, weights, level)
        if isinstance(design, CurveDesign) and design.shape.is_on_bound[typed.used].any():
            row.iloc[1:] = np.nan
        found = DerivedQuantity(typed.name, **row)
        if typed.is_linear or not found.std_error > 0:
            return found
        regions = [*regions_of(fit, np.array(typed.used), slopes, level)]
        return _profiled(replace(found, statistic=np.nan, p_value=np.nan), typed, regions)


@dataclass(frozen=True, eq=False)
class _Typed:
    """A formula whose names have been found among a fit's coefficients."""

    name: str
    tree: Tree
    places: dict[str, int]  # of the coefficient that each name stands for
    fixed: dict[str, float]
    estimates: Floats

    @classmethod
    def read(cls, fit: Fit, formula: str) -> "_Typed":
        known, curve = _places(fit), fit.design.spec.curve
        held = (each for each in curve.parameters if each.is_fixed) if curve else ()
        fixed = CONSTANTS | {each.name: float(each.start or 0) for each in held}
        name, tree = " ".join(formula.split()), parse(formula, known)
        if (tree.kind, tree.text) == ("call", "=="):
            left, right = tree.parts
            if left.kind in ("name", "column") and left.text not in {**known, **fixed}:
                name, tree = left.text, right
            else:
                tree = replace(tree, text="-")
                name = written(tree)
        tree, loosely = smooth_formula(formula, tree), {n.casefold(): at for n, at in known.items()}
        names = [each for each in names_in(tree) if each in known or each not in fixed]
        unknown = [each for each in names if each.casefold() not in loosely]
        if unknown or not names:
            symbols = listing(coefficient_symbols(fit).values(), most=12)
            fault = f"There is no coefficient {unknown[0]}" if unknown else "It has no coefficient"
            raise InputError(f"{fault}. The formula can use {symbols}.")
        places = {each: known.get(each, loosely[each.casefold()]) for each in names}
        return cls(name, tree, places, fixed, fit.estimates)

    @property
    def used(self) -> list[int]:
        return sorted({*self.places.values()})

    def of(self, tree: Tree) -> Formula:
        """Return any part of the formula as a function of the coefficients."""
        return lambda values: worked_out(tree, self._known(values)).value + 0 * values[..., 0]

    def value_and_slopes(self, values: Floats | None = None) -> tuple[float, Floats]:
        values = self.estimates if values is None else values
        value, along = worked_out(self.tree, self._known(values), tuple(self.places))
        slopes = np.zeros(len(values))
        for name, slope in along.items():
            slopes[self.places[name]] += slope
        return float(value), slopes

    @property
    def is_linear(self) -> bool:
        """Whether its slopes are the same at quite other coefficients."""
        others = np.random.default_rng(0).normal(size=len(self.estimates))
        slopes = (self.value_and_slopes(sign * others)[1] for sign in (1, -1))
        return all(np.allclose(each, self.value_and_slopes()[1], 1e-12, 0) for each in slopes)

    def divisors(self) -> Iterator[Tree]:
        """Yield the parts that it divides by, inner ones first. A square stands for its base."""
        for part in parts_of(self.tree):
            if part.kind == "call" and part.text == "/":
                yield from _factors(part.parts[1])
            elif (
                part.kind == "call"
                and part.text == "^"
                and self.of(part.parts[1])(self.estimates) < 0
            ):
                yield from _factors(part.parts[0])

    def _known(self, values: Floats) -> dict[str, Floats | float]:
        return self.fixed | {name: values[..., at] for name, at in self.places.items()}


def _places(fit: Fit) -> dict[str, int]:
    """Return the position of the coefficient that each allowed name stands for."""
    symbols, spec = coefficient_symbols(fit), fit.design.spec
    places = {symbol: at for at, symbol in enumerate(symbols.values())}
    if spec.curve:
        return places
    words = {"intercept": 0} if spec.intercept and not fit.family.is_multiclass else {}
    words |= {"slope": len(symbols) - 1} if len(symbols) == 1 + spec.intercept else {}
    thetas = {f"θ{symbol[1:]}": at for symbol, at in places.items()}
    return words | thetas | places | {label: at for at, label in enumerate(symbols)}


def _factors(tree: Tree) -> Iterator[Tree]:
    """Yield parts, any of which makes the whole zero by being so."""
    if tree.kind == "call" and tree.text in ("*", "^", "sqrt", "abs"):
        for part in tree.parts if tree.text == "*" else tree.parts[:1]:
            yield from _factors(part)
    else:
        yield tree


def _stopping_at_zero(tree: Tree) -> Tree:
    """Return the formula, in which a root or a log of less than 0 is that of 0."""
    parts = tuple(map(_stopping_at_zero, tree.parts))
    if tree.kind == "call" and tree.text in ("sqrt", "log", "log10", "log2"):
        parts = (Tree("call", "max", tree.at, (*parts, Tree("number", "0", tree.at))),)
    return replace(tree, parts=parts)


def _profiled(found: DerivedQuantity, typed: _Typed, regions: list[Region]) -> DerivedQuantity:
    """Return the quantity with its range over the regions as its interval."""

    def range_of(formula: Formula) -> tuple[float, float]:
        lowers, uppers = zip(*(region.range_of(formula) for region in regions), strict=True)
        return min(lowers), max(uppers)

    formula = typed.of(_stopping_at_zero(typed.tree))
    for divisor in typed.divisors():
        least, most = range_of(typed.of(divisor))
        if least <= 0 <= most:
            # The reciprocal passes smoothly through zero where the formula passes through infinity.
            least, most = range_of(lambda values: 1 / formula(values))
            found = replace(found, is_lopsided=True, divisor=written(divisor))
            if least >= 0 or most <= 0:
                ends = (1 / most, np.inf) if most > 0 else (-np.inf, 1 / least)
                return replace(found, lower=ends[0], upper=ends[1])
            gap = (1 / least, 1 / most) if np.isfinite([least, most]).all() else None
            return replace(found, lower=-np.inf, upper=np.inf, gap=gap)
    lower, upper = range_of(formula)
    off = max(abs(lower - found.lower), abs(upper - found.upper)) / (found.upper - found.estimate)
    return replace(found, lower=lower, upper=upper, is_lopsided=bool(off > _LOPSIDED))
