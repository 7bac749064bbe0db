"""The public ways to fit: from a frame to a Fit with its notes. `terms` go to `model_spec`."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from .comparing import select
from .courses import convention_of, takes_inverse
from .design import Penalty, build_design, encode_design, model_spec, observe
from .diagnostics import with_errors
from .errors import InputError
from .explain import choice_sentence, errors_note, fit_notes, posterior_notes, unasked_order_note
from .families import LINEAR, LOGISTIC, PenaltyKind
from .models import Assumptions, ErrorChoice, Fit, Posterior, fit_model, fit_penalty, fit_posterior
from .validation import Split, choose_strength


def fit_linear(
    frame: pd.DataFrame,
    target: str,
    features: Iterable[str] = (),
    degree: int = 1,
    intercept: bool = True,
    solver: str = "qr",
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
    """Least squares. `rate`, `steps` and `seed` steer descent."""
    choice = ErrorChoice(errors, cluster, time, lags)
    spec = model_spec(target, features, degree=degree, intercept=intercept, **terms)
    if spec.family != LINEAR:
        raise InputError("Least squares is for linear models. For a class, use fit_logistic.")
    fit = fit_model(build_design(frame, spec), solver, rate=rate, steps=steps, seed=seed)
    if choice != ErrorChoice():
        fit = with_errors(fit, frame, choice)
    said = (*fit_notes(fit), errors_note(fit), unasked_order_note(fit, time))
    return replace(fit, notes=(*filter(None, said),))


def fit_logistic(
    frame: pd.DataFrame,
    target: str,
    features: Iterable[str] = (),
    degree: int = 1,
    intercept: bool = True,
    solver: str = "newton",
    **terms: Any,
) -> Fit:
    """Unpenalised maximum likelihood."""
    spec = model_spec(
        target, features, degree=degree, intercept=intercept, family=LOGISTIC, **terms
    )
    fit = fit_model(build_design(frame, spec), solver)
    return replace(fit, notes=fit_notes(fit))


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
    **terms: Any,
) -> Fit:
    """With no `strength`, `split` chooses λ and a note says how."""
    Penalty(penalty, 1.0 if strength is None else strength)  # refuses nonsense before any work
    spec = model_spec(target, features, degree=degree, intercept=intercept, **terms)
    spec = replace(spec, convention=convention_of(convention, standardise))
    design, how = encode_design(observe(frame, spec)), []
    if strength and takes_inverse(spec.convention, spec.family.has_sigma):
        strength = 1 / strength
    if strength is None:
        choice = choose_strength(design, penalty, split)
        strength, how = choice.strength, [choice_sentence(choice)]
    fit = fit_penalty(design, Penalty(penalty, strength))
    return replace(fit, notes=(*fit_notes(fit), *how))


def fit_bayesian(
    frame: pd.DataFrame,
    target: str,
    features: Iterable[str] = (),
    degree: int = 1,
    prior_precision: float | None = None,
    noise_precision: float | None = None,
    standardise: bool = True,
    **terms: Any,
) -> Posterior:
    """The prior is N(0, I/α) on the standardised terms, and flat on the intercept.

    With `standardise=False` it is on the raw coefficients, intercept included.
    """
    design = encode_design(observe(frame, model_spec(target, features, degree=degree, **terms)))
    assumed = Assumptions(prior_precision, noise_precision, standardise)
    posterior = fit_posterior(design, assumed)
    return replace(posterior, notes=posterior_notes(posterior, assumed))


def select_features(
    frame: pd.DataFrame, target: str, features: Iterable[str], method: str = "best", **terms: Any
) -> pd.DataFrame:
    """A row for each size, on the rows that are complete in every candidate."""
    return select(
        encode_design(observe(frame, model_spec(target, features, **terms))), method
    ).table
