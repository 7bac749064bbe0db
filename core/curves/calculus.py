"""A formula's value and its exact slopes, worked out together by the chain rule."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from ..steps import Tree

# For each sign or function: its value, and its slope along each of its arguments.
RULES: dict[tuple[str, int], tuple[Callable[..., Any], ...]] = {
    ("+", 2): (np.add, lambda u, v: 1.0, lambda u, v: 1.0),
    ("-", 2): (np.subtract, lambda u, v: 1.0, lambda u, v: -1.0),
    ("-", 1): (np.negative, lambda u: -1.0),
    ("*", 2): (np.multiply, lambda u, v: v, lambda u, v: u),
    ("/", 2): (np.divide, lambda u, v: 1 / v, lambda u, v: -u / v / v),
    ("^", 2): (
        np.power,
        lambda u, v: v * u ** (v - 1),
        lambda u, v: u**v * np.log(np.where(u == 0, 1.0, u)),
    ),
    ("exp", 1): (np.exp, np.exp),
    ("log", 1): (np.log, np.reciprocal),
    ("sqrt", 1): (np.sqrt, lambda u: 0.5 / np.sqrt(u)),
    ("sin", 1): (np.sin, np.cos),
    ("cos", 1): (np.cos, lambda u: -np.sin(u)),
    ("tan", 1): (np.tan, lambda u: np.cos(u) ** -2),
    ("asin", 1): (np.arcsin, lambda u: 1 / np.sqrt(1 - u * u)),
    ("acos", 1): (np.arccos, lambda u: -1 / np.sqrt(1 - u * u)),
    ("sinh", 1): (np.sinh, np.cosh),
    ("cosh", 1): (np.cosh, np.sinh),
    ("tanh", 1): (np.tanh, lambda u: np.cosh(u) ** -2),
    ("log10", 1): (np.log10, lambda u: 1 / (u * np.log(10))),
    ("log2", 1): (np.log2, lambda u: 1 / (u * np.log(2))),
    ("erf", 1): (special.erf, lambda u: 2 / np.sqrt(np.pi) * np.exp(-u * u)),
    ("logistic", 1): (special.expit, lambda u: special.expit(u) * special.expit(-u)),
    ("abs", 1): (np.abs, np.sign),
    ("min", 2): (np.minimum, lambda u, v: 1.0 * (u < v), lambda u, v: 1.0 * (u >= v)),
    ("max", 2): (np.maximum, lambda u, v: 1.0 * (u > v), lambda u, v: 1.0 * (u <= v)),
    ("atan", 1): (np.arctan, lambda u: 1 / (1 + u * u)),
}
OTHER_NAMES = {"ln": "log", "arctan": "atan", "arcsin": "asin", "arccos": "acos"}
OTHER_NAMES |= {"pmin": "min", "pmax": "max"}
CORNERED = ("abs", "min", "max")
CONSTANTS = {"pi": np.pi, "π": np.pi}


class Sloped(NamedTuple):
    """A value, and its slope along each of the names that it depends on."""

    value: Any
    slopes: dict[str, Any]


def worked_out(tree: Tree, values: Mapping[str, Any], along: tuple[str, ...] = ()) -> Sloped:
    """Return the tree's value, and its slopes `along` these names. Arrays broadcast."""
    if tree.kind == "number":
        return Sloped(np.float64(tree.text), {})
    if tree.kind != "call":
        value = values[tree.text] if tree.text in values else CONSTANTS[tree.text]
        return Sloped(value, {tree.text: 1.0} if tree.text in along else {})
    parts = [worked_out(part, values, along) for part in tree.parts]
    function, *partials = RULES[tree.text, len(parts)]
    arguments, slopes = [part.value for part in parts], dict[str, Any]()
    for part, partial in zip(parts, partials, strict=True):
        outer = partial(*arguments) if part.slopes else 0.0
        for name, inner in part.slopes.items():
            slopes[name] = slopes.get(name, 0.0) + _product(outer, inner)
    return Sloped(function(*arguments), slopes)


def _product(outer: Any, inner: Any) -> Any:
    """Return the product, in which 0 · ∞ is 0: a curve such as (x/K)ⁿ is flat in K at x = 0."""
    product = outer * inner
    if not np.isnan(product).any():
        return product
    return np.where((outer == 0) | (inner == 0), 0.0, product)


def parts_of(tree: Tree) -> Iterator[Tree]:
    """Yield every part of the formula, inner ones first."""
    for part in tree.parts:
        yield from parts_of(part)
    yield tree


def names_in(tree: Tree) -> list[str]:
    """Return each name once, in the order of the formula."""
    return [*dict.fromkeys(each.text for each in parts_of(tree) if each.kind in ("name", "column"))]
