"""One feature's basis at every size, and which size predicts best."""

from dataclasses import dataclass, fields, replace

import numpy as np
import pandas as pd

from ..design import BASES, Basis, Design, Penalty, Term, encode_design, of_full_rank
from ..design.bases import Fourier
from ..errors import InputError
from ..fit import fit_least_squares
from ..logistic import fit_likelihood
from ..model import Fit
from ..penalised import fit_penalty
from ..solvers.penalties import Progress, quietly
from ..wording import listing
from .splits import Split
from .validation import HeldOut, held_out_predictions

FLEXIBLE = {name: basis for name, basis in BASES.items() if basis.flexibility}
_USUAL_LARGEST = {"degree": 12, "count": 16, "harmonics": 8}


def size_of(form: Basis) -> int:
    return int(getattr(form, form.flexibility)) if form.flexibility else 1


def resized(form: Basis, size: int) -> Basis:
    return replace(form, **{str(form.flexibility): size})


def size_title(form: Basis) -> str:
    """`Degree`, `Functions`, `Harmonics`."""
    return next(each.metadata["title"] for each in fields(form) if each.name == form.flexibility)


def form_in(design: Design, column: str) -> Basis:
    return next(term.form for term in design.spec.terms if term.column == column)


def usual_form(design: Design, column: str, name: str) -> Basis:
    """A cycle starts out as long as the data, on a trend so that its two ends need not meet."""
    if name != Fourier.name:
        return FLEXIBLE[name]()
    extent = float(np.ptp(design.observations.inputs[column])) or 1.0
    return Fourier(period=float(np.clip(float(f"{extent:.4g}"), 1e-100, 1e100)), trend=1)


def sizes_for(design: Design, column: str, form: Basis) -> tuple[int, ...]:
    """From the smallest, as far as is usual and as the feature's distinct values can tell apart."""
    (setting,) = (each for each in fields(form) if each.name == form.flexibility)
    smallest = setting.metadata["range"][0]
    largest = max(_USUAL_LARGEST.get(setting.name, 12), size_of(form))
    room = len(pd.unique(design.observations.inputs[column])) - design.spec.intercept
    larger = range(smallest + 1, largest + 1)
    return (smallest, *(size for size in larger if _width(resized(form, size)) <= room))


def reshaped(design: Design, column: str, form: Basis) -> Design:
    """The wide design of the same rows, with this form for this feature."""
    spec = design.spec
    terms = tuple(Term(column, form) if term.column == column else term for term in spec.terms)
    return encode_design(replace(design.observations, spec=replace(spec, terms=terms)))


def fit_design(wide: Design, penalty: Penalty | None) -> Fit:
    """The exact fit of either family."""
    if penalty:
        return fit_penalty(wide, penalty)
    fit = fit_least_squares if wide.spec.family == "linear" else fit_likelihood
    return fit(of_full_rank(wide))


@dataclass(frozen=True, eq=False)
class Sweep:
    """Mean squared error or log-loss at each size; NaN where a size has no fit or no verdict."""

    errors: pd.DataFrame  # training and validation, by size
    notes: tuple[str, ...]

    @property
    def best(self) -> int | None:
        """The smallest size that does as well as any, rounding aside."""
        errors = self.errors["validation"].dropna()
        rounding = 1e-20 * self.errors["training"].max() + 1e-9 * errors.min()
        return int(errors.index[errors <= errors.min() + rounding][0]) if len(errors) else None


def sweep(
    design: Design,
    column: str,
    forms: tuple[Basis, ...],
    split: Split,
    penalty: Penalty | None = None,
    *,
    progress: Progress = quietly,
) -> Sweep:
    """Every form is judged on the same rows: those that the first can predict."""
    errors = pd.DataFrame(np.nan, [size_of(form) for form in forms], ["training", "validation"])
    first: HeldOut | None = None
    notes: list[str] = []
    for done, form in enumerate(forms, start=1):
        try:
            wide = reshaped(design, column, form)
            errors.loc[size_of(form), "training"] = _training_error(wide, penalty)
            held_out = held_out_predictions(wide, split, penalty)
        except InputError as error:
            notes.append(f"{size_title(form)} {size_of(form)} and above are left out. {error}")
            break
        first = first or held_out
        errors.loc[size_of(form), "validation"] = held_out.error(first.is_predicted)
        progress(done / len(forms))
    return Sweep(errors, (*(first.notes if first else ()), *_gap_notes(design, errors), *notes))


def _training_error(wide: Design, penalty: Penalty | None) -> float:
    if wide.spec.family == "linear" and not penalty:
        return of_full_rank(wide).least_rss / wide.n_rows
    summary = vars(fit_design(wide, penalty))["summary"]
    return (summary.rss if wide.spec.family == "linear" else summary.deviance / 2) / wide.n_rows


def _gap_notes(design: Design, errors: pd.DataFrame) -> list[str]:
    gaps = errors.index[errors["training"].notna() & errors["validation"].isna()]
    if not len(gaps):
        return []
    cause = "are too few to determine the fit"
    if design.spec.family == "logistic":
        cause += ", or are perfectly separated"
    return [f"There is no validation error at {listing(gaps)}: some fold’s training rows {cause}."]


def _width(form: Basis) -> int:
    return sum(curve.degree for curve in form.curves(""))
