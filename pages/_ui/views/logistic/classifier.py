"""A logistic fit as a classifier: the threshold, what it gets right, and held-out figures."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import streamlit as st

from core.diagnostics import Confusion, Scores, calibration, fitted_calibration, is_saturated
from core.explain import held_out_notes
from core.models import Fit, linear_at
from core.validation import held_out_predictions, usual_split
from core.wording import counted, decimals, percentage

from ...kit import html_sentence, html_table, live, show
from ...kit.figures import classification as figures
from ...kit.figures import model_figure
from ...state import derived, progress_bar, settings

_HEIGHT = 310
_model_figure = derived()(model_figure)


@dataclass(frozen=True, eq=False)
class Judged:
    training: Scores
    held_out: Scores | None
    calibrations: tuple[pd.DataFrame, pd.DataFrame | None]
    note: str  # how rows were held out, or why they could not be
    test: Scores | None = None


def decisions(fit: Fit) -> None:
    scores, classes = judged(fit), fit.target.classes
    assert classes is not None
    pictures = st.container()
    stops = [hundredths / 100 for hundredths in range(1, 100)]
    with live.dial_row():
        threshold = live.dial("Threshold", settings.THRESHOLD, stops, "{:g}".format)
    stage = live.Stage(_at_threshold, fit, threshold)
    with pictures:
        stage.side_by_side(decision=3, roc=2)
    stage.side_by_side(confusion=2, rates=3)
    stage.show("accuracy")
    show.caption(
        f"Precision is the share of rows called “{classes[1]}” that really are; recall is the "
        f"share of real “{classes[1]}” rows that get called so. AUC, the area under the ROC curve, "
        f"is the chance that such a row outscores one of the others. {scores.note}"
    )


def calibration_view(fit: Fit) -> None:
    scores = judged(fit)
    show.chart(figures.calibration_figure(*scores.calibrations, height=400), "calibration")
    groups = scores.calibrations[0]
    outside = int((~groups["observed"].between(groups["lower"], groups["upper"])).sum())
    finding = f"Here {len(groups) - outside} of {counted(len(groups), 'group')} fall within chance."
    if is_saturated(fit):
        finding = "This model matches every group whatever the data, so that is no test of it."
    show.sentence(
        "Rows are grouped by their predicted probability. If the probabilities are right, each "
        f"group’s observed share lies near the diagonal. {finding}"
    )
    show.caption(scores.note)


def confusion_rows(
    confusion: Confusion, classes: tuple[str, str], title: str = "Really"
) -> dict[str, list[str]]:
    called = [
        (confusion.true_negatives, confusion.false_negatives),
        (confusion.false_positives, confusion.true_positives),
    ]
    return {title: [*classes]} | {
        f"Called {name}": [f"{count:,}" for count in counts]
        for name, counts in zip(classes, called, strict=True)
    }


def confusion_tables(scores: Judged, threshold: float, classes: tuple[str, str]) -> str:
    """As HTML."""
    training = confusion_rows(scores.training.confusion(threshold), classes)
    if not scores.test:
        return html_table(training)
    return html_table(training) + html_table(
        confusion_rows(scores.test.confusion(threshold), classes, "Test set")
    )


def rate_rows(scores: Judged, threshold: float) -> dict[str, list[str]]:
    named = {"Training": scores.training, "Held out": scores.held_out, "Test": scores.test}
    known = [each for each in named.values() if each]
    counts = [each.confusion(threshold) for each in known]
    return {
        "Rows": [name for name, each in named.items() if each],
        "Accuracy": [decimals(each.accuracy) for each in counts],
        "Precision": [decimals(each.precision) for each in counts],
        "Recall": [decimals(each.recall) for each in counts],
        "AUC": [decimals(each.auc) for each in known],
    }


def decision_sentence(confusion: Confusion, positive: str, threshold: float) -> str:
    return (
        f"Calling a row “{positive}” when its probability is above {threshold:g} is right "
        f"{percentage(confusion.accuracy)} of the time. Always guessing the common class would be "
        f"right {percentage(confusion.common_class_accuracy)} of the time."
    )


def _at_threshold(fit: Fit, threshold: float) -> live.Frame:
    scores, classes = judged(fit), fit.target.classes
    assert classes is not None
    confusion = scores.training.confusion(threshold)
    return {
        "decision": figures.with_threshold(_model_figure(fit, _HEIGHT), fit, threshold),
        "roc": figures.roc_figure(scores.training, scores.held_out, confusion, _HEIGHT),
        "confusion": confusion_tables(scores, threshold, classes),
        "rates": html_table(rate_rows(scores, threshold)),
        "accuracy": html_sentence(decision_sentence(confusion, classes[1], threshold)),
    }


@derived()
def judged(fit: Fit) -> Judged:
    found, rows = _validated(fit), fit.design.test_points
    if not rows:
        return found
    probabilities = fit.family.mean(linear_at(fit, rows.inputs, len(rows))[0])
    return replace(found, test=Scores.of(rows.y, probabilities))


def _validated(fit: Fit) -> Judged:
    design, fitted = fit.design, fit.fitted.to_numpy()
    training, split = Scores.of(design.y, fitted), usual_split(design)
    with progress_bar("Holding rows out") as progress:
        held = held_out_predictions(fit.model, design, split, progress=progress)
    y, predicted = design.y[held.is_predicted], held.predictions.to_numpy()[held.is_predicted]
    if held.separated_folds or len(np.unique(y)) < 2:
        note = " ".join(held_out_notes(held)) or "Too few rows of one class to hold any out."
        return Judged(training, None, (fitted_calibration(fit), None), note)
    note = " ".join(
        [f"Held-out figures are by {split.name(design.n_cases)}.", *held_out_notes(held)]
    )
    calibrations = fitted_calibration(fit), calibration(y, predicted)
    return Judged(training, Scores.of(y, predicted), calibrations, note)
