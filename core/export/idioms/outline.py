"""What the lines have in common in every language: plain names, a formula, and the caveats.

Expressions are in Python, from which R's are translated. Columns are renamed as they are read, so
the only text of the user's in any code is a category's level, inside a string.
"""

import keyword
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from textwrap import wrap
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...design import SECONDS, Feature, Spline
from ...lazy import cached_property
from ..recipe import Factor, Recipe
from ..script_curve import as_python

_TAKEN = """repeat function next TRUE FALSE NULL Inf NaN NA np pd pi C I Q bs expit special erf
data fit curve Intercept"""
_RESERVED = {*keyword.kwlist, *_TAKEN.split()}
_PENALISED = ("linear", "logistic", "poisson")  # as glmnet and scikit-learn both have them
_FAMILIES = (*_PENALISED, "binomial", "negative_binomial", "softmax", "laplace")

_OTHER_ERRORS = "These standard errors are not the page's, which this library does not have."
_WIDEST = "The page's standard errors can be wider, or withheld: it also allows for other doubts."
_NO_ERRORS = "These series wander like random walks, so none of these standard errors hold."
_CENTRED = "These coefficients are those of centred terms. The fitted values are the page's."
_REDUNDANT = "Some terms repeat others, so the coefficients can differ. The fitted values do not."
_CLOSE = "These terms nearly repeat each other, which can cost the library some digits."
_TIED = "Several fits have the same loss, and the library may give another of them."


def plain_names(names: Iterable[str]) -> list[str]:
    """Return different names that need no quotes in R, in Python or in a formula."""
    found: list[str] = []
    for name in names:
        letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        plain = "_".join(re.findall("[A-Za-z0-9]+", letters))[:40]
        plain = plain if plain[:1].isalpha() else f"x{plain}"
        while plain in found or plain in _RESERVED:
            plain += "_"
        found.append(plain)
    return found


def comments(sentences: Iterable[str]) -> list[str]:
    return [f"# {line}" for each in sentences for line in wrap(each, 90)]


class Elapsed(NamedTuple):
    """This says how a date becomes a number: the time since its origin, in some unit."""

    origin: pd.Timestamp
    unit: str
    seconds: float  # in that unit


