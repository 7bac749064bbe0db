"""The controls for the target, the features and the solver, and the door to the rest."""

import streamlit as st

from core.models import solvers_for

from ...kit import widgets
from ...state import (
    Offer,
    Source,
    Workbench,
    choices,
    offer_for,
    optimiser_in_force,
    settings,
    workbench_from,
)
from .chips import show_chips
from .course import choose_course
from .curve import choose_shape, choose_x, type_curve
from .noise import choose_kind, choose_noise
from .penalty import choose_penalty
from .rows import choose_errors_and_weights
from .terms import choose_scale, choose_terms

_FEATURES_IN_VIEW = 5


def choose_model(source: Source, page: str) -> Workbench:
    if source.prepared.failure:  # the controls would drop choices whose columns are not yet made
        st.caption("The model waits until the steps and the test set can be applied.")
        return workbench_from(source, choices.current())
    offer = offer_for(source, choices.current())
    widgets.select("Target: what to predict (⟦y⟧)", offer.targets)
    choose_kind(offer.noise)
    is_curve = bool(choices.get(offer.curve.setting).strip())
    if is_curve:
        choose_x(offer)
    else:
        _choose_features(offer)
    solver_place = st.container()  # filled in last, since it depends on the penalty
    with widgets.Drawer("Model options", "model_options"):
        choose_shape(offer)
        choose_noise(offer.noise)
        if is_curve:
            choose_scale(offer)
            choices.get(offer.penalties)
        else:
            choose_terms(offer)
        is_penalised = not is_curve and choose_penalty(offer)
        choose_errors_and_weights(offer)
        widgets.select(
            "Axes", settings.AXES, help="For the picture on Fit, Predict and the report."
        )
        choose_course(offer.family)
    show_chips(offer)  # below the door, so that a new chip moves no input from under the pointer
    with solver_place:
        if is_curve:
            type_curve(offer)
        if is_curve or page == "Descent":  # each has a search of its own
            choices.get(offer.solvers)
        elif is_penalised:
            st.selectbox("Solver", ["The penalty’s own"], disabled=True)
        else:
            _choose_solver(offer)
        bench = workbench_from(source, choices.current())
        if page == "Descent":
            widgets.select("Optimiser", optimiser_in_force(bench))
    return bench


def _choose_features(offer: Offer) -> None:
    choices.get(offer.columns)
    others = [name for name in offer.kinds if name not in offer.barred]
    tie = widgets.tie(offer.columns, offer.features, others)
    n_features = len(offer.features)
    title = f"Features ({n_features})" if n_features > _FEATURES_IN_VIEW else "Features"
    st.multiselect(
        f"{title}: from what (x)", others, offer.features, placeholder="None: just the mean", **tie
    )


def _choose_solver(offer: Offer) -> None:
    solvers, exact = solvers_for(offer.family), offer.family.exact_solver
    titles = {name: each.title for name, each in solvers.items()}
    titles[exact] = f"Exact ({titles[exact]})" if solvers[exact].is_iterative else "Exact"
    widgets.select("Solver", offer.solvers.among(titles))
