"""The evidence for models of growing size. It charges for every term, with no rows held out."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..design import Basis, Design, ModelSpec, Polynomial
from ..diagnostics import resized, size_of, sizes_for
from ..errors import InputError
from ..models import Assumptions, Model, fit_posterior
from ..progress import Progress, quietly

_USUAL_DEGREES = 9
_MOST_FEATURE_STEPS = 30


def growing_form(design: Design, column: str) -> Basis:
    """Return the feature's own basis if that has a size, or else a polynomial."""
    form = design.spec.form_of(column)
    return form if form.flexibility else Polynomial(1)


def evidence_by_size(
    design: Design, assumed: Assumptions, column: str | None, *, progress: Progress = quietly
) -> pd.DataFrame:
    """Return a row for each size of model, with its terms, log evidence and probability.

    This feature's basis grows from nothing or, if it is None, the features come in in order.
    The probabilities suppose that all sizes start equally likely.
    """
    sizes, rows = _sizes(design, column), {}
    # Every size has the same spread, which is in the weights of the posterior's own rows.
    design, assumed = fit_posterior(design, assumed).design, replace(assumed, even_noise=True)
    for done, size in enumerate(sizes, start=1):
        try:
            # On the same rows: evidence compares only between models of the same data.
            smaller = Model(_spec_of_size(design, column, size)).design(design)
            rows[size] = smaller.n_terms, fit_posterior(smaller, assumed).log_evidence
        except InputError:  # past a limit on terms, or on what a float can hold
            if not rows:
                raise
            break
        progress(done / len(sizes))
    table = pd.DataFrame.from_dict(rows, "index", columns=["terms", "log_evidence"])
    odds = np.exp(table["log_evidence"] - table["log_evidence"].max())
    return table.assign(probability=odds / odds.sum())


def _sizes(design: Design, column: str | None) -> list[int]:
    count, intercept = len(design.spec.terms), design.spec.intercept
    if column is None:
        steps = np.linspace(not intercept, count, _MOST_FEATURE_STEPS + 1)
        return sorted({round(step) for step in steps})
    form = growing_form(design, column)
    sizes = list(sizes_for(design, column, form))
    if isinstance(form, Polynomial):
        sizes = sizes[: max(_USUAL_DEGREES, size_of(form))]
    return [0, *sizes] if intercept or count > 1 else sizes


def _spec_of_size(design: Design, column: str | None, size: int) -> ModelSpec:
    spec = design.spec
    if column is None:
        return _with_only(spec, spec.features[:size])
    if size == 0:
        return _with_only(spec, [name for name in spec.features if name != column])
    return spec.with_form(column, resized(growing_form(design, column), size))


def _with_only(spec: ModelSpec, features: list[str]) -> ModelSpec:
    return replace(
        spec,
        terms=tuple(term for term in spec.terms if term.column in features),
        interactions=tuple(pair for pair in spec.interactions if {*pair} <= {*features}),
    )