class CodeOutline:
    def __init__(self, recipe: Recipe) -> None:
        self.recipe, self.spec, self.family = recipe, recipe.spec, recipe.spec.family
        curve = recipe.tangent.curve if recipe.tangent else None
        own_names = [each.name for each in curve.parameters] if curve else []
        names = plain_names([*map(str, recipe.data), *own_names])
        self.names = dict(zip(recipe.data, names, strict=False))
        self.parameters = dict(zip(own_names, names[len(self.names) :], strict=True))
        self.target = self.names[self.spec.target]

    @property
    def is_possible(self) -> bool:
        """Whether the usual libraries can fit this model in a few lines."""
        spec, convention = self.spec, self.spec.convention
        if not self.recipe.penalty:
            is_weighted_class = spec.weights and (
                self.family.is_multiclass or not self.family.has_curvature
            )
            return self.family.name in _FAMILIES and not is_weighted_class
        is_plain = spec.intercept and not (spec.weights or spec.has_offset)
        centres_levels = any(
            factor.shift and (self._is_category(factor) or self._curves[factor.curve][1] > 1)
            for factors in self.recipe.terms.values()
            for factor in factors
            if factors[1:]
        )
        is_usual = not (convention.penalises_intercept or centres_levels or self._is_redundant)
        return (
            self.family.name in _PENALISED and is_plain and is_usual and len(self.recipe.terms) > 1
        )

    @cached_property
    def levels(self) -> dict[str, tuple[str, ...]]:
        """The levels of each column of categories, baseline first."""
        variables = (each.variable for each in self.recipe.features)
        found = {self.names[each.name]: each.levels for each in variables if each.levels}
        own = {self.target: (*(self.recipe.target.classes or ()),)}
        return found | own if self.family.has_classes else found

    @property
    def dates(self) -> dict[str, Elapsed]:
        return {
            self.names[each.name]: Elapsed(each.origin, each.unit, SECONDS[each.unit])
            for each in (feature.variable for feature in self.recipe.features)
            if each.origin is not None
        }

    @property
    def text_columns(self) -> list[str]:
        return [*dict.fromkeys([*self.levels, *filter(None, [self.groups])])]

    @property
    def groups(self) -> str | None:
        cluster = self.recipe.errors.cluster
        return self.names[cluster] if cluster else None

    @property
    def response(self) -> str:
        power = self.recipe.target.power
        written = {1.0: self.target, 0.0: f"np.log({self.target})"}
        return written.get(power, f"I({self.target} ** {power:.15g})")

    @property
    def successes(self) -> str:
        """A count of successes, from a target that may be a share of its trials."""
        target, trials = self.recipe.target, self.names[str(self.spec.trials)]
        if target.writing == "count":
            return self.target
        of_100 = " / 100" if target.all_of(np.ones(1)) == 100 else ""
        return f"np.round({self.target} * {trials}{of_100})"

    @property
    def weights(self) -> str:
        spec, power = self.spec, self.recipe.target.power
        if spec.weights is None:
            return ""
        name = self.names[spec.weights]
        if spec.has_error_bars and power != 1:  # the bars are stretched as the target is
            name = f"({abs(power) or 1:.15g} * {name} * {self.target} ** {power - 1:.15g})"
        return name if spec.weight_power == 1 else f"{name} ** {float(spec.weight_power)!r}"

    @property
    def offset(self) -> str:
        spec = self.spec
        parts = [self.names[spec.offset]] if spec.offset else []
        return " + ".join(
            parts + ([f"np.log({self.names[spec.exposure]})"] if spec.exposure else [])
        )

    @property
    def curve(self) -> str:
        """A typed curve, with its fixed parameters written in."""
        assert self.recipe.tangent
        curve = self.recipe.tangent.curve
        fixed = {e.name: f"({float(e.start or 0)!r})" for e in curve.parameters if e.is_fixed}
        columns = {name: self.names[column] for name, column in curve.columns}
        heights = as_python(curve.tree, self.parameters | fixed | columns)
        return f"{heights} + {self.offset}" if self.offset else heights

    @property
    def strength(self) -> float:
        """λ beside the mean loss, on terms that are divided by an SD whose divisor is m."""
        penalty, convention, m = self.recipe.penalty, self.spec.convention, self.n_cases
        assert penalty
        stretch = m / (m - convention.ddof) if convention.standardise else 1
        return penalty.strength * stretch ** (1 if penalty.kind == "ridge" else 0.5)

    @property
    def n_cases(self) -> float:
        data, counts = self.recipe.data, self.spec.counts
        return float(data[counts].sum()) if counts else len(data)

    @cached_property
    def _curves(self) -> list[tuple[str, int]]:
        """Each curve's code, and how many columns that code stands for."""
        return [pair for each in self.recipe.features for pair in self._curves_of(each)]

    def _curves_of(self, feature: Feature) -> list[tuple[str, int]]:
        name, count = self.names[feature.variable.name], len(feature.curves)
        if feature.variable.is_category:
            return [(name, count)] * count
        if isinstance(feature.form, Spline):
            return [(f"bs({name}, knots={feature.knots[4:-4].tolist()})", count)] * count
        # Slopewise's own guards against rounding are left out.
        codes = feature.form.python(name, feature.knots)
        return [(re.sub(r" % 1|\.round\(14\)", "", each), 1) for each in codes]

    def _is_category(self, factor: Factor) -> bool:
        return self._curves[factor.curve][0] in self.levels

    @cached_property
    def _terms(self) -> dict[str, int]:
        """The formula's terms, each with its number of columns."""
        found = {}
        for factors in filter(None, self.recipe.terms.values()):
            powers = Counter(factors).items()
            term = ":".join(self._factor(factor, power) for factor, power in powers)
            found[term] = math.prod(self._curves[each.curve][1] for each, _ in powers)
        return found

    def _factor(self, factor: Factor, power: int) -> str:
        code, width = self._curves[factor.curve]
        if self.recipe.penalty and factor.shift and width == 1 and not self._is_category(factor):
            code = f"({code} {'-' if factor.shift > 0 else '+'} {abs(factor.shift)})"
        code = f"{code} ** {power}" if power > 1 else code
        return code if re.fullmatch(r"[\w.]+(\(.*\))?", code) else f"I({code})"

    @property
    def right_side(self) -> str:
        return " + ".join([*([] if self.spec.intercept else ["0"]), *self._terms]) or "1"

    @property
    def _is_redundant(self) -> bool:
        return sum(self._terms.values()) + self.spec.intercept > len(self.recipe.terms)

    def caveats(self, has_the_errors: bool) -> list[str]:
        """Return each way in which a library's results can differ from the page's."""
        recipe, errors = self.recipe, self.recipe.errors
        if recipe.penalty:
            return [_CENTRED] if recipe.expansion else []
        is_on_bound = recipe.tangent and recipe.tangent.is_on_bound.any()
        has_gaps = errors.cluster and recipe.data[errors.cluster].hasnans
        is_wider = errors.rivals or errors.clusters[1:] or recipe.has_full_leverage or is_on_bound
        holds = {
            _REDUNDANT: not recipe.tangent and self._is_redundant,
            _CLOSE: recipe.expansion,
            _TIED: recipe.corner,
            _NO_ERRORS: errors.wandering,
            _OTHER_ERRORS: not errors.wandering and (has_gaps or not has_the_errors),
            _WIDEST: has_the_errors
            and (is_wider or any(each.has_own_terms for each in errors.clusters)),
        }
        return [sentence for sentence, is_so in holds.items() if is_so]
