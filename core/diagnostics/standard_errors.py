"""A least-squares fit with the errors asked for, or with those that its own checks call for."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Floats, Indices
from ..design import named_rows
from ..errors import InputError
from ..models import ErrorChoice, Errors, Fit, model_test
from . import sandwich
from .assumptions import FEWEST_SPARE_ROWS, LEVEL, looks_uneven, spread_bends
from .independence import Series, lag_correlation, timeline_of
from .projection import Projection
from .sandwich import Covariance
from .spread import Unevenness, fit_spread, unevenness

_HIGHEST_CORRELATION = 0.99
_LEAST_VARIANCE = 0.1  # of the mean, since a straight fit to squares can fall below zero


def with_errors(fit: Fit, frame: pd.DataFrame, choice: ErrorChoice) -> Fit:
    """`frame` is the one that was fitted, for its column of times or of clusters."""
    design = fit.design
    if not design.family.has_sigma:
        return fit
    fit = replace(
        fit, timeline=timeline_of(frame, design.observations, choice.time), asked=(frame, choice)
    )
    can_check = fit.summary.df_residual >= FEWEST_SPARE_ROWS
    if (
        fit.penalty
        or design.is_exact
        or choice.kind == "classical"
        or (choice.kind == "auto" and not can_check)
    ):
        return fit
    span, unit = Projection.of(design), fit.noise
    e = fit.weighted_residuals.to_numpy() / fit.summary.sigma
    order = fit.timeline.order if fit.timeline else None
    bends = choice.kind == "auto" and spread_bends(fit) is not None
    if choice.kind == "auto":
        errors, covariance = automatic(span, e, None if order is None else Series(span, order))
        if bends and errors.is_textbook:
            errors, covariance = replace(errors, kind="hc3", is_uneven=True), sandwich.hc3(span, e)
    else:
        errors, covariance = _chosen(span, e, choice, fit, frame)
        errors = replace(errors, is_uneven=looks_uneven(fit))
    if errors.is_textbook:
        return replace(fit, errors=errors)
    spread = fit_spread(fit) if errors.is_uneven or bends else None
    robust = replace(
        fit,
        covariance_factor=unit * design.r_inverse @ covariance.root,
        df=covariance.df,
        errors=errors,
        textbook=fit,
        spread=spread,
        noise_factor=float(np.sqrt(covariance.variance * span.df / (e @ e))),
    )
    if not (test := model_test(robust)):
        return robust
    return replace(
        robust, summary=replace(fit.summary, f_statistic=test.statistic, f_p_value=test.p_value)
    )


def automatic(span: Projection, e: Floats, series: Series | None) -> tuple[Errors, Covariance]:
    """AR(1) if neighbours in time miss alike; else HC3 if the spread is uneven; else textbook."""
    uneven = unevenness(span, e)
    errors = Errors(is_automatic=True, is_uneven=uneven.p_value < LEVEL)
    if series and series.neighbours(e).p_value < LEVEL:
        rho = error_correlation(span, e, series.order)
        spreads = relative_spreads(uneven) if errors.is_uneven else None
        covariance = sandwich.autoregressive(span, e, series.order, rho, spreads)
        return replace(errors, kind="ar1", correlation=rho), covariance
    if errors.is_uneven:
        return replace(errors, kind="hc3"), sandwich.hc3(span, e)
    return errors, sandwich.textbook(span, e)


def error_correlation(span: Projection, e: Floats, order: Indices) -> float:
    """ρ of neighbouring errors: that of the residuals, raised since residuals are less alike."""
    (m, p), r = span.matrix.shape, lag_correlation(e[order])
    return float(np.clip(r + (p + (p + 2) * r) / m, 0, _HIGHEST_CORRELATION))


def relative_spreads(uneven: Unevenness) -> Floats:
    """Each row's σ, as a multiple of the usual one."""
    return np.sqrt(np.maximum(uneven.variances, _LEAST_VARIANCE))


def _chosen(
    span: Projection, e: Floats, choice: ErrorChoice, fit: Fit, frame: pd.DataFrame
) -> tuple[Errors, Covariance]:
    if choice.cluster is not None:
        groups = _groups(fit.design.observations.column(frame, choice.cluster))
        errors = Errors("cluster", cluster=choice.cluster, groups=int(groups.max()) + 1)
        return errors, sandwich.clustered(span, e, groups)
    if choice.kind == "newey_west":
        lags = min(sandwich.usual_lags(len(e)), len(e) - 1) if choice.lags is None else choice.lags
        if lags >= len(e):
            raise InputError(f"{len(e):,} rows allow at most {len(e) - 1:,} lags.")
        order = fit.timeline.order if fit.timeline else np.arange(len(e))
        return Errors(choice.kind, lags=int(lags)), sandwich.newey_west(span, e, order, lags)
    return Errors(choice.kind), {"hc1": sandwich.hc1, "hc3": sandwich.hc3}[choice.kind](span, e)


def _groups(column: pd.Series) -> np.ndarray:
    groups = pd.factorize(column)[0]
    if (groups < 0).any():
        raise InputError(
            f"{column.name} is missing in {named_rows(column.index[groups < 0])}, so their cluster "
            "is unknown. Exclude those rows, or cluster by another column."
        )
    if groups.max() < 1:
        raise InputError(f"{column.name} is the same in every row, so it makes no clusters.")
    return groups
