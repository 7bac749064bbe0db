"""What a view that is about least squares offers when the model is logistic."""

import streamlit as st

from .. import show, sources


def lead_elsewhere(reason: str) -> None:
    show.notes([reason])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link("pages/logistic.py", label="Go to Logistic", icon=":material/arrow_forward:")
        st.button("Use a linear example", on_click=_open_linear_example)


def _open_linear_example() -> None:
    sources.switch_to("example", "engel", {})
