"""Two states that the user must not mistake for their own fit, each with its way back."""

import json
from dataclasses import replace

import streamlit as st

from core.arrays import Floats
from core.design import CurveDesign, Design
from core.wording import listing

from ..kit import markdown, show
from ..state import Choices, Workbench, choices, settings


def theta_code(design: Design, step: int, working: Floats) -> str:
    """Return a descent's coefficients as text, with the terms that they belong to."""
    return json.dumps([step, [*map(float, working)], _terms_of(design)], ensure_ascii=False)


def with_carried_theta(bench: Workbench) -> Workbench:
    if not (carried := choices.get(settings.THETA)):
        return bench
    step, working, terms = carried
    design = bench.wide_design if bench.penalty_kind == "ridge" else bench.design
    if terms != _terms_of(design) or len(working) != design.n_coefficients:
        choices.forget(settings.THETA)
        choices.warn("The ⟦θ⟧ from Descent was for another model, so this is the exact fit again.")
        return bench
    said = f"This is not the exact fit: it is ⟦θ⟧ after step {step:,} of your descent."
    with st.container(horizontal=True, vertical_alignment="center"):
        show.warning(said)
        st.button("Use the exact fit", on_click=choices.forget, args=(settings.THETA,))
    return replace(bench, carried=(design, working))


def look_at(words: str, changed: Choices) -> None:
    """Show the app as a slip would have it. The way back travels with the choices."""
    now = choices.current()
    names = [name for name in {**now, **changed} if now.get(name) != changed.get(name)]
    before = {name: now[name] for name in names if name in now}
    marks = {name: choices.mark(changed.get(name)) for name in names}
    choices.replace_all(changed)
    choices.name_action(f"the look at {words}")
    choices.put(settings.SLIP, json.dumps([words, before, marks], ensure_ascii=False))


def is_looking_at_slip() -> bool:
    return settings.SLIP.name in choices.current()


def offer_way_back() -> None:
    if not (slip := choices.get(settings.SLIP)):
        return
    words, before, marks = slip
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(markdown(f"You are looking at the model with {words}."), icon=":material/info:")
        if st.button("Back to my model", type="primary"):
            _leave_slip(before, marks)
            st.switch_page("pages/check.py")
        st.button("Keep it", on_click=choices.forget, args=(settings.SLIP,))


def _leave_slip(before: Choices, marks: dict[str, str]) -> None:
    """Take back what the slip set, but for anything that the user has changed since."""
    now = choices.current()
    untouched = [name for name, mark in marks.items() if choices.mark(now.get(name)) == mark]
    if own := [name for name in marks if name not in untouched]:
        choices.warn(f"You changed {listing(own)} meanwhile, so that stays as you left it.")
    choices.discard([*untouched, settings.SLIP.name])
    choices.update({name: before[name] for name in untouched if name in before})
    choices.name_action("the return to your model")


def _terms_of(design: Design) -> list[str]:
    """Return the terms' names, and a mark of the scaling that their coefficients are in."""
    if isinstance(design, CurveDesign):
        mark = choices.mark([design.shape.curve.formula, *map(repr, design.shape.units.tolist())])
        return [design.target.mean_label, *design.labels, mark]
    scales = [value for each in design.encoding.scalings for value in (each.shift, each.scale)]
    units = choices.mark([f"{value:.12g}" for value in (design.target_shift, *scales)])
    return [design.target.mean_label, *design.labels, units]
