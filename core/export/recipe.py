"""All that it takes to repeat a fit, as plain data that any language could be written from."""

import inspect
import math
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Indices
from ..design import (
    Basis,
    CurveDesign,
    Design,
    Feature,
    ModelSpec,
    Observations,
    Penalty,
    Product,
    Tangent,
    Target,
)
from ..models import COVARIANCES, Errors, Fit, has_many_minima
from ..solvers import StandardTerms, condition_number, original_factor
from .used_steps import Preparation

STEPS = "(periods since the row before)"  # in data.csv; blank where a series starts
_WORST_PLAIN_CONDITION = 1e4
_ROUNDING = 1e-12


class Factor(NamedTuple):
    """A factor is one of the features' curves, less a shift."""

    curve: int  # its position among the curves of all the features
    shift: float


@dataclass(frozen=True, eq=False)
class Recipe:
    """A recipe holds the steps, the rows and the model, with all that was learnt or found."""

    steps: Preparation | None
    data: pd.DataFrame  # the rows and columns used, in time order if the errors rest on one
    spec: ModelSpec  # for the family, intercept, convention, and what weights or sizes a row
    target: Target
    features: tuple[Feature, ...]  # with their levels and knots
    terms: dict[str, list[Factor]]  # each is a product; the intercept is the empty one
    # If factors are centred: for each term, how much it holds of each plain term, by position.
    expansion: list[dict[int, float]] | None
    y_range: float  # of the target as it is modelled
    tangent: Tangent | None  # a typed curve at its best values; it has no `terms`
    penalty: Penalty | None  # its strength is as it stands beside the mean loss, in any course
    errors: Errors  # as the app used them, so never "automatic"
    has_full_leverage: bool  # some row, or some group in part, is matched exactly
    shape: float  # the negative binomial's; ∞ for any other family
    has_own_df: bool  # even the textbook's errors have Satterthwaite's df, as a small median fit's
    corner: list[int]  # the rows of `data` that a median fit passes through, if others tie with it


def recipe_of(fit: Fit, steps: Preparation | None = None) -> Recipe:
    """Return the recipe of a fit, whose table came of these steps."""
    design, is_centred = fit.design, _is_centred(fit)
    data, places = _data(fit)
    return Recipe(
        steps=steps,
        data=data,
        spec=design.spec,
        target=design.target,
        features=_features(design),
        terms={} if design.spec.curve else _terms(design, is_centred),
        expansion=_expansion(design) if is_centred else None,
        y_range=float(np.ptp(design.y)),
        tangent=design.shape if isinstance(design, CurveDesign) else None,
        penalty=_beside_mean_loss(fit),
        errors=fit.errors,
        has_full_leverage=_has_full_leverage(fit),
        shape=fit.summary.shape if design.family.has_shape else math.inf,
        has_own_df=(fit.textbook or fit).inference.has_own_df,
        corner=_corner(fit, places),
    )


def columns_used(fit: Fit) -> list[str]:
    """Return the model's columns, and those of the clusters or times that its errors rest on."""
    names, timeline = fit.design.spec.columns, fit.inference.timeline
    names += [each.column for each in fit.errors.clusters]
    if timeline and "order" in needs_of(fit.errors):
        names += timeline.columns
    return [*dict.fromkeys(names)]


def needs_of(errors: Errors) -> list[str]:
    """Return what these errors take besides the columns and the residuals, such as "groups"."""
    kinds = () if errors.wandering else errors.kinds
    return [need for kind in kinds for need in needs_of_kind(kind)]


def needs_of_kind(kind: str) -> list[str]:
    if kind == "classical":
        return []
    _span, _residuals, *needs = inspect.signature(COVARIANCES[kind]).parameters
    return needs


def _has_full_leverage(fit: Fit) -> bool:
    has_lone_row = bool(fit.textbook and (fit.design.leverages == 1).any())
    return has_lone_row or fit.inference.has_blind_spots


def _corner(fit: Fit, places: Indices) -> list[int]:
    if not has_many_minima(fit):
        return []
    misses = np.abs(fit.residuals.to_numpy())[places]
    return np.flatnonzero(misses <= _ROUNDING * np.abs(fit.design.y).max()).tolist()


def _data(fit: Fit) -> tuple[pd.DataFrame, Indices]:
    """Return the table to be written, and the place that each of its rows has in the fit."""
    rows, timeline = fit.design.observations, fit.inference.timeline
    data = pd.concat([_as_modelled(rows, name) for name in columns_used(fit)], axis=1)
    if not (timeline and "order" in needs_of(fit.errors)):
        return data, np.arange(len(data))
    is_first = ~pd.Index(timeline.order).duplicated()  # of its row's cases
    places = timeline.order[is_first]
    data, steps = data.iloc[places], np.asarray(timeline.steps)[is_first]
    if "steps" in needs_of(fit.errors) and (steps[1:] != 1).any():
        data = data.assign(**{STEPS: np.where(np.isinf(steps), np.nan, steps)})
    return data, places


def _as_modelled(rows: Observations, name: str) -> pd.Series:
    """Return a column as it is to be written. A class is known by its name, so 1.0 becomes 1."""
    column, is_target = rows.column(name), name == rows.spec.target
    if is_target and rows.spec.family.has_classes:
        return column.astype("category")
    is_number = column.dtype.kind == "f" or (is_target and column.dtype.kind == "b")
    return column.astype(float) if is_number else column


def _is_centred(fit: Fit) -> bool:
    """Whether factors are centred: because a penalty is charged on them so, or to save digits."""
    design = fit.design
    if design.spec.curve:
        return False
    if fit.model.penalty:
        return design.encoding.has_products and not design.spec.convention.charges_own_columns
    return condition_number(original_factor(design)) > _WORST_PLAIN_CONDITION


def _features(design: Design) -> tuple[Feature, ...]:
    if not design.spec.curve:
        return design.encoding.features
    return tuple(Feature(each, Basis(), np.empty(0)) for each in design.points.variables.values())


def _terms(design: Design, is_centred: bool) -> dict[str, list[Factor]]:
    factors = (_factors(design, product, is_centred) for product in design.encoding.products)
    return dict(zip(design.labels, factors, strict=True))


def _factors(design: Design, product: Product, is_centred: bool) -> list[Factor]:
    pairs = zip(product, design.encoding.scalings_of(product), strict=True)
    return [Factor(curve, scaling.shift if is_centred else 0.0) for curve, scaling in pairs]


def _expansion(design: Design) -> list[dict[int, float]]:
    """Return the design's own conversion, for columns that are centred but not scaled."""
    encoding, expansion = design.encoding, []
    for product, column in zip(encoding.products, design.conversion.columns, strict=True):
        scale = math.prod(Fraction(each.scale) for each in encoding.scalings_of(product))
        expansion.append({at: float(column[at] * scale) for at in sorted(column) if column[at]})
    return expansion


def _beside_mean_loss(fit: Fit) -> Penalty | None:
    penalty = fit.model.penalty
    if penalty is None:
        return None
    share = StandardTerms(fit.design).share(penalty.kind)
    return Penalty(penalty.kind, float(penalty.strength * share))
