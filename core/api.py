"""The public ways to fit: from a frame to a Fit with its notes. `terms` go to `model_spec`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from .comparing import select
from .courses import convention_of
from .curves import parameters_from, read_curve
from .design import Penalty, model_spec
from .errors import InputError
from .explain import (
    chi_squared_sentence,
    choice_sentence,
    errors_note,
    fit_notes,
    posterior_groups_note,
    posterior_notes,
    unasked_groups_note,
    unasked_order_note,
    unheeded_groups,
    wandering_warning,
)
from .families import LINEAR, LOGISTIC, PenaltyKind
from .models import (
    CLUSTERED_KINDS,
    NO_TIME,
    Assumptions,
    ErrorChoice,
    Fit,
    Model,
    Posterior,
    Steering,
    fit_posterior,
    with_errors,
)
from .validation import Split, choose_strength
from .wording import listing


def fit_model(
    frame: pd.DataFrame,
    target: str,
    features: Iterable[str] = (),
    degree: int = 1,
    intercept: bool = True,
    solver: str | None = None,
    *,
    rate: float | None = None,
    steps: int | None = None,
    seed: int = 0,
    errors: str = "classical",
    cluster: str | None = None,
    time: str | None = None,
    lags: int | None = None,
    **terms: Any,
) -> Fit:
    """Fit any `family` by maximum likelihood. `rate`, `steps` and `seed` steer descent."""
    choice = ErrorChoice(errors, cluster, time, lags)
    spec = model_spec(target, features, degree=degree, intercept=intercept, **terms)
    if cluster not in (None, NO_TIME) and errors not in ("auto", *CLUSTERED_KINDS):
        raise InputError(
            f'errors="{errors}" takes no account of {cluster}. '
            'With a cluster, use errors="auto", "cr2" or "cluster".'
        )
    model = Model(spec, None, solver, Steering(rate, steps, seed), choice)
    textbook = model.estimate(frame)
    timed = with_errors(textbook)  # it knows the rows' time, even if the errors are the textbook's
    wanders = bool(wandering_warning(timed))
    fit = textbook if choice == ErrorChoice() and not wanders else timed
    structure = unasked_groups_note(fit) or unasked_order_note(fit, time)
    said = (*fit_notes(fit), chi_squared_sentence(fit), errors_note(fit), structure)
    return replace(fit, notes=(*filter(None, said),))


def fit_linear(
    frame: pd.DataFrame,
    target: str,
    features: Iterable[str] = (),
    degree: int = 1,
    intercept: bool = True,
    solver: str = "qr",
    **options: Any,
) -> Fit:
    """Fit by least squares. The options are those of `fit_model`."""
    if model_spec(target, family=options.get("family", LINEAR)).family != LINEAR:
        raise InputError("Least squares is for linear models. For a class, use fit_logistic.")
    return fit_model(frame, target, features, degree, intercept, solver, **options)


def fit_curve(
    frame: pd.DataFrame,
    target: str,
    formula: str,
    start: Mapping[str, float] | None = None,
    error_bars: str | float | None = None,
    *,
    bounds: Mapping[str, tuple[float | None, float | None]] | None = None,
    fixed: Mapping[str, float] | None = None,
    **options: Any,
) -> Fit:
    """Fit a typed curve by least squares. The options are those of `fit_model`."""
    given = parameters_from(start or {}, bounds or {}, fixed or {})
    curve = read_curve(formula, [*map(str, frame.columns)], None, given, target)
    known = [each.name for each in curve.parameters]
    if unknown := [each.name for each in given if each.name not in known]:
        raise InputError(f"The curve has no {listing(unknown, 'or')}, only {listing(known)}.")
    return fit_model(frame, target, curve=curve, error_bars=error_bars, **options)


def fit_logistic(
    frame: pd.DataFrame,
    target: str,
    features: Iterable[str] = (),
    degree: int = 1,
    intercept: bool = True,
    solver: str = "newton",
    **options: Any,
) -> Fit:
    """Fit the probability of a class. The options are those of `fit_model`."""
    return fit_model(frame, target, features, degree, intercept, solver, family=LOGISTIC, **options)


def fit_penalised(
    frame: pd.DataFrame,
    target: str,
    features: Iterable[str] = (),
    penalty: PenaltyKind = "ridge",
    strength: float | None = None,
    degree: int = 1,
    intercept: bool = True,
    *,
    split: Split | None = None,
    convention: str | None = None,
    standardise: bool | None = None,
    cluster: str | None = None,
    time: str | None = None,
    **terms: Any,
) -> Fit:
    """Fit with ridge or lasso. With no `strength`, `split` chooses λ and a note says how.

    The folds keep each `cluster` whole, and run forwards in `time`.
    """
    Penalty(penalty, 1.0 if strength is None else strength)  # refuses nonsense before any work
    spec = model_spec(target, features, degree=degree, intercept=intercept, **terms)
    spec = replace(spec, convention=convention_of(convention, standardise))
    rows = ErrorChoice(cluster=cluster, time=time)
    design, how = Model(spec, errors=rows).design(frame), []
    if strength and spec.convention.takes_inverse(spec.family):
        strength = 1 / strength
    if strength is None:
        choice = choose_strength(design, penalty, split)
        strength, how = choice.strength, [choice_sentence(choice)]
    fit = Model(spec, Penalty(penalty, strength), errors=rows).estimate(design)
    if how and unheeded_groups(design, rows):
        how.append(unasked_groups_note(fit))
    return replace(fit, notes=(*fit_notes(fit), *how))


def fit_bayesian(
    frame: pd.DataFrame,
    target: str,
    features: Iterable[str] = (),
    degree: int = 1,
    prior_precision: float | None = None,
    noise_precision: float | None = None,
    standardise: bool = True,
    even_noise: bool = False,
    **terms: Any,
) -> Posterior:
    """Return the posterior of a linear model.

    The prior is N(0, I/α) on the standardised terms, and flat on the intercept. With
    `standardise=False` it is on the raw coefficients, intercept included. The noise follows an
    uneven spread, unless it is fixed by its precision, by weights or by `even_noise`.
    """
    design = Model(model_spec(target, features, degree=degree, **terms)).design(frame)
    assumed = Assumptions(prior_precision, noise_precision, standardise, even_noise)
    posterior = fit_posterior(design, assumed)
    said = (*posterior_notes(posterior, assumed), posterior_groups_note(design))
    return replace(posterior, notes=(*filter(None, said),))


def select_features(
    frame: pd.DataFrame,
    target: str,
    features: Iterable[str],
    method: str = "best",
    *,
    cluster: str | None = None,
    time: str | None = None,
    **terms: Any,
) -> pd.DataFrame:
    """Return the best subset of each size, on the rows that are complete in every candidate.

    The folds keep each `cluster` whole, and run forwards in `time`.
    """
    rows = ErrorChoice(cluster=cluster, time=time)
    model = Model(model_spec(target, features, **terms), errors=rows)
    return select(model.design(frame), method).table
