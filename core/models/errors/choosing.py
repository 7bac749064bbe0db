"""A fit with the errors that its model asks for, or with those that its own checks call for."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from ...arrays import Floats, Indices
from ...design import Observations, named_rows
from ...errors import InputError
from ...structure import ROW_ORDER, group_codes
from ..anova import model_test
from ..fit import Fit
from ..series.walks import wandering_columns, without_errors
from ..uncertainty import CLUSTERED_KINDS, Clusters, DeferredSpread, Errors
from . import sandwich
from .clustered import clustered, cr2
from .dispersion import allowing_for_dispersion
from .glimpses import LEVEL, can_be_checked, looks_uneven, spread_bends
from .independence import Series, timeline_of
from .projection import Projection
from .runs import ar1_errors, found_runs
from .sandwich import Covariance
from .scatter import allowing_for_scatter
from .spread import SMALL_TABLE, fit_spread, unevenness
from .working import as_least_squares

# The function behind each kind of errors but the textbook's. fit.py brings along its source, and
# gives it what it names after `span` and `e`: `groups`, `order`, `steps` or a field of `Errors`.
COVARIANCES: dict[str, Callable[..., Covariance]] = {
    "quasi": sandwich.textbook,
    "hc1": sandwich.hc1,
    "hc2": sandwich.hc2,
    "hc3": sandwich.hc3,
    "cluster": clustered,
    "cr2": cr2,
    "newey_west": sandwich.newey_west,
    "ar1": ar1_errors,
}


def with_errors(fit: Fit) -> Fit:
    """Return a fit that has the textbook's errors with those of `fit.model.errors` instead."""
    design, choice = fit.design, fit.model.errors
    if fit.family.is_least_squares or choice.kind == "newey_west":
        series = None if choice.kind == "newey_west" else choice.cluster  # those take no groups
        timeline = timeline_of(design.observations, choice.time, series)
        fit = replace(fit, inference=replace(fit.inference, timeline=timeline))
    has_residuals = fit.inference.is_plain and fit.summary.df_residual > 0 and not _is_exact(fit)
    if choice.kind == "classical" or not has_residuals:
        return fit
    if choice.kind == "quasi" and not _has_dispersion(fit):
        return fit
    has_checks = can_be_checked(fit) or _has_dispersion(fit)
    if choice.kind == "auto" and not (has_checks or design.observations.structure.groups):
        return fit
    if choice.kind == "auto" and (wandering := wandering_columns(fit)):
        return without_errors(fit, wandering)
    return (_found if choice.kind == "auto" else _chosen)(fit, *as_least_squares(fit))


def automatic(
    span: Projection, e: Floats, series: Series | None, is_bent: bool = False
) -> tuple[Errors, Covariance]:
    """Choose AR(1) if neighbours in time miss alike, HC3 if the spread is uneven, or else σ²I.

    `is_bent` says that the spread was seen to change along a feature.
    """
    uneven = unevenness(span, e)
    errors = Errors(is_automatic=True, is_uneven=uneven.p_value < LEVEL)
    if series and (runs := found_runs(series, e, uneven if errors.is_uneven else None)):
        rho, covariance = runs
        return replace(errors, kind="ar1", correlation=rho), covariance
    if errors.is_uneven or is_bent:
        # In a small table a few far rows may carry a slope, and t on m − p is then too narrow.
        rivals = ("hc2",) if span.n_cases <= SMALL_TABLE else ()
        return replace(errors, kind="hc3", is_uneven=True, rivals=rivals), sandwich.hc3(span, e)
    return errors, sandwich.textbook(span, e)


def rivals_of(errors: Errors, span: Projection, e: Floats) -> list[Covariance]:
    """Return the other covariances that go with the choice of `automatic`."""
    return [COVARIANCES[kind](span, e) for kind in errors.rivals]


