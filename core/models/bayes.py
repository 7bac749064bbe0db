"""Bayesian linear regression: a Gaussian belief about the coefficients, before and after data."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design import (
    Design,
    Inputs,
    Observations,
    fold,
    known_rows,
    observe,
    of_full_rank,
    read_inputs,
    reduce_rows,
    refuse_constant_target,
)
from ..errors import InputError
from ..solvers import Prior, StandardTerms, best_precisions, compromise, raw
from ..wording import number
from .errors.glimpses import looks_uneven
from .errors.spread import fit_spread
from .fit import Fit
from .inference import Inference
from .model import Model
from .prediction import linear_at
from .summary import shrunken_summary
from .uncertainty import Spread

_ROUNDING = 1e-14  # in standard deviations: what the change of units leaves of a zero


@dataclass(frozen=True)
class Assumptions:
    """The precisions, each 1 / variance. One left as None is set where the evidence is highest.

    The noise follows any uneven spread of the residuals, unless it is fixed: by β, by
    `even_noise` or by the rows' own weights.
    """

    prior_precision: float | None = None  # α; 0 is a flat prior
    noise_precision: float | None = None  # β
    standardise: bool = True
    even_noise: bool = False

    def __post_init__(self) -> None:
        alpha, beta = self.prior_precision, self.noise_precision
        if not (alpha is None or 0 <= alpha < math.inf):
            raise InputError("The prior precision α must be a finite number, zero or more.")
        if not (beta is None or 0 < beta < math.inf):
            raise InputError("The noise precision β must be a finite number above zero.")
        if alpha and beta and not 1e-300 < alpha / beta < 1e300:
            raise InputError("The precisions α and β are too far apart to work with.")


@dataclass(frozen=True, eq=False)
class UnevenNoise:
    """The spread of least squares' residuals, which gives each row a precision of its own."""

    fit: Fit
    spread: Spread

    def at(self, inputs: Inputs, n_rows: int) -> Floats:
        """Return each row's σ, as a multiple of 1/√β."""
        design = self.fit.design
        linear = design.encode(inputs, n_rows) @ self.fit.working + design.target_shift
        return self.spread.at(inputs, linear)

    def weigh(self, rows: Observations) -> Observations:
        """Return the rows with their precisions, as multiples of β, for weights."""
        return replace(rows, weights=self.at(rows.inputs, len(rows)) ** -2)


