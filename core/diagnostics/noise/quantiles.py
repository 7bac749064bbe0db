"""Quantile residuals, which are Gaussian whatever the noise, if the model is right.

A row's target has some chance of being undershot, and its residual is the Gaussian value with the
same chance. A count or a class covers a whole step of chances, so a place within the step is drawn
at random (Dunn and Smyth, 1996).
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import special

from ...arrays import Floats, Indices
from ...models import Fit


class Tails(NamedTuple):
    """The logs of each row's chances of less than its target, of just that, and of more."""

    below: Floats
    at: Floats
    above: Floats


def is_discrete(fit: Fit) -> bool:
    """Whether the target goes in steps, so that its quantile residuals are partly random."""
    return fit.family.outcome != "number"


def noise_of(fit: Fit, rows: Indices | slice = slice(None)) -> tuple[Any, Floats]:
    """Return the distribution that the fit gives these rows, and the outcomes that they had."""
    observed, family = fit.design.observations, fit.family
    scales = observed.scales(fit.summary.scale)[rows]
    distribution = family.distribution(fit.linear_predictor[rows], scales)
    return distribution, family.outcomes(observed.y[rows], scales)


def quantile_residuals(fit: Fit, rows: Indices, places: Floats) -> Floats:
    """Return the residuals of these rows, each at its place, from 0 to 1, within its step.

    Deviance residuals come close to them. They stand in for a family that states no distribution,
    and for a chance that is too small to be held even as a log.
    """
    nearly = _deviance_residuals(fit)[rows]
    if (tails := _tails(fit)) is None:
        return nearly
    below = np.logaddexp(tails.below[rows], tails.at[rows] + np.log(places))
    above = np.logaddexp(tails.above[rows], tails.at[rows] + np.log1p(-places))
    # The smaller tail has all the digits: 1 − 1e-20 is just 1.
    exact = np.where(below < above, 1, -1) * special.ndtri_exp(np.minimum(below, above))
    return np.where(np.isfinite(exact), exact, nearly)


def middle_residuals(fit: Fit) -> Floats:
    """Return each row's quantile residual at the middle of its step, which needs no seed."""
    n_rows = len(fit.design.y)
    return quantile_residuals(fit, np.arange(n_rows), np.full(n_rows, 0.5))


def _tails(fit: Fit) -> Tails | None:
    with np.errstate(divide="ignore", invalid="ignore"):
        if fit.family.is_multiclass:
            return _class_tails(fit)
        noise, outcomes = noise_of(fit)
        if noise is None:
            return None
        if not is_discrete(fit):
            never = np.full(len(outcomes), -np.inf)
            return Tails(noise.logcdf(outcomes), never, noise.logsf(outcomes))
        below, above = np.log(noise.cdf(outcomes - 1)), np.log(noise.sf(outcomes))
        return Tails(below, noise.logpmf(outcomes), above)


def _class_tails(fit: Fit) -> Tails:
    """Classes have no order, so each row ranks them from its likeliest. A surprise is then high."""
    chances, own = fit.family.mean(fit.linear_predictor), fit.design.y.astype(int)[:, None]
    of_own, codes = np.take_along_axis(chances, own, axis=1), np.arange(chances.shape[1])
    is_before = (chances > of_own) | ((chances == of_own) & (codes < own))
    below, above = (np.sum(chances, 1, where=e) for e in (is_before, ~is_before & (codes != own)))
    return Tails(np.log(below), -fit.family.loss(fit.design.y, fit.linear_predictor), np.log(above))


def _deviance_residuals(fit: Fit) -> Floats:
    """Return the root of each row's deviance over its scale, with the sign of its miss."""
    rows = fit.design.observations
    losses = np.maximum(fit.family.loss(rows.y, fit.linear_predictor), 0)
    signs = 1 if fit.family.is_multiclass else np.sign(fit.residuals.to_numpy())
    with np.errstate(divide="ignore", invalid="ignore"):  # a perfect fit has a scale of 0
        return np.nan_to_num(signs * np.sqrt(2 * losses / rows.scales(fit.summary.scale)))
