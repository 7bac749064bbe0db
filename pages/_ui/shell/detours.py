"""Two states that the user must not mistake for their own fit, each with its way back."""

import json
from dataclasses import replace

import streamlit as st

from core.arrays import Floats
from core.design import Design

from ..kit import markdown, show
from ..state import Choices, Workbench, choices, menu, settings

_LOOKING = "looking at a slip"


def theta_code(design: Design, step: int, estimates: Floats) -> str:
    """Coefficients for Predict and Residuals, for as long as the model has these terms."""
    return json.dumps([step, [*map(float, estimates)], _terms_of(design)], ensure_ascii=False)


def with_carried_theta(bench: Workbench) -> Workbench:
    if not (carried := choices.get(settings.THETA.read_by(_read, None))):
        return bench
    step, estimates, terms = carried
    design = bench.wide_design if bench.penalty_kind == "ridge" else bench.design
    if terms != _terms_of(design) or len(estimates) != design.n_terms:
        choices.forget(settings.THETA)
        choices.warn("The 𝜃 from Descent was for another model, so this is the exact fit again.")
        return bench
    said = f"This is not the exact fit: it is 𝜃 after step {step:,} of your descent."
    with st.container(horizontal=True, vertical_alignment="center"):
        show.warning(said)
        st.button("Use the exact fit", on_click=choices.forget, args=(settings.THETA,))
    return replace(bench, carried=(design, estimates))


def look_at(words: str, changed: Choices) -> None:
    """Show the app as a slip would have it, until the user goes back."""
    st.session_state[_LOOKING] = menu.work().in_use, words, dict(choices.current())
    choices.current().clear()
    choices.current().update(changed)


def offer_way_back() -> None:
    key, words, before = st.session_state.get(_LOOKING, (None, "", {}))
    if key != menu.work().in_use:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(markdown(f"You are looking at the model with {words}."), icon=":material/info:")
        if st.button("Back to my model", type="primary"):
            choices.current().clear()
            choices.current().update(before)
            del st.session_state[_LOOKING]
            st.switch_page("pages/check.py")
        st.button("Keep it", on_click=st.session_state.pop, args=(_LOOKING, None))


def _terms_of(design: Design) -> list[str]:
    return [design.observations.mean_label, *design.labels]


def _read(text: str) -> tuple[int, tuple[float, ...], list[str]]:
    match json.loads(text):
        case [int(step), list(values), list(terms)]:
            if all(type(each) in (int, float) and abs(each) < 1e100 for each in values):
                return step, tuple(map(float, values)), terms
    raise ValueError(text)
