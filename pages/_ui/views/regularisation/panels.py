"""The sections of the Regularisation page."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import InputError
from core.arrays import Floats
from core.demos import budget, halving_strength, largest_pair
from core.design import Basis, Design, Penalty, Sigmoid, refuse_constant_target
from core.diagnostics import errors_on_test
from core.explain import choice_sentence, training_and_test
from core.families import PenaltyKind
from core.models import Fit, Model, padded
from core.progress import Progress, quietly
from core.solvers import StandardTerms, in_scikit_learn
from core.validation import Split, Tuning, choice_from, strength_grid, tune
from core.wording import counted, decimals, number

from ...kit import curve_controls, html_sentence, html_table, live, show, widgets
from ...kit.figures import Figure, curves, model_figure
from ...state import Workbench, choices, derived, settings
from . import figures

_MORE_TERMS = Sigmoid(6)  # unlike powers, steps do not run wild beyond the rows of a fold

_reshaped = derived()(
    lambda design, column, form: Model(design.spec.with_form(column, form)).design(design)
)
_choice = derived()(choice_from)
_grid = derived()(strength_grid)
_tune = derived(doing="Cross-validating")(tune)
_fit = derived(entries=32)(lambda design, penalty: Model(design.spec, penalty).estimate(design))
_check_target = derived()(refuse_constant_target)


@dataclass(frozen=True)
class Subject:
    """What is being penalised, and how."""

    design: Design
    kind: PenaltyKind
    adopted: Penalty | None  # the sidebar's
    is_sine: bool
    added: tuple[str, Basis] | None  # a form that only this page has given the feature
    pictured: Design  # `design`, unless the budget needs more terms than it has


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
    kinds = {kind: kind.capitalize() for kind in design.family.penalties}
    advice = None if "lasso" in kinds else "The lasso is offered for linear regression only."
    with top:
        usual = adopted.kind if adopted else None
        setting = settings.SHRINK.among(kinds, usual)
        kind = widgets.segments("Method", setting, help=advice, label_visibility="collapsed")
    numeric, pictured = curve_controls.feature_names(design), design
    if design.n_terms - design.spec.intercept == 1 and numeric and not is_sine:
        advice = (
            "Your model has one slope. Sigmoid steps, on this page only, give terms that compete."
        )
        label = "Add more terms"
        with below:
            if widgets.toggle(label, settings.MORE_TERMS, help=advice):
                added = numeric[0], _MORE_TERMS
        if added or view == "budget":
            pictured = _reshaped(design, numeric[0], _MORE_TERMS)
    return Subject(pictured if added else design, kind, adopted, is_sine, added, pictured)


def tuned(subject: Subject, split: Split) -> Tuning | None:
    try:
        return _tune(subject.design, subject.kind, split)
    except InputError as error:
        show.warning(str(error))
        return None


def choose_strength(
    view: str, subject: Subject, tuning: Tuning | None, split: Split
) -> live.Dial[float]:
    """Offer λ, which starts at the sidebar's, or else where the sidebar would put it."""
    grid, adopted = _grid(subject.design, subject.kind), subject.adopted
    pictured = _grid(subject.pictured, subject.kind)
    beyond = pictured[(pictured < grid.min()) | (pictured > grid.max())]
    if adopted and adopted.kind == subject.kind:
        usual = adopted.strength
    elif view == "budget" or not tuning:  # the best λ is often too weak to see the contour of
        usual = halving_strength(_slopes(subject.pictured, subject.kind), pictured)
    else:
        usual = _choice(tuning, subject.design, split).strength
    return live.dial("Penalty λ", settings.STRENGTH.usually(usual), np.r_[grid, beyond].tolist())


def fit_at(subject: Subject, strength: float) -> Fit:
    return _fit(subject.design, Penalty(subject.kind, strength))


