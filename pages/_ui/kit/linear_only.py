"""What a view of plain least squares says when the sidebar holds something else."""

import streamlit as st

from core.design import ModelSpec

from ..state import Workbench, menu, notes_on
from . import show


def exact_fit_notes(bench: Workbench) -> None:
    left_out = f"This is the plain fit: the sidebar’s {bench.penalty_kind} penalty is left out."
    show.notes(
        [*[left_out] * bool(bench.penalty_kind), *bench.with_reading(notes_on(bench.exact_fit))]
    )


def leads_elsewhere(spec: ModelSpec, reason: str) -> bool:
    """If the model has no Gaussian noise, say why that matters here, and offer ways on."""
    if spec.family.is_least_squares:
        return False
    show.notes([reason])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link("pages/logistic.py", label="Go to Logistic", icon=":material/arrow_forward:")
        st.button("Use a linear example", on_click=menu.suggest_example, args=("engel", {}))
    return True
