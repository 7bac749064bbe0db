"""A softmax fit as a classifier, and why it is as it is."""

import numpy as np
import pandas as pd
import streamlit as st

from core import demos
from core.demos import Calls, ClassScores
from core.models import Fit, padded
from core.wording import counted, decimals, number, percentage

from ...kit import show
from ...kit.figures import MUTED, Figure, classes, marks
from ...state import derived
from ..fit.effects import chosen_slice, slice_controls
from .classifier import held_out_note
from .panels import steps_table

judged = derived(doing="Holding rows out")(demos.score_classes)

# Each step, for two classes and for many.
_DERIVATION = {
    "The scores": (r"z = \theta^\top x", r"z_k = \theta_k^\top x, \quad z_0 = 0"),
    "The model": (r"⟦h⟧ = e^z / (1 + e^z)", r"⟦h⟧_k = e^{z_k} / \textstyle\sum_j e^{z_j}"),
    "One row’s chance": (
        r"p(⟦y⟧) = ⟦h⟧^{⟦y⟧}\,(1 - ⟦h⟧)^{1 - ⟦y⟧}",
        r"p(⟦y⟧) = \textstyle\prod_k ⟦h⟧_k^{⟦y⟧_k}",
    ),
    "Log-likelihood": (
        r"\textstyle\sum \big[⟦y⟧ \log ⟦h⟧ + (1 - ⟦y⟧) \log(1 - ⟦h⟧)\big]",
        r"\textstyle\sum \sum_k ⟦y⟧_k \log ⟦h⟧_k",
    ),
    "The loss to minimise": (r"J = -\tfrac{1}{⟦m⟧} \log L", r"J = -\tfrac{1}{⟦m⟧} \log L"),
    "Its gradient": (
        r"\nabla J = X^\top (⟦h⟧ - ⟦y⟧) / ⟦m⟧",
        r"\nabla_k J = X^\top (⟦h⟧_k - ⟦y⟧_k) / ⟦m⟧",
    ),
}


def decisions(fit: Fit) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        slice_controls(fit)
    show.chart(chosen_slice(fit, 340), "decision")
    calls(fit)


def calls(fit: Fit) -> None:
    """Show how often the likeliest class is the right one, and which are confused."""
    scores = judged(fit)
    show.sentence(calls_sentence(scores))
    with st.container(horizontal=True, gap="medium"):
        for table in confusion_tables(scores).values():
            with st.container(width="content"):
                show.table(table)
    show.caption(
        "Each line is a real class, and each column what its rows are called. Recall is the share "
        "of a class that gets called so; precision is the share called so that really are. "
        f"{held_out_note(scores)}"
    )


def calls_sentence(scores: ClassScores) -> str:
    training, names = scores.training, scores.training.rows.target.classes or ()
    unseen = {"held-out": scores.held_out, "test": scores.test}
    others = "".join(
        f", {percentage(each.accuracy)} on {kind} rows" for kind, each in unseen.items() if each
    )
    said = (
        f"Calling each row its likeliest class is right {percentage(training.accuracy)} of the "
        f"time{others}. Always guessing the commonest would be right "
        f"{percentage(training.common_class_accuracy)} of the time."
    )
    if mistake := training.commonest_mistake:
        real, called = (names[code] for code in mistake)
        rows = counted(int(training.confusion[mistake]), "row")
        said += f" The commonest mistake is to call {real} “{called}”: {rows}."
    return said


def confusion_tables(scores: ClassScores) -> dict[str, pd.DataFrame]:
    named = {"Training": scores.training, "Held out": scores.held_out, "Test set": scores.test}
    return {title: _confusion_rows(each, title) for title, each in named.items() if each}


def _confusion_rows(calls: Calls, title: str) -> pd.DataFrame:
    names = calls.rows.target.classes or ()
    columns = {
        f"Called {name}": [*(f"{count:,.0f}" for count in counts), _rate(precision)]
        for name, counts, precision in zip(names, calls.confusion.T, calls.precisions, strict=True)
    }
    columns["Recall"] = [*map(_rate, calls.recalls), ""]
    return pd.DataFrame(columns, pd.Index([*names, "Precision"], name=title))


def _rate(share: float) -> str:
    return "–" if np.isnan(share) else decimals(share, 3)


def why_not_lines(fit: Fit) -> None:
    names = [name for name in demos.telling_features(fit) if name in fit.design.points.ranges]
    below, above = _impossible(fit)
    if names:
        titles = ("A straight line for each class, by least squares", "Softmax")
        for column, title, figure in zip(st.columns(2), titles, _both(fit, names[0]), strict=True):
            with column:
                st.markdown(f"**{title}**")
                show.chart(figure, title)
    fault = "On these rows, least squares for each class happens to stay between 0 and 1."
    if below or above:
        negatives = counted(below, "negative probability", "negative probabilities")
        fault = f"Least squares for each class gives {negatives} and {above:,} above 1."
    show.sentence(
        f"{fault} A line also cannot rise and fall again, as a class that lies between two others "
        "must. Softmax gives each class its share of e to the ⟦θ⟧ᵀx, so all are probabilities."
    )


def calibration_view(fit: Fit) -> None:
    scores = judged(fit)
    calls, kind = (
        (scores.held_out, "Held-out") if scores.held_out else (scores.training, "Training")
    )
    groups = {name: calls.calibration(code) for code, name in enumerate(fit.target.classes or ())}
    show.chart(classes.calibration_figure(groups, 400), "calibration")
    show.sentence(
        f"{kind} rows are grouped by their probability of each class in turn. If the "
        "probabilities are right, the share that really are of that class lies near the diagonal."
    )
    show.caption(held_out_note(scores))


def derivation(fit: Fit) -> None:
    steps_table("Logistic: two classes", "Softmax: any number", _DERIVATION)
    m, log_likelihood = fit.design.n_cases, -fit.summary.deviance / 2
    show.sentence(
        "Each class k has a ⟦y⟧ of its own, which is 1 in its rows and 0 in the rest. Adding one "
        "number to every score changes no probability, so the score of "
        f"{fit.target.say('{baseline}')} is held at 0; with two classes, that leaves logistic "
        f"regression. On these {m:,} rows log L = {number(log_likelihood, 5)}, so "
        f"J = {number(-log_likelihood / m)}."
    )


@derived()
def _impossible(fit: Fit) -> tuple[int, int]:
    return demos.impossible_shares(fit)


@derived()
def _both(fit: Fit, name: str) -> list[Figure]:
    """Return the straight fits and softmax's along one feature, on the same axes."""
    along, shown = demos.profile(fit.design.points, name), fit.design.points.sample()
    fits = [
        each(fit, along.inputs, len(along.x))
        for each in (demos.straight_shares, demos.probabilities_at)
    ]
    figures = []
    for chances in fits:
        figure = classes.lanes_figure(along.variable, shown, 360)
        figure.add_traces(classes.class_lines(along.variable.shown(along.x), chances, shown))
        for bound in (0, 1):
            marks.add_level(figure, bound, MUTED, "dot")
        figure.note = along.note
        figures.append(figure.update_yaxes(range=padded(np.append(fits[0], [-0.2, 1]))))
    return figures
