"""The notes on the sidebar's model, with the buttons that act on them."""

import streamlit as st

from ..kit import show
from ..state import Workbench, choices, settings


def model_notes(bench: Workbench) -> None:
    show.notes(bench.notes)
    robust = not bench.unheeded_groups and bench.robust_errors  # they have a button of their own
    can_search = bench.start_note and bench.spec.terms and not bench.spec.curve
    if not (robust or can_search):
        return
    with st.container(horizontal=True):
        if robust:
            st.button("Use robust errors", on_click=choices.put, args=(settings.ERRORS, "auto"))
        if can_search and st.button("Search for features"):
            choices.put(settings.COMPARE, "select")
            st.switch_page("pages/compare.py")
