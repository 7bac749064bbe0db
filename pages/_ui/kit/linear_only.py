"""What a view of plain least squares says when the sidebar holds something else."""

import streamlit as st

from core.design import ModelSpec

from ..state import Workbench, choices, menu, notes_on, settings
from . import show


def exact_fit_notes(bench: Workbench) -> None:
    """Show the notes on the fit with no penalty, and say so if the sidebar has one."""
    notes = bench.with_reading(notes_on(bench.exact_fit))
    if kind := bench.penalty_kind:
        notes.insert(0, f"This is the plain fit: the sidebar’s {kind} penalty is left out.")
    show.notes(notes)


def leads_elsewhere(spec: ModelSpec, reason: str) -> bool:
    """If the model has no Gaussian noise, say why that matters here, and offer ways on."""
    if spec.family.is_least_squares:
        return False
    show.notes([reason])
    with st.container(horizontal=True, vertical_alignment="center"):
        page = "Logistic" if spec.family.has_classes else "Descent"
        st.page_link(
            f"pages/{page.lower()}.py", label=f"Go to {page}", icon=":material/arrow_forward:"
        )
        st.button("Use a linear example", on_click=menu.suggest_example, args=("engel", {}))
    return True


def needs_terms(spec: ModelSpec, reason: str) -> bool:
    """If the model is a typed curve, say why that matters here, and offer ways on."""
    if not spec.curve:
        return False
    show.notes([reason])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Use a straight line instead", on_click=_straighten, args=(spec,))
        st.page_link("pages/fit.py", label="Back to the curve, on Fit")
    return True


def _straighten(spec: ModelSpec) -> None:
    choices.put(settings.CURVE, "")
    choices.put(settings.FEATURES, spec.features)
    choices.name_action("the change to a straight line")
