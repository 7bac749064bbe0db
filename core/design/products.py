"""Which products of curves a model has: powers, interactions and cross terms."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import TYPE_CHECKING

from ..errors import InputError
from ..limits import MAX_DESIGN_CELLS, MAX_TERMS
from .bases import Basis, Polynomial
from .spec import ModelSpec

if TYPE_CHECKING:
    from .encoding import Feature

# Positions of curves, rising, with repeats for powers: (0, 0, 2) is curve 0 squared times curve 2.
Product = tuple[int, ...]


def model_products(
    spec: ModelSpec, features: Sequence["Feature"], n_rows: int
) -> tuple[Product, ...]:
    """Return the model's columns in order, each after those that it contains."""
    products: dict[Product, None] = {}
    for product in _all_products(spec, features):
        products[product] = None
        if len(products) > MAX_TERMS:
            raise InputError(_too_many_terms(features))
    if n_rows * len(products) > MAX_DESIGN_CELLS:
        raise InputError(
            f"{n_rows:,} rows by {len(products)} terms is more than the limit of "
            f"{MAX_DESIGN_CELLS:,} design cells. Use at most {MAX_DESIGN_CELLS // n_rows} terms, "
            "or fewer rows."
        )
    return tuple(products)


def _all_products(spec: ModelSpec, features: Sequence["Feature"]) -> Iterator[Product]:
    if spec.intercept:
        yield ()
    positions = count()
    own: dict[str, list[Product]] = {}
    polynomials = []
    for feature in features:
        curves = [(next(positions), curve.degree) for curve in feature.curves]
        products = [(at,) * power for at, degree in curves for power in range(1, degree + 1)]
        yield from products
        # Only differences from a baseline interact; the main effects hold the rest.
        own[feature.variable.name] = products[1 - feature.first_level :]
        if type(feature.form) in (Basis, Polynomial) and not feature.variable.is_category:
            polynomials += curves
    if spec.cross_terms:
        yield from _cross_terms(dict(polynomials))
    for first, second in spec.interactions:
        yield from (tuple(sorted(a + b)) for a in own[first] for b in own[second])


def _cross_terms(degrees: dict[int, int]) -> Iterator[Product]:
    """Return the products of features up to the highest degree, which is at least 2.

    No curve is raised beyond its own degree.
    """
    level: list[Product] = [(at,) for at in degrees]
    for _ in range(max(2, *degrees.values(), 0) - 1):
        longer = []
        for product in level:
            for at, degree in degrees.items():
                if at >= product[-1] and product.count(at) < degree:
                    longer.append((*product, at))
                    yield longer[-1]
        level = longer


def _too_many_terms(features: Sequence["Feature"]) -> str:
    message = f"This model has more than the limit of {MAX_TERMS} terms."
    widest = max(features, key=lambda feature: len(feature.variable.levels or ())).variable
    if len(widest.levels or ()) > MAX_TERMS / 5:
        return (
            f"{message} {widest.name} alone has {len(widest.levels or ()):,} categories: "
            "remove it, or merge its rare ones."
        )
    return f"{message} Choose fewer features, fewer interactions or a lower degree."
