"""A logistic fit as a classifier: the threshold, what it gets right, and held-out figures."""

import streamlit as st

from core import InputError
from core.demos import ClassScores
from core.diagnostics import (
    Classifier,
    Confusion,
    is_saturated,
    score_classifier,
    wrong_when_left_out,
)
from core.explain import held_out_notes
from core.families import Classes
from core.models import Fit
from core.progress import Progress, quietly
from core.validation import HeldOut, Split, held_out_predictions
from core.wording import counted, decimals, percentage

from ...kit import html_sentence, html_table, live, show
from ...kit.figures import classification as figures
from ...kit.figures import model_figure
from ...state import choices, derived, settings

_HEIGHT, _ONE_BY_ONE = 310, Split("loo")
_model_figure = derived()(model_figure)
judged = derived(doing="Holding rows out")(score_classifier)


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
    stage.show("accuracy")
    stage.side_by_side(confusion=2, rates=3)
    show.caption(
        f"Precision is the share of rows called “{classes[1]}” that really are; recall is the "
        f"share of real “{classes[1]}” rows that get called so. AUC, the area under the ROC curve, "
        f"is the chance that such a row outscores one of the others. {held_out_note(scores)}"
    )


def leave_one_out(fit: Fit) -> None:
    panel = st.expander("Leave-one-out error rate", key="left out", on_change="rerun")
    if not panel.open:
        return
    with panel:
        try:
            held_out = _left_out(fit)
        except InputError as error:
            show.warning(str(error))
            return
        wrong, called = wrong_when_left_out(held_out, choices.get(settings.THRESHOLD))
        if called and not held_out.separated_folds:
            show.sentence(
                f"By {_ONE_BY_ONE.name(fit.design)}, {wrong:,} of {counted(called, 'row')} get the "
                f"wrong class: an error rate of {decimals(wrong / called)}."
            )
        show.notes(held_out_notes(held_out))


@derived(doing="Leaving each row out")
def _left_out(fit: Fit, *, progress: Progress = quietly) -> HeldOut:
    return held_out_predictions(fit.model, fit.design, _ONE_BY_ONE, progress=progress)


def calibration_view(fit: Fit) -> None:
    scores = judged(fit)
    groups = scores.calibration
    show.chart(figures.calibration_figure(groups, scores.held_out_calibration, 400), "calibration")
    outside = int((~groups["observed"].between(groups["lower"], groups["upper"])).sum())
    finding = f"Here {len(groups) - outside} of {counted(len(groups), 'group')} fall within chance."
    if is_saturated(fit):
        finding = "This model matches every group whatever the data, so that is no test of it."
    show.sentence(
        "Rows are grouped by their predicted probability. If the probabilities are right, each "
        f"group’s observed share lies near the diagonal. {finding}"
    )
    show.caption(held_out_note(scores))


def confusion_rows(
    confusion: Confusion, classes: Classes, title: str = "Really"
) -> dict[str, list[str]]:
    called = [
        (confusion.true_negatives, confusion.false_negatives),
        (confusion.false_positives, confusion.true_positives),
    ]
    return {title: [*classes]} | {
        f"Called {name}": [f"{count:,}" for count in counts]
        for name, counts in zip(classes, called, strict=True)
    }


def confusion_tables(scores: Classifier, threshold: float, classes: Classes) -> str:
    """Return the table of the training rows, and that of any test set, as HTML."""
    training = confusion_rows(scores.training.confusion(threshold), classes)
    if not scores.test:
        return html_table(training)
    return html_table(training) + html_table(
        confusion_rows(scores.test.confusion(threshold), classes, "Test set")
    )


def rate_rows(scores: Classifier, threshold: float) -> dict[str, list[str]]:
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


def held_out_note(scores: Classifier | ClassScores) -> str:
    """Return how rows were held out, or why they could not be."""
    notes = held_out_notes(scores.validation)
    if not scores.held_out:
        return " ".join(notes) or "Too few rows of one class to hold any out."
    return " ".join([f"Held-out figures are by {scores.method}.", *notes])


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
