"""How a model does on rows that it was not fitted to."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import logit

from ..arrays import Floats, Mask
from ..design import Design, Observations, Penalty, named_rows
from ..progress import Progress, quietly
from ..solvers import refuse_logistic_lasso, row_losses
from ..wording import counted
from .folds import each_fold, has_knots
from .leave_one_out import leave_one_out
from .refitting import predict_fold
from .splits import NEVER, Split, usual_split

_MOST_KNOTTED_ROWS = 100


@dataclass(frozen=True, eq=False)
class HeldOut:
    observations: Observations
    linear: Floats  # θᵀx of the fit that held each row out; NaN where there is none
    is_held_out: Mask
    separated_folds: int = 0

    @property
    def predictions(self) -> pd.Series:
        """On the scale of the fitted values, so probabilities for a logistic model."""
        values = self.observations.response(self.linear)
        return pd.Series(values, index=self.observations.index, name="prediction")

    @property
    def is_predicted(self) -> Mask:
        return ~np.isnan(self.linear)

    def error(self, rows: Mask | None = None) -> float:
        """Mean squared error or log-loss, over `rows` or else all the predicted ones.

        Undefined after a separated fold, which tends to hold out the hardest rows.
        """
        rows = self.is_predicted if rows is None else rows
        if self.separated_folds or not rows.any():
            return np.nan
        return float(losses(self.observations, self.linear)[rows].mean())

    @property
    def notes(self) -> tuple[str, ...]:
        if self.separated_folds:
            return (
                f"In {counted(self.separated_folds, 'fold')} the training rows are perfectly "
                "separated or all of one class, so there is no fit to judge and the validation "
                "error is undefined. A ridge penalty gives separated classes a fit.",
            )
        missed = self.is_held_out & ~self.is_predicted
        return (unpredictable_note(self.observations, missed),) if missed.any() else ()


def held_out_predictions(
    design: Design, split: Split, penalty: Penalty | None = None, *, progress: Progress = quietly
) -> HeldOut:
    """Refit without each fold and predict it. With a penalty, pass the wide design.

    A row gets NaN if the other rows cannot determine its prediction: its category occurs in none
    of them, or (without a penalty) it has leverage 1, or their classes are separated.
    """
    if penalty:
        refuse_logistic_lasso(design, penalty.kind)
    observations, assigned = design.observations, split.assign(design.observations)
    if split.is_leave_one_out(design.n_rows) and not penalty and not observations.classes:
        return HeldOut(observations, leave_one_out(design), assigned != NEVER)
    linear, separated, n_folds = np.full(design.n_rows, np.nan), 0, int(assigned.max()) + 1
    for done, fold in enumerate(each_fold(design, assigned, bool(penalty)), start=1):
        if fold and (predicted := predict_fold(fold, penalty)) is not None:
            linear[fold.rows] = predicted
        elif fold:
            separated += 1
        progress(done / n_folds)
    return HeldOut(observations, linear, assigned != NEVER, separated)


class CrossValidated(NamedTuple):
    value: float
    method: str  # as it reads after "by"


def cross_validated_r_squared(design: Design, penalty: Penalty | None = None) -> CrossValidated:
    """1 − held-out error / the error of the mean: McFadden's for a logistic model.

    It is NaN if a fold is separated or fewer than half the held-out rows can be predicted.
    """
    is_least_squares = design.spec.family == "linear" and not penalty
    is_quick = design.n_rows <= _MOST_KNOTTED_ROWS or not has_knots(design)
    split = Split("loo") if is_least_squares and is_quick else usual_split(design)
    held_out, method = held_out_predictions(design, split, penalty), split.name(design.n_rows)
    scored = held_out.is_predicted
    missed = int(held_out.is_held_out.sum() - scored.sum())
    if held_out.separated_folds or missed > scored.sum():
        return CrossValidated(np.nan, method)
    if missed:
        method += f", without {counted(missed, 'row')} that the others cannot predict"
    blind_error = losses(design.observations, _blind_guess(design))[scored].mean()
    value = 1 - held_out.error() / float(blind_error) if blind_error else np.nan
    return CrossValidated(value, method)


def losses(observations: Observations, linear: Floats) -> Floats:
    """Each row's squared error, or its log-loss. `linear` may be a stack of rows."""
    if observations.classes:
        return row_losses((2 * observations.y - 1) * linear)
    with np.errstate(over="ignore"):
        return (observations.y - linear) ** 2


def unpredictable_note(observations: Observations, missed: Mask) -> str:
    rows, them = named_rows(observations.index[missed]), "it" if missed.sum() == 1 else "them"
    return (
        f"Validation leaves out {rows}: the training rows cannot determine a prediction for "
        f"{them}, as happens with an unseen category or a leverage of 1."
    )


def _blind_guess(design: Design) -> Floats:
    """θᵀx of the model that R² is measured against."""
    mean = logit(design.y.mean()) if design.observations.classes else design.y.mean()
    return np.array(mean if design.spec.intercept else 0.0)
