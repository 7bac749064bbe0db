"""A fitted curve taken apart: constant + Σ wⱼφⱼ(x)."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..design import Feature, Fourier
from ..models import Fit, inputs_along
from ..wording import raised
from .profiles import Profile

_MOST_CYCLES = 4


@dataclass(frozen=True, eq=False)
class CurveParts:
    """The basis functions of one feature, and the weights that add them up to the fit."""

    labels: list[str]
    x: Floats  # the profile's, or two periods of a cycle that repeats too often to be seen
    functions: Floats  # φⱼ(x), in rows
    weights: Floats
    constant: float
    total: Floats  # θᵀx along the whole profile

    @property
    def weighted(self) -> Floats:
        return self.weights[:, None] * self.functions


def curve_parts(fit: Fit, along: Profile) -> CurveParts:
    """Return the fitted curve along a profile, as a constant plus weighted basis functions.

    Powers are of u, the feature rescaled to run from −1 to 1, so that all can be seen at once.
    The weights are read off the curve, so they take in any interaction with a held feature.
    Of several classes, it is the last one's curve.
    """
    design, n_swept = fit.design, len(along.x)
    (feature,) = (each for each in design.encoding.features if each.variable == along.variable)
    close_up = _close_up(feature, along.x)
    x = np.concatenate([along.x, close_up])
    named = _functions(feature, x)
    functions = np.array(list(named.values()))
    matrix = design.encode(inputs_along(along.held, along.variable.name, x), len(x))
    curve = matrix @ fit.working[-design.n_terms :]
    weights = np.linalg.lstsq(np.vstack([np.ones(len(x)), functions]).T, curve)[0]
    constant, total = weights[0] + design.target_shift, curve[:n_swept] + design.target_shift
    return CurveParts(list(named), close_up, functions[:, n_swept:], weights[1:], constant, total)


def _close_up(feature: Feature, x: Floats) -> Floats:
    form = feature.form
    if isinstance(form, Fourier) and np.ptp(x) > _MOST_CYCLES * form.period:
        return x.mean() + form.period * np.linspace(-1, 1, 401)
    return x


def _functions(feature: Feature, x: Floats) -> dict[str, Floats]:
    functions: dict[str, Floats] = {}
    for curve, values in zip(feature.curves, feature.form.evaluate(x, feature.knots), strict=True):
        if curve.label == feature.variable.label:
            u = 2 * (x - x.min()) / np.ptp(x) - 1
            functions |= {raised("u", power): u**power for power in range(1, curve.degree + 1)}
        else:
            functions[curve.label] = values
    return functions
