"""Playground: least squares by hand, with a line and points to drag."""

import streamlit as st

from pages._ui.panels import playground
from pages._ui.shell import open_page

bench = open_page("Playground", "Make the squares as small as you can.")

with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
    start, design = playground.choose_start(bench)
    tool, reveal = playground.choose_tool(start)
    playground.actions(start)

playground.board(start, tool, reveal)
playground.about_the_data(bench, start, design)
playground.explanation()
