"""Playground: least squares by hand, with a line and points to drag."""

import streamlit as st

from pages._ui.shell.frame import open_page
from pages._ui.views.playground import panels

bench = open_page("Playground", "Make the squares as small as you can.").unweighted

with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
    start, design = panels.choose_start(bench)
    tool = panels.choose_tool(start, design)
    panels.actions(start)

panels.board(start, tool)
panels.about_the_data(bench, start, design)
panels.explanation()
