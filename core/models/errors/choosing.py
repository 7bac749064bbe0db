"""A fit with the errors that its model asks for, or with those that its own checks call for."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...design import named_rows
from ...errors import InputError
from ...structure import ROW_ORDER
from ..anova import model_test
from ..fit import Fit
from ..uncertainty import Errors
from . import sandwich
from .glimpses import LEVEL, can_be_checked, looks_uneven, spread_bends
from .independence import Series, timeline_of
from .projection import Projection
from .runs import ar1, found_runs
from .sandwich import Covariance
from .spread import fit_spread, unevenness


def with_errors(fit: Fit) -> Fit:
    """Return a fit that has the textbook's errors with those of `fit.model.errors` instead."""
    design, choice = fit.design, fit.model.errors
    if not design.family.has_choice_of_errors:
        return fit
    inference = replace(fit.inference, timeline=timeline_of(design.observations, choice.time))
    fit = replace(fit, inference=inference)
    if choice.kind == "classical" or not inference.is_plain or design.is_exact:
        return fit
    if choice.kind == "auto" and not can_be_checked(fit):
        return fit
    span, e = Projection.of(design), fit.weighted_residuals.to_numpy() / fit.summary.sigma
    errors, covariance = (_found if choice.kind == "auto" else _chosen)(fit, span, e)
    if errors.is_textbook:
        return replace(fit, inference=replace(inference, errors=errors))
    has_spread = errors.is_uneven or (errors.is_automatic and spread_bends(fit))
    inference = replace(
        inference,
        covariance_factor=inference.noise * design.r_inverse @ covariance.root,
        df=covariance.df,
        errors=errors,
        spread=fit_spread(fit) if has_spread else None,
        noise_factor=float(np.sqrt(covariance.variance * span.df / span.total(e**2))),
    )
    robust = replace(fit, inference=inference, textbook=fit)
    if not (test := model_test(robust)):
        return robust
    summary = replace(fit.summary, f_statistic=test.statistic, f_p_value=test.p_value)
    return replace(robust, summary=summary)


def automatic(span: Projection, e: Floats, series: Series | None) -> tuple[Errors, Covariance]:
    """Choose AR(1) if neighbours in time miss alike, HC3 if the spread is uneven, or else σ²I."""
    uneven = unevenness(span, e)
    errors = Errors(is_automatic=True, is_uneven=uneven.p_value < LEVEL)
    if series and (runs := found_runs(series, e, uneven if errors.is_uneven else None)):
        rho, covariance = runs
        return replace(errors, kind="ar1", correlation=rho), covariance
    if errors.is_uneven:
        return replace(errors, kind="hc3"), sandwich.hc3(span, e)
    return errors, sandwich.textbook(span, e)


# The function behind each kind of errors but the textbook's. fit.py brings along its source, and
# gives it what it names after `span` and `e`: `groups`, `order` or a field of `Errors`.
COVARIANCES: dict[str, Callable[..., Covariance]] = {
    "hc1": sandwich.hc1,
    "hc3": sandwich.hc3,
    "cluster": sandwich.clustered,
    "newey_west": sandwich.newey_west,
    "ar1": ar1,
}


def _found(fit: Fit, span: Projection, e: Floats) -> tuple[Errors, Covariance]:
    timeline = fit.inference.timeline
    errors, covariance = automatic(span, e, Series(span, timeline.order) if timeline else None)
    if errors.is_textbook and spread_bends(fit):
        return replace(errors, kind="hc3", is_uneven=True), sandwich.hc3(span, e)
    return errors, covariance


def _chosen(fit: Fit, span: Projection, e: Floats) -> tuple[Errors, Covariance]:
    choice, rows = fit.model.errors, fit.design.observations
    errors = Errors(choice.kind, is_uneven=looks_uneven(fit))
    if choice.kind == "cluster" and choice.cluster is not None:
        groups = _groups(rows.column(choice.cluster))
        errors = replace(errors, cluster=choice.cluster, groups=int(groups.max()) + 1)
        return errors, sandwich.clustered(span, e, groups)
    if choice.kind == "newey_west":
        timeline = fit.inference.timeline or timeline_of(rows, ROW_ORDER)
        assert timeline is not None
        m = len(timeline.order)
        lags = min(sandwich.usual_lags(m), m - 1) if choice.lags is None else choice.lags
        if lags >= m:
            raise InputError(f"{m:,} rows allow at most {m - 1:,} lags.")
        return replace(errors, lags=int(lags)), sandwich.newey_west(span, e, timeline.order, lags)
    return errors, COVARIANCES[choice.kind](span, e)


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
