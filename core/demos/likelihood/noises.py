"""One set of rows under each noise that it allows: the density, the loss and the best line."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

from ...arrays import Floats
from ...design import Design, ModelSpec, Points
from ...errors import InputError
from ...families import FAMILIES, Family
from ...lazy import cached_property
from ...models import Fit, Model, evenly_spaced, linear_at

_POINTS = 161
_TAIL = 0.002


class Plotted(NamedTuple):
    x: Floats
    y: Floats


@dataclass(frozen=True, eq=False)
class Noisy:
    """A fit to at most one feature, and what its noise says of one row near the middle."""

    fit: Fit

    @cached_property
    def shown(self) -> Points:
        return self.fit.design.points.sample(1_000)

    @cached_property
    def x(self) -> Floats:
        """The feature in the rows shown, or their order if there is none."""
        names = self.shown.spec.features
        return self.shown.inputs[names[0]] if names else np.arange(1.0, len(self.shown) + 1)

    @cached_property
    def y(self) -> Floats:
        """The target in the rows shown. A count with an exposure is shown as its rate."""
        return self.shown.as_rates().y

    @cached_property
    def row(self) -> int:
        """The position of the row that is nearest to the middle of both axes."""
        middle = (len(self.x) + 1) / 2
        return int(np.argmin(abs(rankdata(self.x) - middle) + abs(rankdata(self.y) - middle)))

    @property
    def size(self) -> float:
        """That row's exposure or trials, or 1 if its target is shown as it stands."""
        spec = self.shown.spec
        if spec.size is None or spec.exposure in spec.features:
            return 1.0
        return float(self.shown.column(spec.size).iloc[self.row])

    @property
    def is_discrete(self) -> bool:
        return self.fit.family.outcome != "number"

    @property
    def scale(self) -> float:
        """The likeliest scale of the noise, in that row."""
        family, summary = self.fit.family, self.fit.summary
        if family.takes_trials:
            return 1 / self.size
        return summary.sigma_ml**2 if family.is_least_squares else summary.scale

    @property
    def line(self) -> Plotted:
        is_level = any(each.is_category for each in self.shown.variables.values())
        x = np.unique(self.x) if is_level else evenly_spaced(self.x, _POINTS)
        return Plotted(x, self.predictions(x))

    def predictions(self, x: Floats) -> Floats:
        inputs = dict.fromkeys(self.shown.spec.features, x)
        return self.fit.family.mean(linear_at(self.fit, inputs, len(x))[0])

    def density(self, x: float) -> Plotted:
        """Return the density, or the probability, of each target that is likely at x."""
        linear = self._linear(self.predictions(np.array([x])))
        noise = self.fit.family.distribution(linear, self.scale)
        low, high = noise.ppf(_TAIL)[0], noise.ppf(1 - _TAIL)[0]
        outcomes = np.linspace(low, high, _POINTS)
        if not self.is_discrete:
            return Plotted(outcomes, noise.pdf(outcomes))
        outcomes = np.arange(low, high + 1, np.ceil((high + 1 - low) / _POINTS))
        return Plotted(outcomes / self.size, noise.pmf(outcomes))

    def loss(self, predictions: Floats) -> Floats:
        """Return −log p of that row's own target at each prediction, less the least it can be."""
        family, y = self.fit.family, np.full(len(predictions), self.shown.y[self.row])
        with np.errstate(all="ignore"):  # a count's mean cannot be below zero
            losses = family.loss(y, self._linear(predictions)) / self.scale
        return np.where(np.isfinite(losses), losses, np.nan)

    def _linear(self, predictions: Floats) -> Floats:
        exposure = self.size if self.shown.spec.exposure else 1.0
        return self.fit.family.link(predictions * exposure)


def under_each_noise(design: Design) -> dict[str, Noisy]:
    """Return a fit for each family that allows these targets, on the first numeric feature alone.

    The model's own family comes with its reason, if it has no fit. The others are then left out.
    """
    own, points = design.family, design.points
    first = [each.name for each in points.numeric or points.variables.values()][:1]
    terms = tuple(term for term in design.spec.terms if term.column in first)
    intercept = design.spec.intercept or terms != design.spec.terms
    spec = replace(design.spec, terms=terms, interactions=(), intercept=intercept, offset=None)
    frame = points.frame.iloc[points.positions]
    found = {own.name: Noisy(Model(spec).estimate(frame))}
    if found[own.name].fit.design.is_exact and own.estimates_scale:
        raise InputError("The line goes through every row, so there is no noise to change.")
    for family in FAMILIES.values():
        if family != own and _could_replace(family, spec, design.y):
            with suppress(InputError):  # such as a count model of a target's log
                found[family.name] = Noisy(Model(replace(spec, family=family)).estimate(frame))
    return {name: found[name] for name in dict.fromkeys([*FAMILIES, own.name]) if name in found}


def _could_replace(family: Family, spec: ModelSpec, y: Floats) -> bool:
    has_classes = family.has_classes or spec.family.has_classes
    return not has_classes and bool(family.allows(y).all())


def likely_range(noises: list[Noisy]) -> Floats:
    """Return values that span the middle row's own target, and all that a noise finds likely."""
    ends = [each.density(each.x[each.row]).x[[0, -1]] for each in noises]
    return evenly_spaced(np.append(ends, noises[0].y[noises[0].row]), 2 * _POINTS)
