"""What a view of plain least squares says when the sidebar holds something else."""

import streamlit as st

from ..state import menu
from ..state.workbench import Workbench
from . import show


def exact_fit_notes(bench: Workbench) -> None:
    left_out = (
        f"This is plain least squares: the sidebar’s {bench.penalty_kind} penalty is left out."
    )
    show.notes([*[left_out] * bool(bench.penalty_kind), *bench.table.notes, *bench.exact_fit.notes])


def lead_elsewhere(reason: str) -> None:
    show.notes([reason])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link("pages/logistic.py", label="Go to Logistic", icon=":material/arrow_forward:")
        st.button("Use a linear example", on_click=_open_linear_example)


def _open_linear_example() -> None:
    menu.open_example("engel", {})