def pictures(
    view: str,
    subject: Subject,
    tuning: Tuning | None,
    split: Split,
    strength: live.Dial[float],
    popover: DeltaGenerator,
) -> live.Stage:
    design, labels = subject.pictured, _penalised_labels(subject.pictured)
    pair: tuple[int, ...] = ()
    if view == "budget" and len(labels) > 1 and not design.family.is_multiclass:
        usual = largest_pair(_slopes(design, subject.kind))
        with popover:
            pair = (*curve_controls.choose_pair(labels, settings.PAIR, usual),)
    stage = live.Stage(_frame, subject.design, subject, view, pair, tuning, split, strength)
    left, right = st.columns(2) if tuning else (st.container(), st.container())
    with left:
        if view in stage.frame:
            stage.show(view)
            if view == "budget":
                _budget_caption(subject)
        elif design.family.is_multiclass:
            show.notes(
                [
                    "Softmax’s ridge charges all the classes’ coefficients together, about their "
                    "mean, so no two of them have a round budget of their own to draw."
                ]
            )
        else:
            show.notes(
                ["This picture needs two penalised terms. Add another feature, or a degree."]
            )
    if tuning:
        with right:
            stage.show("tuning")
    return stage


def _budget_caption(subject: Subject) -> None:
    said = []
    if subject.pictured is not subject.design:
        said.append("Sigmoid steps stand in for your one slope, in this picture only.")
    if not (subject.adopted or choices.is_made(settings.STRENGTH)):
        said.append("Here λ starts strong, to make the picture clear, and not at its best.")
    if said:
        show.caption(" ".join(said))


def buttons(subject: Subject, fit: Fit, tuning: Tuning | None) -> None:
    shown = settings.STRENGTH.usually(_penalty(fit).strength)

    def go_to(strength: float) -> None:
        live.latest(shown)
        choices.put(shown, strength)

    def adopt() -> None:
        strength = live.latest(shown)
        choices.put(settings.PENALTY, subject.kind)
        choices.put(settings.LAMBDA, strength)
        # From here on, this page follows the sidebar.
        choices.forget(settings.SHRINK, settings.STRENGTH)
        st.toast("Every page now uses this penalty.", icon=":material/check:")

    picks = {"Lowest error": tuning.best, "Within 1 SE": tuning.cautious} if tuning else {}
    if tuning and tuning.cautious == tuning.best:
        del picks["Within 1 SE"]
    for title, strength in picks.items():
        st.button(f"{title}: λ = {number(strength, 3)}", on_click=go_to, args=[strength])
    if not subject.is_sine:
        is_used = fit.model.penalty == subject.adopted and not subject.added
        advice = "This λ is for the sigmoid steps. Switch them off to choose one for your model."
        # It takes a click even when in use, since the slider may have moved on in the browser.
        st.button(
            "In use on every page" if is_used else "Use this λ on every page",
            key="adopt penalty",
            type="secondary" if is_used else "primary",
            on_click=adopt,
            disabled=bool(subject.added),
            help=advice if subject.added else None,
        )


def _sentence(subject: Subject, fit: Fit, tuning: Tuning | None, split: Split) -> str:
    design, summary = fit.design, fit.summary
    n_free = StandardTerms(design).first
    charged = np.asarray(fit.standardised)[design.coefficients_of(range(n_free, design.n_terms))]
    terms = counted(len(charged), "coefficient" if design.family.is_multiclass else "term")
    if design.spec.intercept and not n_free:
        terms += " (counting the intercept)"
    if not design.family.is_least_squares:
        share = "McFadden’s R²" if design.family.has_classes else "the share of deviance explained"
        effect = f"ridge shrinks {terms}; {share} is {decimals(summary.deviance_share)}"
    elif _penalty(fit).kind == "lasso":
        kept = np.count_nonzero(charged)
        effect = f"the lasso keeps {kept} of {terms}; R² is {decimals(summary.r_squared)}"
    else:
        worth = number(summary.effective_df - n_free, 2)
        effect = (
            f"ridge shrinks {terms} to the worth of {worth}; R² is {decimals(summary.r_squared)}"
        )
    advice = _advice(tuning, design, split) if tuning else ""
    bent = f"{subject.added[0]} enters as sigmoid steps here. " if subject.added else ""
    said = f"{bent}At λ = {number(_penalty(fit).strength, 3)}, {effect}."
    return " ".join(filter(None, [said, advice, training_and_test(fit)]))


