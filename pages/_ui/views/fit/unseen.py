"""The model on rows that it has not seen: the test set, the learning curve and any truth."""

import pandas as pd
import streamlit as st

from core import InputError
from core.diagnostics import learning_curve
from core.explain import learning_sentence
from core.models import Fit, Score, linear_at, picture_for
from core.tables import Truth
from core.wording import counted, decimals, number

from ...kit import show
from ...kit.figures import (
    DATA,
    EXACT,
    RESIDUAL,
    TEST,
    Figure,
    curves,
    marks,
    model_figure,
    new_figure,
)
from ...kit.formatting import accuracy_label
from ...state import Workbench, derived

_learning_curve = derived(doing="Fitting on fewer rows")(learning_curve)


@derived()
def score_rows(fit: Fit) -> pd.DataFrame:
    """Return the scores of a fit that has a test set, beside those on its training rows."""
    both = {"Training": fit.training_score, "Test": fit.test_score}
    rows = {name: _written(score, fit) for name, score in both.items() if score}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("Rows")


def _written(score: Score, fit: Fit) -> dict[str, str]:
    shown = {"Rows used": f"{score.n_used:,}", fit.family.error_title: number(score.error, 5)}
    if fit.family.has_classes:
        return shown | {accuracy_label(fit): decimals(score.accuracy)}
    root = number(score.mse**0.5, 5)
    if fit.family.is_least_squares:
        return shown | {"Its root": root, "R²": decimals(score.r_squared)}
    return shown | {"Root mean squared error": root, "Explained": decimals(score.deviance_share)}


def test_figures(bench: Workbench) -> None:
    if bench.fit.test_score:
        st.subheader("On the test set", anchor=False)
        show.table(score_rows(bench.fit))
        show.caption(about_the_test_set(bench))


def about_the_test_set(bench: Workbench) -> str:
    fit, score, said = bench.fit, bench.fit.test_score, []
    if fit.family.is_least_squares:
        said.append("Test R² is against the mean of the test rows.")
    elif not fit.family.has_classes:
        said.append(f"The share explained is against one {fit.target.quantity} for the test rows.")
    if fit.target.is_transformed:
        said.append(f"These figures are of {fit.target.label}, not of {fit.target.name} itself.")
    if fit.design.spec.counts:
        said.append("Each row counts for as many as it stands for.")
    if score and score.n_unscored:
        said.append(
            f"{counted(score.n_unscored, 'test row')} could not be scored, for a missing value, a "
            "filled target or one that the model cannot take."
        )
    held = bench.source.prepared.held
    if score and not score.n_used and held and held.grouping in fit.design.spec.features:
        said.append(
            f"A model with {held.grouping} as a feature cannot predict a new one. To score it, "
            f"switch off “Keep each {held.grouping} whole” on Data."
        )
    return " ".join(said)


def learning(fit: Fit) -> None:
    panel = st.expander("Learning curve", key="learning curve", on_change="rerun")
    if not panel.open:
        return
    with panel:
        try:
            errors = _learning_curve(fit)
        except InputError as error:
            show.warning(str(error))
            return
        name, colour = ("Test", TEST) if fit.design.test_points else ("Held out", RESIDUAL)
        figure, sizes = new_figure("Training rows", fit.family.error_title, 320), errors.index
        figure.add_trace(
            curves.series(sizes, errors["training"], "Training", DATA, "circle-open", dash="dot")
        )
        figure.add_trace(curves.series(sizes, errors["unseen"], name, colour, "square"))
        least = errors["unseen"].min()
        curves.frame_errors(figure, errors.to_numpy().ravel(), least, least)
        show.chart(figure.update_xaxes(type="log", tickvals=[*sizes], tickformat=",d"), "learning")
        show.sentence(learning_sentence(errors))


def picture(bench: Workbench, height: int = 380) -> Figure:
    return picture_with(bench.fit, bench.truth, height)


@derived()
def picture_with(fit: Fit, truth: Truth | None, height: int) -> Figure:
    """Return the model's picture, with any truth: a line if the axis decides it, or else marks."""
    figure, rows = model_figure(fit, height), fit.design.points
    kind, some = picture_for(rows), rows.sample(600)
    if (
        truth is None
        or fit.family.is_multiclass
        or kind not in ("curve", "plane", "fitted", "log-odds")
    ):
        return figure
    y, features = truth.means.reindex(some.index).to_numpy(), rows.numeric
    if kind in ("curve", "plane"):
        x = some.inputs[features[0].name]
    else:
        linear = linear_at(fit, some.inputs, len(some))[0]
        x = linear if kind == "log-odds" else fit.family.mean(linear)
    if kind == "plane":
        look = {"mode": "markers", "marker": {"color": EXACT, "size": 3, "symbol": "diamond"}}
        return figure.add(
            "scatter3d", x=x, y=some.inputs[features[1].name], z=y, name="Truth", **look
        )
    if kind == "curve" and {*truth.columns} <= {features[0].name}:
        order = x.argsort()
        return figure.add_trace(
            marks.line(x[order], y[order], "Truth", EXACT, len(rows), dash="dash")
        )
    return figure.add_trace(
        marks.points(x, y, some.index, "Truth", len(rows), color=EXACT, symbol="x", size=6)
    )