@dataclass(frozen=True, eq=False, kw_only=True)
class Posterior(Fit):
    """A fit whose coefficients are the posterior mean, with the posterior's covariance."""

    prior: Prior
    prior_precision: float
    noise_precision: float
    log_evidence: float
    uneven: UnevenNoise | None = None

    @property
    def root(self) -> Floats:
        """F, where FFᵀ is the covariance of the working coefficients."""
        return np.asarray(self.inference.covariance_factor)

    @property
    def mean(self) -> pd.Series:
        """The posterior mean in the user's units, with the intercept first."""
        return pd.Series(self.estimates, index=self.design.labels, name="mean")

    @property
    def covariance(self) -> pd.DataFrame:
        factor, labels = self.design.conversion.matrix @ self.root, self.design.labels
        spreads = np.hypot.reduce(factor, axis=1, initial=0.0)[:, None]
        correlation = (factor / spreads) @ (factor / spreads).T
        with np.errstate(over="ignore"):
            covariance = (
                np.where(np.abs(correlation) < _ROUNDING, 0, correlation) * spreads * spreads.T
            )
        return pd.DataFrame(covariance, index=labels, columns=labels)

    @property
    def ridge_strength(self) -> float:
        """The λ at which ridge, on the terms that the prior sits on, gives the posterior mean."""
        return self.prior_precision / self.noise_precision / self.design.n_cases

    @property
    def is_just_the_prior(self) -> bool:
        """Whether the data has taught it nothing about the coefficients whose prior is not flat."""
        n_flat = self.prior.n_flat
        return self.design.n_terms > n_flat and self.summary.effective_df - n_flat < 1e-3

    def coefficients_at(self, level: float) -> pd.DataFrame:
        """Return each term's posterior mean, standard deviation and credible interval."""
        return super().coefficients_at(level).drop(columns=["statistic", "p_value"])

    def noise_at(self, inputs: Inputs, n_rows: int) -> Floats:
        """Return the standard deviation of the noise in each of these rows."""
        spread = self.uneven.at(inputs, n_rows) if self.uneven else np.ones(n_rows)
        return self.inference.noise * spread

    def predictive(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Return each new row's mean, and its standard deviation with the two parts of that."""
        inputs, complete = read_inputs(self.design.observations, frame)
        parts, n_rows = np.full((3, len(frame)), np.nan), int(complete.sum())
        parts[:, complete] = *linear_at(self, inputs, n_rows), self.noise_at(inputs, n_rows)
        table = pd.DataFrame(parts.T, frame.index, ["mean", "coefficient_sd", "noise_sd"])
        return table.assign(sd=np.hypot(parts[1], parts[2]))

    def update(self, frame: pd.DataFrame) -> "Posterior":
        """Return the posterior after these rows too. Knots, scales and precisions stay the same."""
        design, seen = self.design, self.design.observations
        new = _read_like(seen, frame)
        new = self.uneven.weigh(new) if self.uneven else new
        factor = fold(design.factor, reduce_rows(design.encoding, new, design.target_shift))
        return self.given(replace(design, observations=_joined(seen, new), factor=factor))

    def given(self, design: Design) -> "Posterior":
        """Return the posterior from the same prior and noise, on other rows in the same columns."""
        found = _posterior(design, self.prior, self.prior_precision, self.noise_precision)
        return _with_noise(found, self.inference.df, self.uneven)


def fit_posterior(design: Design, assumed: Assumptions) -> Posterior:
    """Return the posterior. The design may be of any rank, unless the prior is flat."""
    if not design.family.is_least_squares:
        raise InputError(
            f"The conjugate Gaussian model has no {design.family.in_words} counterpart."
        )
    alpha, beta = assumed.prior_precision, assumed.noise_precision
    _refuse_far_from_the_data(design, alpha, beta)
    is_fixed = beta or assumed.even_noise or design.observations.weights is not None
    if uneven := None if is_fixed else _uneven_noise(design):
        rows = uneven.weigh(design.observations)
        factor = reduce_rows(design.encoding, rows, design.target_shift)
        design = replace(design, observations=rows, factor=factor)
    if alpha == 0:
        design = of_full_rank(design)
        prior = _prior(design, assumed.standardise)
        found = _posterior(design, prior, alpha, beta or _unbiased_precision(design))
    else:
        if alpha is None or beta is None:
            _refuse_too_little_to_learn_from(design)
        prior = _prior(design, assumed.standardise)
        found = _posterior(design, prior, *best_precisions(design, prior, alpha, beta))
    # A noise that was estimated is in doubt too, which makes each interval Student's t.
    # The coefficients of an uneven spread have to share the rows' degrees of freedom.
    df = design.n_cases - found.summary.effective_df
    df /= len(uneven.spread.coefficients) if uneven else 1
    return found if beta else _with_noise(found, max(df, 1), uneven)


def _uneven_noise(design: Design) -> UnevenNoise | None:
    """Return the spread about least squares, if there is such a fit and its spread is uneven."""
    with suppress(InputError):
        fit = Model(design.spec).estimate(design)
        if looks_uneven(fit):
            spread, rows = fit_spread(fit), design.observations
            # Scaled so that β stays the precision of the average row.
            average = rows.average(UnevenNoise(fit, spread).at(rows.inputs, len(rows)) ** -2)
            first, *others = spread.coefficients
            coefficients = np.array([first + np.log(average), *others])
            return UnevenNoise(fit, replace(spread, coefficients=coefficients))
    return None


def _with_noise(posterior: Posterior, df: float, uneven: UnevenNoise | None) -> Posterior:
    inference = replace(posterior.inference, df=df, spread=uneven.spread if uneven else None)
    return replace(posterior, inference=inference, uneven=uneven)


def _prior(design: Design, standardise: bool) -> Prior:
    if standardise and design.n_cases:
        terms = StandardTerms(design)
        return Prior(terms.coordinates, n_flat=terms.first)
    return Prior(raw(design), n_flat=0, is_raw=True)


def _posterior(design: Design, prior: Prior, alpha: float, beta: float) -> Posterior:
    found = compromise(design, prior, alpha / beta)
    estimates, factor = design.original(found.working), found.root / np.sqrt(beta)
    spreads = np.hypot.reduce(design.conversion.matrix @ factor, axis=1, initial=0.0)
    estimates = np.where(np.abs(estimates) < _ROUNDING * spreads, 0.0, estimates)
    effective_df = float(np.sum((design.r @ found.root) ** 2))  # the trace of the hat matrix
    rows = design.observations
    sigma = (rows.weight_unit / beta) ** 0.5
    # A row's density is higher by the root of its weight.
    sharpening = 0.0 if rows.weights is None else float(rows.total(np.log(rows.weights))) / 2
    return Posterior(
        Model(design.spec),
        design,
        found.working,
        estimates,
        replace(shrunken_summary(design, found.working, effective_df), sigma=sigma, scale=sigma**2),
        Inference(factor, hat_root=found.root, noise=beta**-0.5),
        notes=design.notes,
        prior=prior,
        prior_precision=alpha,
        noise_precision=beta,
        log_evidence=found.log_evidence(beta) + sharpening,
    )


def _unbiased_precision(design: Design) -> float:
    if design.is_exact:
        raise InputError("The fit is exact, so it cannot tell the noise. Set the precision β.")
    return (design.n_cases - design.n_terms) / design.least_rss


def _refuse_far_from_the_data(design: Design, *precisions: float | None) -> None:
    variance = design.tss / max(design.n_cases, 1)
    if variance and any(each and not 1e-100 < each * variance < 1e100 for each in precisions):
        raise InputError(
            f"A precision is 1 / variance, and the target’s is {number(1 / variance, 2)}. One more "
            "than 1e100 times larger or smaller is too far from the data to work with."
        )


def _refuse_too_little_to_learn_from(design: Design) -> None:
    try:
        refuse_constant_target(design)
    except InputError as error:
        raise InputError(f"{error} Or set both precisions, α and β, by hand.") from None


def _read_like(seen: Observations, frame: pd.DataFrame) -> Observations:
    """Return the complete rows of a frame, with the levels and time scales that `seen` has."""
    # Reading the targets and the inputs alone refuses what `known_rows` would pass over.
    targets = observe(frame, replace(seen.spec, terms=(), interactions=(), intercept=True))
    read_inputs(seen, frame.iloc[targets.positions])
    return known_rows(seen, frame)


def _joined(first: Observations, second: Observations) -> Observations:
    both = first, second
    inputs = {name: np.concatenate([each.inputs[name] for each in both]) for name in first.inputs}
    arrays: dict[str, Any] = {
        name: np.concatenate([getattr(each, name) for each in both])
        for name in ("y", "weights", "counts", "offset")
        if getattr(first, name) is not None
    }
    frame = pd.DataFrame(index=first.index.append(second.index))
    return replace(first, inputs=inputs, frame=frame, positions=pd.RangeIndex(len(frame)), **arrays)