def _found(fit: Fit, span: Projection, e: Floats) -> Fit:
    """Return the fit with whatever its spread, its time and each of its groupings call for."""
    errors, covariances, is_bent, ready = Errors(is_automatic=True), [], False, {}
    if can_be_checked(fit):
        timeline, is_bent = fit.inference.timeline, bool(spread_bends(fit))
        series = Series.of(span, timeline) if timeline else None
        errors, covariance = automatic(span, e, series, is_bent)
        ready = {errors.kind: covariance}
    if fit.design.spec.has_error_bars:
        errors, is_bent = allowing_for_scatter(fit, errors), False
    if fit.family.is_least_squares:
        kinds = (kind for kind in errors.kinds if kind != "classical")
        covariances = [ready.get(kind) or COVARIANCES[kind](span, e) for kind in kinds]
    elif _has_dispersion(fit):
        errors = allowing_for_dispersion(fit, span, e, errors)
        # With HC2, a test of a category would hardly ever reject. The others hold its level.
        kinds = (kind for kind in errors.kinds if kind != "classical")
        covariances = [COVARIANCES[k](span, e)._replace(tests_several=k != "hc2") for k in kinds]
    if groupings := _groupings(fit):
        rivals = (*dict.fromkeys([*errors.kinds, "classical"]),)
        errors = replace(errors, kind="cr2", clusters=(*groupings,), rivals=rivals)
    if "classical" in errors.rivals:
        covariances.append(Covariance(np.eye(len(fit.working)), fit.inference.df, 1.0))
    for clusters, groups in groupings.items():
        covariance = cr2(span, e, groups.repeat(fit.target.n_predictors))
        covariances.append(
            covariance._replace(blind=None) if clusters.has_own_terms else covariance
        )
    return _using(fit, errors, covariances, span, e, errors.is_uneven or is_bent)


def _chosen(fit: Fit, span: Projection, e: Floats) -> Fit:
    choice, rows = fit.model.errors, fit.design.observations
    errors = Errors(choice.kind, is_uneven=looks_uneven(fit))
    if choice.kind in CLUSTERED_KINDS and choice.cluster is not None:
        groups = _complete_groups(rows, choice.cluster)
        errors = replace(errors, clusters=(Clusters(choice.cluster, int(groups.max()) + 1),))
        covariance = COVARIANCES[choice.kind](span, e, groups.repeat(fit.target.n_predictors))
    elif choice.kind == "newey_west":
        timeline = fit.inference.timeline or timeline_of(rows, ROW_ORDER)
        assert timeline is not None
        m = len(timeline.order)
        lags = min(sandwich.usual_lags(m), m - 1) if choice.lags is None else choice.lags
        if lags >= m:
            raise InputError(f"{m:,} rows allow at most {m - 1:,} lags.")
        errors = replace(errors, lags=int(lags))
        order = timeline.order * fit.target.n_predictors  # the working rows that have the scores
        covariance = sandwich.newey_west(span, e, order, lags)
    else:
        covariance = COVARIANCES[choice.kind](span, e)
    return _using(fit, errors, [covariance], span, e, errors.is_uneven)


def _using(
    fit: Fit,
    errors: Errors,
    covariances: list[Covariance],
    span: Projection,
    e: Floats,
    has_spread: bool,
) -> Fit:
    """Return the fit with these covariances in place of the textbook's, and Wald's test by them."""
    if errors.is_textbook:
        return replace(fit, inference=replace(fit.inference, errors=errors))
    variance = max(each.variance for each in covariances)
    has_bars = fit.design.spec.has_error_bars
    assumed = min(variance, 1.0) if has_bars else span.total(e**2) / span.df
    inference = replace(
        fit.inference,
        covariances=(*covariances,),
        df=max(each.df for each in covariances),
        errors=errors,
        spread=DeferredSpread(partial(fit_spread, fit)) if has_spread and not has_bars else None,
        noise_factor=float(np.sqrt(variance / assumed)),
    )
    robust = replace(fit, inference=inference, textbook=fit)
    if not (test := model_test(robust)):
        return robust
    if fit.family.is_least_squares:
        summary = replace(fit.summary, f_statistic=test.statistic, f_p_value=test.p_value)
    else:
        summary = replace(fit.summary, model_p_value=test.p_value)
    return replace(robust, summary=summary)


def _has_dispersion(fit: Fit) -> bool:
    """Whether the rows' spread can be set against that of their family or their error bars."""
    return fit.summary.dispersion > 0


def _is_exact(fit: Fit) -> bool:
    """Whether the residuals are only rounding. Classes and counts have a noise of their own."""
    return fit.design.is_exact and fit.family.estimates_scale


def _groupings(fit: Fit) -> dict[Clusters, Indices]:
    """Return each row's group, for each of the structure's columns that makes several."""
    rows, found = fit.design.observations, {}
    for name in rows.structure.groups:
        groups = group_codes(rows.column(name))
        has_own_terms = name in rows.variables and rows.variables[name].is_category
        if groups.any():
            found[Clusters(name, int(groups.max()) + 1, has_own_terms)] = groups
    return found


def _complete_groups(rows: Observations, name: str) -> Indices:
    """Return each row's group, and refuse a column that leaves any in doubt."""
    column = rows.column(name)
    if column.hasnans:
        raise InputError(
            f"{name} is missing in {named_rows(column.index[column.isna()])}, so their cluster "
            "is unknown. Exclude those rows, or cluster by another column."
        )
    groups = group_codes(column)
    if not groups.any():
        raise InputError(f"{name} is the same in every row, so it makes no clusters.")
    return groups
