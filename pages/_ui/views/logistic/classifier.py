"""A logistic fit as a classifier: the threshold, what it gets right, and held-out figures."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

from core.diagnostics import Confusion, Scores, calibration, fitted_calibration, is_saturated
from core.explain import held_out_notes
from core.models import Fit
from core.validation import held_out_predictions, usual_split
from core.wording import counted, decimals, percentage

from ...kit import show, widgets
from ...kit.figures import classification as figures
from ...state import derived, progress_bar, settings


@dataclass(frozen=True, eq=False)
class Judged:
    training: Scores
    held_out: Scores | None
    calibrations: tuple[pd.DataFrame, pd.DataFrame | None]
    note: str  # how rows were held out, or why they could not be


def decisions(fit: Fit) -> None:
    scores, classes = judged(fit), fit.design.observations.classes
    assert classes is not None
    left, right = st.columns([3, 2])
    with st.container(key="inline_threshold"):
        threshold = widgets.slider("Threshold", settings.THRESHOLD)
    confusion = scores.training.confusion(threshold)
    with left:
        show.chart(derived()(figures.decision_figure)(fit, threshold, 300), "decision")
    with right:
        show.chart(figures.roc_figure(scores.training, scores.held_out, confusion, 300), "roc")
    left, right = st.columns([2, 3], gap="medium")
    with left:
        show.table(confusion_rows(confusion, classes))
    with right:
        show.table(rate_rows(scores, threshold))
    show.sentence(decision_sentence(confusion, classes[1], threshold))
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


def confusion_rows(confusion: Confusion, classes: tuple[str, str]) -> pd.DataFrame:
    counts = [
        [confusion.true_negatives, confusion.false_positives],
        [confusion.false_negatives, confusion.true_positives],
    ]
    table = pd.DataFrame(counts, classes, [f"Called {name}" for name in classes])
    return table.map("{:,}".format).rename_axis("Really")


def rate_rows(scores: Judged, threshold: float) -> pd.DataFrame:
    rows = {}
    for name, each in {"Training": scores.training, "Held out": scores.held_out}.items():
        if each:
            counts = each.confusion(threshold)
            rates = {"Accuracy": counts.accuracy, "Precision": counts.precision}
            rows[name] = rates | {"Recall": counts.recall, "AUC": each.auc}
    return pd.DataFrame(rows).T.map(decimals).rename_axis("Rows")


def decision_sentence(confusion: Confusion, positive: str, threshold: float) -> str:
    return (
        f"Calling a row “{positive}” when its probability is above {threshold:g} is right "
        f"{percentage(confusion.accuracy)} of the time. Always guessing the common class would be "
        f"right {percentage(confusion.common_class_accuracy)} of the time."
    )


@derived()
def judged(fit: Fit) -> Judged:
    design, fitted = fit.design, fit.fitted.to_numpy()
    training, split = Scores.of(design.y, fitted), usual_split(design)
    with progress_bar("Holding rows out") as progress:
        held = held_out_predictions(design, split, fit.penalty, progress=progress)
    y, predicted = design.y[held.is_predicted], held.predictions.to_numpy()[held.is_predicted]
    if held.separated_folds or len(np.unique(y)) < 2:
        note = " ".join(held_out_notes(held)) or "Too few rows of one class to hold any out."
        return Judged(training, None, (fitted_calibration(fit), None), note)
    note = " ".join(
        [f"Held-out figures are by {split.name(design.n_rows)}.", *held_out_notes(held)]
    )
    calibrations = fitted_calibration(fit), calibration(y, predicted)
    return Judged(training, Scores.of(y, predicted), calibrations, note)
