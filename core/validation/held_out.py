"""How a model does on rows that it was not fitted to."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Floats, Mask
from ..design import Design, Observations, Penalty
from ..progress import Progress, quietly
from ..solvers import refuse_unoffered_penalty
from ..wording import counted
from .folds import each_fold, has_knots, predict_fold
from .leave_one_out import leave_one_out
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
        values = self.observations.spec.family.mean(self.linear)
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


def held_out_predictions(
    design: Design, split: Split, penalty: Penalty | None = None, *, progress: Progress = quietly
) -> HeldOut:
    """Refit without each fold and predict it. With a penalty, pass the wide design.

    A row gets NaN if the other rows cannot determine its prediction: its category occurs in none
    of them, or (without a penalty) it has leverage 1, or their classes are separated.
    """
    if penalty:
        refuse_unoffered_penalty(design, penalty.kind)
    observations, assigned = design.observations, split.assign(design.observations)
    if split.is_leave_one_out(design.n_rows) and _is_least_squares(design, penalty):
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
    is_quick = design.n_rows <= _MOST_KNOTTED_ROWS or not has_knots(design)
    split = Split("loo") if _is_least_squares(design, penalty) and is_quick else usual_split(design)
    held_out, method = held_out_predictions(design, split, penalty), split.name(design.n_rows)
    scored = held_out.is_predicted
    missed = int(held_out.is_held_out.sum() - scored.sum())
    if held_out.separated_folds or missed > scored.sum():
        return CrossValidated(np.nan, method)
    if missed:
        method += f", without {counted(missed, 'row')} that the others cannot predict"
    blind_guess = design.family.null(design.observations.mean, design.spec.intercept)
    blind_error = losses(design.observations, blind_guess)[scored].mean()
    value = 1 - held_out.error() / float(blind_error) if blind_error else np.nan
    return CrossValidated(value, method)


def losses(observations: Observations, linear: Floats) -> Floats:
    """Each row's squared error, times any weight, or its log-loss. `linear` may be a stack."""
    family = observations.spec.family
    each = family.error_per_loss * family.loss(observations.y, linear)
    return each if observations.weights is None else each * observations.weights


def _is_least_squares(design: Design, penalty: Penalty | None) -> bool:
    return design.family.has_sigma and not penalty
