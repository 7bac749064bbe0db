"""The controls for the target, the features and the solver."""

import streamlit as st

from ...kit import widgets
from ...state import Source, Workbench, choices, course, offer_for, settings, workbench_from
from .course import choose_course
from .rows import choose_errors_and_weights
from .terms import choose_terms

_FEATURES_IN_VIEW = 5


def choose_model(source: Source) -> Workbench:
    if source.prepared.failure:  # the controls would drop choices whose columns are not yet made
        st.caption("The model waits until the steps and the test set can be applied.")
        return workbench_from(source, choices.current())
    offer = offer_for(source, choices.current())
    widgets.select("Target", offer.targets)
    choices.get(offer.columns)
    others = [name for name in offer.kinds if name not in offer.barred]
    tie = widgets.tie(offer.columns, offer.features, others)
    n_features = len(offer.features)
    label = f"Features ({n_features})" if n_features > _FEATURES_IN_VIEW else "Features"
    st.multiselect(label, others, offer.features, placeholder="None: just the mean", **tie)
    if len(offer.families.options or ()) > 1:
        widgets.segments(
            "Regression", offer.families, width="stretch", label_visibility="collapsed"
        )
    if positives := offer.positives:
        is_pair = len(positives.options or ()) == 2
        advice = "The class whose probability is modelled" + (
            "." if is_pair else ", against all the others."
        )
        with st.container(key="inline_class"):
            widgets.select("Class", positives, help=advice)
    choose_terms(offer)
    with st.container(key="inline_solver"):
        if widgets.segments("Penalty", offer.penalties, width="stretch") == "none":
            widgets.select("Solver", offer.solvers)
        else:
            _choose_strength(course.current().convention.takes_inverse(offer.family))
    with st.container(horizontal=True, wrap=False, gap="xsmall", key="doors"):
        choose_errors_and_weights(offer)
        choose_course(offer.family)
    return workbench_from(source, choices.current())


def _choose_strength(is_inverse: bool) -> None:
    def turned(value: float | None) -> float | None:
        if not is_inverse:
            return value
        return float(f"{1 / value:.15g}") if value else None

    def keep(typed: float | None) -> None:
        if is_inverse and typed == 0:
            choices.warn("C = 0 would be an endless penalty, so C is unchanged.")
        else:
            choices.put(settings.LAMBDA, turned(typed))

    strength = choices.get(settings.LAMBDA)
    widgets.optional_number(
        "C, which is 1/λ" if is_inverse else "Penalty λ",
        "lambda",
        turned(strength),
        keep,
        min_value=0.0,
        format="%.4g",
        placeholder="∞, for λ = 0" if is_inverse and strength == 0 else "Automatic",
    )
