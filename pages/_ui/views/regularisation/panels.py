"""The sections of the Regularisation page."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import InputError
from core.arrays import Floats
from core.demos import budget, telling_view
from core.design import Basis, Design, Penalty, Sigmoid, refuse_constant_target
from core.diagnostics import reshaped
from core.models import PenalisedFit, PenalisedLinearSummary, fit_penalty, padded
from core.progress import Progress
from core.solvers import StandardTerms
from core.validation import Split, Tuning, choice_from, strength_grid, tune
from core.wording import counted, decimals, number

from ...kit import curve_controls, show, widgets
from ...kit.figures import curves
from ...kit.figures.model import model_figure
from ...state import choices
from ...state.memo import derived
from ...state.progress import progress_bar
from ...state.workbench import Workbench
from . import figures

Kind = Literal["ridge", "lasso"]

_MORE_TERMS = Sigmoid(6)  # unlike powers, steps do not run wild beyond the rows of a fold
_STRENGTHS = (1e-300, 1e300)

_reshaped = derived()(reshaped)
_choice = derived()(choice_from)
_grid = derived()(strength_grid)
_tune = derived()(tune)
_fit = derived(entries=32)(fit_penalty)
_budget = derived()(budget)
_check_target = derived()(refuse_constant_target)


@dataclass(frozen=True)
class Subject:
    """What is being penalised, and how."""

    design: Design
    kind: Kind
    adopted: Penalty | None  # the sidebar's
    is_sine: bool
    added: tuple[str, Basis] | None  # a form that only this page has given the feature


def choose_subject(
    bench: Workbench,
    design: Design,
    is_sine: bool,
    view: str,
    places: tuple[DeltaGenerator, DeltaGenerator],
) -> Subject:
    top, below = places
    _check_target(design)
    adopted, added = None if is_sine else bench.penalty, None
    kinds: dict[Kind, str] = {"ridge": "Ridge", "lasso": "Lasso"}
    advice = None
    if design.spec.family == "logistic":
        kinds, advice = {"ridge": "Ridge"}, "The lasso is offered for linear regression only."
    with top:
        usual = adopted.kind if adopted else None
        kind = widgets.segments("Method", "shrink", kinds, usual, resets=["strength"], help=advice)
    numeric = curve_controls.feature_names(design)
    if len(_penalised_labels(design)) == 1 and numeric and not is_sine:
        advice = (
            "Your model has one slope. Sigmoid steps, on this page only, give terms that compete."
        )
        label = "Add more terms"
        with below:
            if widgets.toggle(
                label, "more_terms", view == "budget", help=advice, resets=["strength"]
            ):
                added = numeric[0], _MORE_TERMS
    return Subject(_reshaped(design, *added) if added else design, kind, adopted, is_sine, added)


def tuned(subject: Subject, split: Split) -> Tuning | None:
    try:
        with progress_bar("Cross-validating") as progress:
            return _tune(subject.design, subject.kind, split, progress=progress)
    except InputError as error:
        show.warning(str(error))
        return None


def choose_fit(view: str, subject: Subject, tuning: Tuning | None, split: Split) -> PenalisedFit:
    """λ starts at the sidebar's, or else where the sidebar would put it."""
    grid, adopted = _grid(subject.design, subject.kind).tolist(), subject.adopted
    if adopted and adopted.kind == subject.kind:
        usual = adopted.strength
    elif view == "budget" or not tuning:  # the best λ is often too weak to see the contour of
        usual = telling_view(_slopes(subject.design, subject.kind), np.array(grid))[0]
    else:
        usual = _choice(tuning, subject.design, split).strength
    parse = widgets.within(*_STRENGTHS)
    strength = curve_controls.stepped_slider("Strength λ", "strength", grid, usual, parse)
    with st.spinner("Fitting…"):
        return _fit(subject.design, Penalty(subject.kind, strength))


def pictures(
    view: str, subject: Subject, fit: PenalisedFit, tuning: Tuning | None, settings: DeltaGenerator
) -> None:
    left, right = st.columns(2) if tuning else (st.container(), st.container())
    with left:
        if view == "budget":
            _budget_picture(fit, settings)
        elif view == "fit":
            show.chart(_fit_figure(fit, subject.is_sine), "fit")
        else:
            _path_picture(fit)
    if tuning:
        with right:
            title = curve_controls.error_title(fit.design)
            show.chart(figures.tuning_figure(tuning, fit.penalty.strength, title), "tuning")


def buttons(subject: Subject, fit: PenalisedFit, tuning: Tuning | None) -> None:
    def adopt() -> None:
        choices.put("penalty", fit.penalty.kind)
        choices.put("lambda", fit.penalty.strength)
        choices.forget("shrink", "strength")  # from here on, this page follows the sidebar
        st.toast("Every page now uses this penalty.", icon=":material/check:")

    picks = {"Lowest error": tuning.best, "Within 1 SE": tuning.cautious} if tuning else {}
    if tuning and tuning.cautious == tuning.best:
        del picks["Within 1 SE"]
    for title, strength in picks.items():
        label = f"{title}: λ = {number(strength, 3)}"
        st.button(label, on_click=choices.put, args=["strength", strength])
    if not subject.is_sine:
        is_used = fit.penalty == subject.adopted and not subject.added
        label = "In use on every page" if is_used else "Use this λ on every page"
        advice = "This λ is for the sigmoid steps. Switch them off to choose one for your model."
        st.button(
            label,
            type="primary",
            on_click=adopt,
            disabled=is_used or bool(subject.added),
            help=advice if subject.added else None,
        )


