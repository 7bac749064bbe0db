"""How a model does on rows that it was not fitted to."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Floats, Mask
from ..design import Design, Observations
from ..models import Data, Fit, Model, is_known, labelled
from ..progress import Progress, quietly
from ..solvers import null_linear, refuse_unoffered_penalty
from ..wording import counted
from .folds import deal_for_refits, each_fold, has_knots, predict_fold
from .leave_one_out import leave_one_group_out, leave_one_out
from .splits import NEVER, Split, usual_split
from .units import SamplingUnits, units_of

_MOST_KNOTTED_ROWS, _MOST_CURVE_ROWS = 100, 50


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Predictions for rows, each by a fit that had not seen it. Counted rows come in pieces."""

    observations: Observations
    linear: Floats  # θᵀx of the fit that held each row out; NaN where there is none
    is_held_out: Mask
    separated_folds: int = 0
    units: SamplingUnits | None = None

    @property
    def predictions(self) -> pd.Series:
        """The predictions on the scale of the fitted values, such as probabilities."""
        rows = self.observations
        return labelled(rows.spec.family.mean(self.linear), rows.target, rows.index, "prediction")

    @property
    def is_predicted(self) -> Mask:
        return is_known(self.linear)

    def error(self, rows: Mask | None = None) -> float:
        """Return the mean error over `rows`, or else over all the predicted ones.

        Undefined after a separated fold, which tends to hold out the hardest rows.
        """
        rows = self.is_predicted if rows is None else rows
        if self.separated_folds or not rows.any():
            return np.nan
        return self.observations.take(rows).mean_error(self.linear[rows])

    def std_error(self, rows: Mask) -> float:
        """Return the standard error of `error(rows)`, from the spread between cases or pieces."""
        some, mean = self.observations.take(rows), self.error(rows)
        if not mean:
            return 0.0
        # As shares of their mean, since the square of a squared error can overflow.
        excess = some.errors(self.linear[rows]) / mean - 1
        if self.units:
            counts = 1.0 if some.counts is None else some.counts
            totals = np.bincount(self.units.pieces(rows), excess * counts)
            squares, n = float(totals @ totals), len(totals)
        else:
            squares, n = float(some.total(excess**2)), some.n_cases
        return float(mean * np.sqrt(squares * n / max(n - 1, 1)) / some.n_cases)

    def cases_in(self, rows: Mask) -> int:
        return int(self.observations.total(1.0 * rows))


def held_out_predictions(
    model: Model, rows: Data, split: Split, *, progress: Progress = quietly
) -> HeldOut:
    """Refit the model without each fold, and predict that fold.

    A row gets NaN if the other rows cannot determine its prediction: its category occurs in none
    of them, or (without a penalty) it has leverage 1, or their classes are separated.
    """
    design = model.design(rows)
    if model.penalty:
        refuse_unoffered_penalty(design, model.penalty.kind)
    units = split.units(design.observations)
    if _has_shortcut(model, design, units) and split.is_leave_one_out(
        units.count if units else design.n_cases
    ):
        design, assigned = split.deal(design)
        if units:
            linear = leave_one_group_out(model, design, units)
        else:
            linear = leave_one_out(model, design)
        return HeldOut(design.observations, linear, assigned != NEVER, units=units)
    design, assigned = deal_for_refits(design, split)
    linear = np.full((len(assigned), *_shape_of_one_row(design)), np.nan)
    separated, n_folds = 0, int(assigned.max()) + 1
    for done, fold in enumerate(each_fold(design, assigned, bool(model.penalty)), start=1):
        if fold and (predicted := predict_fold(model, fold)) is not None:
            linear[fold.rows] = predicted
        elif fold:
            separated += 1
        progress(done / n_folds)
    return HeldOut(design.observations, linear, assigned != NEVER, separated, units)


class CrossValidated(NamedTuple):
    value: float
    method: str  # as it reads after "by"


def cross_validated_r_squared(fit: Fit) -> CrossValidated:
    """Return 1 − held-out error / the error of the mean, which for classes is McFadden's.

    It is NaN if a fold is separated or fewer than half the held-out rows can be predicted.
    """
    model, design = fit.model, fit.design
    is_quick = design.n_cases <= _MOST_KNOTTED_ROWS or not has_knots(design)
    units = units_of(design.observations)
    is_small_curve = design.spec.curve and not units and design.n_cases <= _MOST_CURVE_ROWS
    is_one_by_one = is_small_curve or (_has_shortcut(model, design, units) and is_quick)
    split = Split("loo") if is_one_by_one else usual_split(design)
    held_out, method = held_out_predictions(model, design, split), split.name(design)
    rows, scored = held_out.observations, held_out.is_predicted
    missed = held_out.cases_in(held_out.is_held_out & ~scored)
    if held_out.separated_folds or missed > held_out.cases_in(scored):
        return CrossValidated(np.nan, method)
    if missed:
        method += f", without {counted(missed, 'row')} that the others cannot predict"
    blind_guess = np.broadcast_to(null_linear(rows), held_out.linear.shape)
    blind_error = rows.take(scored).mean_error(blind_guess[scored])
    return CrossValidated(1 - held_out.error() / blind_error if blind_error else np.nan, method)


def _shape_of_one_row(design: Design) -> tuple[int, ...]:
    return (design.target.n_predictors,) if design.family.is_multiclass else ()


def _has_shortcut(model: Model, design: Design, units: SamplingUnits | None) -> bool:
    """Whether leverages give the leave-one-out predictions, with no refit."""
    if design.spec.curve or (units and (units.kind == "times" or has_knots(design))):
        return False
    return model.spec.family.is_least_squares and not model.penalty
