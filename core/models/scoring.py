"""How well a fit predicts rows whose targets are known."""

from dataclasses import dataclass
from math import nan

import numpy as np

from ..arrays import Floats
from ..design import Design, Observations
from ..validation import encoded_blocks, losses


@dataclass(frozen=True)
class Score:
    """On the scale of the fitted values, and with any weights. What does not apply is NaN."""

    n_used: int
    mse: float = nan
    r_squared: float = nan  # against the mean of these very rows
    log_loss: float = nan
    accuracy: float = nan  # calling a row positive above a probability of a half

    @property
    def error(self) -> float:
        return self.log_loss if np.isnan(self.mse) else self.mse


def linear_for(design: Design, working: Floats, rows: Observations) -> Floats:
    """θᵀx, or NaN where the design cannot tell."""
    with np.errstate(all="ignore"):
        blocks = [x @ working for _, x in encoded_blocks(design, rows)]
    linear = np.concatenate([[], *blocks])
    if design.left_out and len(rows):
        linear[design.left_out.undetermined(rows.inputs, len(rows))] = nan
    return np.where(np.isfinite(linear), linear + design.target_shift, nan)


def score_of(rows: Observations, linear: Floats) -> Score:
    known = np.flatnonzero(~np.isnan(linear))
    if not len(known):
        return Score(0)
    rows, linear = rows.part(known), linear[known]
    error = float(losses(rows, linear).mean())
    if not rows.spec.family.has_sigma:
        right = (rows.spec.family.mean(linear) > 0.5) == rows.y
        return Score(len(rows), log_loss=error, accuracy=float(right.mean()))
    blind = float(losses(rows, np.array(rows.mean)).mean())
    return Score(len(rows), error, 1 - error / blind if blind else nan)
