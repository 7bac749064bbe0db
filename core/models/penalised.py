"""Ridge and lasso: the same design, with a price on the size of the standardised coefficients."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.linalg import svdvals

from ..arrays import Floats
from ..design import Design, Penalty, encode_design, model_spec, observe, refuse_constant_target
from ..solvers import StandardTerms, is_separated, without_rounding
from ..validation import Split, choose_strength, encoded_blocks
from ..wording import listing, number
from .fit import Fit
from .logistic import logistic_summary


@dataclass(frozen=True)
class PenalisedLinearSummary:
    n_used: int
    r_squared: float  # uncentred when there is no intercept
    rss: float
    effective_df: float  # how many free coefficients the fit is worth, the intercept among them
    sigma: float  # √(RSS / (m − effective_df))


@dataclass(frozen=True)
class PenalisedLogisticSummary:
    n_used: int
    deviance: float
    null_deviance: float
    mcfadden_r_squared: float


@dataclass(frozen=True, eq=False)
class PenalisedFit(Fit):
    """Its covariance is NaN: the usual standard errors do not hold for a biased estimate."""

    summary: PenalisedLinearSummary | PenalisedLogisticSummary
    penalty: Penalty
    standardised: Floats  # θ, the coefficients that the penalty is charged on

    @property
    def is_separated(self) -> bool:
        return is_separated(self.design)


def fit_penalised(
    frame: pd.DataFrame,
    target: str,
    features: Iterable[str] = (),
    penalty: Literal["ridge", "lasso"] = "ridge",
    strength: float | None = None,
    degree: int = 1,
    intercept: bool = True,
    *,
    split: Split | None = None,
    **terms: Any,
) -> PenalisedFit:
    """With no `strength`, `split` chooses λ and a note says how. `terms` go to `model_spec`."""
    Penalty(penalty, 1.0 if strength is None else strength)  # refuses nonsense before any work
    spec = model_spec(target, features, degree=degree, intercept=intercept, **terms)
    design = encode_design(observe(frame, spec))
    if strength is not None:
        return fit_penalty(design, Penalty(penalty, strength))
    choice = choose_strength(design, penalty, split)
    fit = fit_penalty(design, Penalty(penalty, choice.strength))
    return replace(fit, notes=(*fit.notes, choice.reason))


def fit_penalty(design: Design, penalty: Penalty) -> PenalisedFit:
    """On a wide design: constant or duplicate columns and more terms than rows are all fine."""
    refuse_constant_target(design)
    terms = StandardTerms(design)
    theta = terms.path(penalty.kind, np.array([penalty.strength]))[0]
    working = terms.working(theta)
    summary: PenalisedLinearSummary | PenalisedLogisticSummary
    if design.spec.family == "linear":
        summary = _linear_summary(design, working, _effective_df(terms, penalty, theta))
    else:
        summary = _logistic_summary(design, working)
    unknown = np.full((design.n_terms, design.n_terms), np.nan)
    notes = (*design.notes, *_notes(terms, penalty))
    return PenalisedFit(
        design, working, design.original(working), unknown, notes, summary, penalty, theta
    )


def _effective_df(terms: StandardTerms, penalty: Penalty, theta: Floats) -> float:
    """Ridge: the trace of the hat matrix. Lasso: the rank of the terms that it keeps."""
    x, first = terms.reduced[0], terms.first
    kept = x if penalty.kind == "ridge" else x[:, theta[first:] != 0]
    curvatures = without_rounding(svdvals(kept)) ** 2
    shares = curvatures / (curvatures + penalty.strength)
    return first + float(np.sum(shares if penalty.kind == "ridge" else curvatures > 0))


def _linear_summary(design: Design, working: Floats, df: float) -> PenalisedLinearSummary:
    rss, spare = design.rss(working), design.n_rows - df
    sigma = float(np.sqrt(rss / spare)) if spare > 1e-9 else np.nan
    return PenalisedLinearSummary(design.n_rows, 1 - rss / design.tss, rss, df, sigma)


def _logistic_summary(design: Design, working: Floats) -> PenalisedLogisticSummary:
    linear = np.concatenate([x @ working for _, x in encoded_blocks(design, design.observations)])
    plain = logistic_summary(design, linear)
    return PenalisedLogisticSummary(
        plain.n_used, plain.deviance, plain.null_deviance, plain.mcfadden_r_squared
    )


def _notes(terms: StandardTerms, penalty: Penalty) -> list[str]:
    notes = [
        f"A {penalty.kind} penalty with λ = {number(penalty.strength)} pulls the coefficients "
        "towards zero on purpose, so ordinary standard errors, intervals and p-values do not "
        "apply and none are given."
    ]
    if is_separated(terms.design):
        notes.append(
            "The classes are separated, wholly or in part: with no penalty, some coefficients "
            "would grow without end. Their size is set by λ, not by the data."
        )
    labels = [terms.design.labels[at] for at in np.flatnonzero(terms.is_constant)]
    if labels:
        one = len(labels) == 1
        notes.append(
            f"{listing(labels)} never {'changes' if one else 'change'} and so "
            f"{'gets' if one else 'get'} a coefficient of 0."
        )
    return notes