def details(stage: live.Stage, design: Design) -> None:
    with st.expander("Coefficients"):
        stage.show("coefficients")
        if not design.spec.convention.charges_own_columns and any(
            len(product) > 1 for product in design.encoding.products
        ):
            show.caption(
                "Standardised powers and products are of centred features, so a ⟦θ⟧ of zero need "
                "not be zero once they are multiplied out into the data’s units."
            )
    with st.expander("This λ in scikit-learn"):
        stage.show("objective")


def _coefficients(fit: Fit) -> pd.DataFrame:
    design = fit.design
    columns = {"Standardised ⟦θ⟧": fit.standardised, "In the data’s units": fit.estimates}
    if not design.spec.convention.standardise:
        del columns["Standardised ⟦θ⟧"]
    table = pd.DataFrame(columns, pd.Index(design.coefficient_labels, name="Term"))
    return table.map(lambda value: number(value, 7))


def _advice(tuning: Tuning, design: Design, split: Split) -> str:
    if tuning.best in tuning.strengths[[0, -1]]:
        return choice_sentence(_choice(tuning, design, split))
    method = split.name(design)
    if tuning.cautious == tuning.best:
        return f"By {method}, λ = {number(tuning.best, 3)} predicts best."
    return (
        f"By {method}, λ = {number(tuning.best, 3)} predicts best, and the simpler model at "
        f"{number(tuning.cautious, 3)} is within one standard error (SE) of it."
    )


def _frame(
    design: Design,
    subject: Subject,
    view: str,
    pair: tuple[int, ...],
    tuning: Tuning | None,
    split: Split,
    strength: float,
) -> live.Frame:
    fit, kind = fit_at(subject, strength), subject.kind
    parts: dict[str, Figure | str] = {
        "shrinkage": html_sentence(_sentence(subject, fit, tuning, split)),
        "coefficients": html_table(_coefficients(fit)),
        "objective": html_sentence(in_scikit_learn(design, _penalty(fit))),
    }
    if view == "paths":
        path, labels = _slopes(design, kind), _penalised_labels(design)
        parts[view] = path_figure = figures.path_figure(_grid(design, kind), path, labels, strength)
        if not design.spec.convention.standardise:
            parts[view] = path_figure.update_yaxes(title_text="Coefficient")
    elif view == "fit":
        parts[view] = _fit_figure(fit, subject.is_sine)
    elif pair:
        parts[view] = _budget_figure(_fit(subject.pictured, _penalty(fit)), *pair)
    if tuning:
        parts["tuning"] = figures.tuning_figure(
            tuning, strength, design.family.error_title, _test_errors(design, kind, tuning)
        )
    return parts


def _budget_figure(fit: Fit, across: int, up: int) -> Figure:
    design, labels = fit.design, _penalised_labels(fit.design)
    places, is_quadratic = _slope_places(design), design.family.is_least_squares
    found = budget(fit, (places[across], places[up]))
    figure = figures.budget_figure(found, [labels[across], labels[up]], is_quadratic)
    shape = "circle" if _penalty(fit).kind == "ridge" else "diamond"
    figure.note = f"A contour touches the {shape} at the fit."
    if len(labels) > 2:
        figure.note += " Other terms are held as fitted."
    if not is_quadratic:
        figure.note += " Contours are exact only near the fit."
    return figure


@derived(doing="Tracing the paths")
def _slopes(design: Design, kind: PenaltyKind, progress: Progress = quietly) -> Floats:
    path = StandardTerms(design).path(kind, _grid(design, kind), progress)
    return path[:, _slope_places(design)]


@derived()
def _test_errors(design: Design, kind: PenaltyKind, tuning: Tuning) -> Floats | None:
    return errors_on_test(design, kind, tuning.strengths)


def _fit_figure(fit: Fit, is_sine: bool) -> Figure:
    figure = model_figure(fit, figures.HEIGHT)
    if is_sine:
        figure.add_trace(curves.truth_line()).update_yaxes(range=padded(fit.design.y, 0.25))
    return figure


def _penalised_labels(design: Design) -> list[str]:
    return [design.coefficient_labels[at] for at in _slope_places(design)]


def _slope_places(design: Design) -> list[int]:
    """Return the position of each coefficient that is no intercept."""
    return [*design.coefficients_of(range(int(design.spec.intercept), design.n_terms))]


def _penalty(fit: Fit) -> Penalty:
    assert fit.model.penalty, "every fit on this page has one"
    return fit.model.penalty
