"""The evidence for models of growing size. It charges for every term, with no rows held out."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..design import Basis, Design, Polynomial, encode_design
from ..diagnostics import resized, size_of, sizes_for
from ..errors import InputError
from ..models import Assumptions, Model, fit_posterior
from ..progress import Progress, quietly

_USUAL_DEGREES = 9
_MOST_FEATURE_STEPS = 30


def growing_form(design: Design, column: str) -> Basis:
    """The feature's own basis if that has a size, or else a polynomial."""
    form = design.spec.form_of(column)
    return form if form.flexibility else Polynomial(1)


def evidence_by_size(
    design: Design, assumed: Assumptions, column: str | None, *, progress: Progress = quietly
) -> pd.DataFrame:
    """As this feature's basis grows from nothing or, for None, as the features come in in order.

    A row for each size: its terms, its log evidence, and its probability if all start equal.
    """
    sizes, rows = _sizes(design, column), {}
    for done, size in enumerate(sizes, start=1):
        try:
            smaller = _of_size(design, column, size)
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


def _of_size(design: Design, column: str | None, size: int) -> Design:
    features = design.spec.features
    if column is None:
        return _with_only(design, features[:size])
    if size == 0:
        return _with_only(design, [name for name in features if name != column])
    form = resized(growing_form(design, column), size)
    return Model(design.spec.with_form(column, form)).design(design)


def _with_only(design: Design, features: list[str]) -> Design:
    """On the same rows: evidence compares only between models of the same data."""
    seen = design.observations
    spec = replace(
        seen.spec,
        terms=tuple(term for term in seen.spec.terms if term.column in features),
        interactions=tuple(pair for pair in seen.spec.interactions if {*pair} <= {*features}),
    )
    variables = {name: seen.variables[name] for name in features}
    return encode_design(replace(seen, spec=spec, variables=variables))
