"""A fit to classes, scored on its own rows, on rows that were held out and on any test set."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..models import Fit, linear_for
from ..progress import Progress, quietly
from ..validation import HeldOut, held_out_predictions, usual_split
from .classification import Scores, calibration, fitted_calibration


@dataclass(frozen=True, eq=False)
class Classifier:
    """Held-out figures are None if a fold is separated, or if only one class was predicted."""

    training: Scores
    held_out: Scores | None
    test: Scores | None
    calibration: pd.DataFrame
    held_out_calibration: pd.DataFrame | None
    validation: HeldOut
    method: str  # of holding rows out, as it reads after "by"


def score_classifier(fit: Fit, *, progress: Progress = quietly) -> Classifier:
    design, split = fit.design, usual_split(fit.design)
    validation = held_out_predictions(fit.model, design, split, progress=progress)
    scored = validation.observations.take(validation.is_predicted)
    held_out = held_out_calibration = None
    if not validation.separated_folds and len(np.unique(scored.y)) == 2:
        predicted = validation.predictions.to_numpy()[validation.is_predicted]
        held_out = Scores.of(scored.y, predicted, scored.counts)
        held_out_calibration = calibration(scored.y, predicted, counts=scored.counts)
    return Classifier(
        Scores.of(design.y, fit.fitted.to_numpy(), design.observations.counts),
        held_out,
        _on_test(fit),
        fitted_calibration(fit),
        held_out_calibration,
        validation,
        split.name(design),
    )


def _on_test(fit: Fit) -> Scores | None:
    test = fit.design.observations.test
    if not test:
        return None
    probabilities = fit.family.mean(linear_for(fit.design, fit.working, test))
    return Scores.of(test.y, probabilities, test.counts)


def wrong_when_left_out(held_out: HeldOut, threshold: float = 0.5) -> tuple[int, int]:
    """Return how many held-out cases are called wrongly, and how many are called at all."""
    rows, chances = held_out.observations, held_out.predictions.to_numpy()
    called = chances.argmax(axis=1) if rows.spec.family.is_multiclass else chances > threshold
    is_called = held_out.is_predicted
    return held_out.cases_in(is_called & (called != rows.y)), held_out.cases_in(is_called)
