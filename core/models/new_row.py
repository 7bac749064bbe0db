"""How far one new row may fall from its prediction, by the noise that its family states."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy import special

from ..arrays import Floats
from ..design import Inputs
from .summary import critical_value

if TYPE_CHECKING:
    from .fit import Fit

_LARGEST_COUNT = 1e10  # scipy cannot be relied on for the quantiles of a larger one


@dataclass(frozen=True)
class Overdispersion:
    """A row's variance over what its family allows, which is 1 + rise × size^power.

    A row's size is its mean count, or its trials less one. A power of 0 is the constant dispersion
    of a quasi-likelihood, and 1 is that of the negative binomial and of the beta-binomial.
    """

    rise: float
    power: int

    def at(self, means: Floats, trials: Floats | None) -> Floats:
        if trials is None:
            return 1 + self.rise * means**self.power
        # Trials vary most when all of them go the same way.
        return np.minimum(1 + self.rise * (trials - 1) ** self.power, trials)


def overdispersion_of(fit: "Fit") -> Overdispersion | None:
    """Return the kind that suits the misses best, if there is any and the errors allow for it."""
    family, rows, df = fit.family, fit.design.observations, fit.summary.df_residual
    if family.outcome != "count" or family.has_shape or not fit.textbook or not df > 0:
        return None
    linear, scales = fit.linear_predictor, rows.scales()
    means, shares = family.mean(linear), None if rows.shares is None else rows.shares * scales
    variances = np.maximum(scales * family.variance(linear), np.finfo(float).tiny)
    squares = (rows.y - means) ** 2 / variances * rows.n_cases / df
    excess = float(np.average(squares, weights=shares)) - 1
    size = float(np.average(means if rows.trials is None else rows.trials - 1, weights=shares))
    if not (excess > 0 and size > 0):
        return None

    def misfit(kind: Overdispersion) -> float:
        """Return −2 times the mean log-likelihood of the misses, were they Gaussian."""
        ratios = kind.at(means, rows.trials)
        return float(np.average(np.log(ratios) + squares / ratios, weights=shares))

    return min(Overdispersion(excess, 0), Overdispersion(excess / size, 1), key=misfit)


def new_row_limits(
    fit: "Fit", inputs: Inputs, linear: Floats, margin: Floats, level: float
) -> tuple[Floats, Floats] | None:
    """Return the limits of one new row, or None if the noise or the row's size is not known.

    `margin` is the half-width of the interval for θᵀx. On each side, that doubt and the noise add
    as the sides of a right triangle do, just as they do in least squares.
    """
    family, spec = fit.family, fit.design.spec
    if family.has_classes or (spec.size is not None and spec.size not in inputs):
        return None
    scales = _scales(fit, inputs, len(linear))
    if family.distribution(linear[:0], scales[:0]) is None:
        return None
    trials = None if spec.trials is None else inputs[spec.trials]
    per_mean = 1.0 if trials is None else trials  # successes for a share of 1
    centre = family.mean(linear) * per_mean
    ends = []
    for side, noise in zip((-1, 1), _noise_limits(fit, linear, scales, trials, level), strict=True):
        doubt = family.mean(linear + side * margin) * per_mean - centre
        end = centre + side * np.hypot(noise - centre, doubt)
        if family.outcome == "count":
            end = np.clip(np.round(end), 0, trials)
        ends.append(end / per_mean)
    return ends[0], ends[1]


def _noise_limits(
    fit: "Fit", linear: Floats, scales: Floats, trials: Floats | None, level: float
) -> Floats:
    """Return the lower and the upper quantile of each row's noise, were θ known exactly."""
    family, extra = fit.family, overdispersion_of(fit)
    is_estimated = family.estimates_scale or family.has_shape or extra is not None
    # A spread that is itself estimated needs longer tails, as Student's t has.
    tail = special.ndtr(-critical_value(level, fit.summary.df_residual if is_estimated else np.inf))
    tails = np.array([[tail], [1 - tail]]).clip(1e-12, 1 - 1e-12)
    if family.outcome == "count":
        linear = np.where(family.mean(linear) < _LARGEST_COUNT, linear, np.nan)
    if extra is None:
        return family.distribution(linear, scales).ppf(tails)
    return family.wider_quantiles(tails, linear, scales, extra.at(family.mean(linear), trials))


def _scales(fit: "Fit", inputs: Inputs, n_rows: int) -> Floats:
    """Return `Observations.scales` for new rows. One with no weight given has the average."""
    spec = fit.design.spec
    if spec.trials is not None:
        return 1 / inputs[spec.trials]
    if not fit.family.estimates_scale:
        return np.ones(n_rows)
    if spec.weights not in inputs:
        return np.full(n_rows, fit.summary.scale / fit.design.observations.weight_unit)
    values = np.where(inputs[spec.weights] > 0, inputs[spec.weights], np.nan)
    return fit.summary.scale / values**spec.weight_power