def sentence(subject: Subject, fit: PenalisedFit, tuning: Tuning | None, split: Split) -> None:
    design, summary = fit.design, fit.summary
    slopes = fit.standardised[int(design.spec.intercept) :]
    terms = counted(len(slopes), "term")
    if not isinstance(summary, PenalisedLinearSummary):
        effect = f"ridge shrinks {terms}; McFadden’s R² is {decimals(summary.mcfadden_r_squared)}"
    elif fit.penalty.kind == "lasso":
        kept = np.count_nonzero(slopes)
        effect = f"the lasso keeps {kept} of {terms}; R² is {decimals(summary.r_squared)}"
    else:
        worth = number(summary.effective_df - design.spec.intercept, 2)
        effect = (
            f"ridge shrinks {terms} to the freedom of {worth}; R² is {decimals(summary.r_squared)}"
        )
    advice = _advice(tuning, design, split) if tuning else ""
    bent = f"{subject.added[0]} enters as sigmoid steps here. " if subject.added else ""
    show.sentence(f"{bent}At λ = {number(fit.penalty.strength, 3)}, {effect}. {advice}")


def details(fit: PenalisedFit) -> None:
    design = fit.design
    with st.expander("Coefficients"):
        columns = {"Standardised θ": fit.standardised, "In the data’s units": fit.estimates}
        table = pd.DataFrame(columns, pd.Index(design.labels, name="Term"))
        show.table(table.map(lambda value: number(value, 7)))
        if any(len(product) > 1 for product in design.encoding.products):
            show.caption(
                "Standardised powers and products are of centred features, so a θ of zero need "
                "not be zero once they are multiplied out into the data’s units."
            )
    with st.expander("The objective, and λ in scikit-learn"):
        _objective(fit)


def _advice(tuning: Tuning, design: Design, split: Split) -> str:
    if tuning.best in tuning.strengths[[0, -1]]:
        return _choice(tuning, design, split).reason
    method = split.name(design.n_rows)
    if tuning.cautious == tuning.best:
        return f"By {method}, λ = {number(tuning.best, 3)} predicts best."
    return (
        f"By {method}, λ = {number(tuning.best, 3)} predicts best, and the simpler model at "
        f"{number(tuning.cautious, 3)} is within one standard error (SE) of it."
    )


def _objective(fit: PenalisedFit) -> None:
    m, strength = fit.design.n_rows, fit.penalty.strength
    loss, peer = (
        r"\frac{\text{RSS}}{2m}",
        f"Ridge(alpha=m·λ), here alpha = {number(m * strength, 7)}",
    )
    price = r"\frac{\lambda}{2}\sum_j \theta_j^2"
    if fit.penalty.kind == "lasso":
        price, peer = (
            r"\lambda\sum_j |\theta_j|",
            f"Lasso(alpha=λ), here alpha = {number(strength, 7)}",
        )
    elif fit.design.spec.family == "logistic":
        loss = r"\text{mean log-loss}"
        peer = f"LogisticRegression(C=1/(m·λ)), here C = {number(1 / (m * strength), 7)}"
    show.formula(f"J(\\theta) = {loss} + {price}")
    if fit.design.spec.intercept:
        scaled = "to mean 0 and standard deviation 1, and the intercept is not penalised"
    else:
        scaled = "to a mean square of 1; with no intercept it is not centred"
    show.sentence(
        f"There are m = {counted(m, 'row')}. Each term is scaled {scaled}. On terms scaled like "
        f"that, scikit-learn gives the same fit with {peer}."
    )


def _path_picture(fit: PenalisedFit) -> None:
    design, kind, strength = fit.design, fit.penalty.kind, fit.penalty.strength
    path, labels = _slopes(design, kind), _penalised_labels(design)
    show.chart(figures.path_figure(_grid(design, kind), path, labels, strength), "path")


def _budget_picture(fit: PenalisedFit, settings: DeltaGenerator) -> None:
    design, kind = fit.design, fit.penalty.kind
    labels, first = _penalised_labels(design), int(design.spec.intercept)
    if len(labels) < 2:
        show.notes(["This picture needs two penalised terms. Add another feature, or a degree."])
        return
    _, usual = telling_view(_slopes(design, kind), _grid(design, kind))
    with settings:
        across, up = curve_controls.choose_pair(labels, ("pair_x", "pair_y"), usual)
    found, is_linear = _budget(fit, (first + across, first + up)), design.spec.family == "linear"
    show.chart(figures.budget_figure(found, [labels[across], labels[up]], is_linear), "budget")
    shape = "circle" if kind == "ridge" else "diamond"
    show.caption(
        f"A contour touches the {shape} at the fit."
        + " Other terms are held as fitted." * (len(labels) > 2)
        + " Contours are exact only near the fit." * (not is_linear)
    )


def _slopes(design: Design, kind: Kind) -> Floats:
    with progress_bar("Tracing the paths") as progress:
        return _path(design, kind, progress=progress)[:, int(design.spec.intercept) :]


@derived()
def _path(design: Design, kind: Kind, *, progress: Progress) -> Floats:
    return StandardTerms(design).path(kind, _grid(design, kind), progress)


@derived()
def _fit_figure(fit: PenalisedFit, is_sine: bool) -> go.Figure:
    figure = model_figure(fit, figures.HEIGHT)
    if is_sine:
        figure.add_trace(curves.truth_line()).update_yaxes(range=padded(fit.design.y, 0.25))
    return figure


def _penalised_labels(design: Design) -> list[str]:
    return design.labels[int(design.spec.intercept) :]
