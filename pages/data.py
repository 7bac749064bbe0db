"""Data: a first look at the table, and ways to explore it, change it, split it or make it up."""

import streamlit as st

from core.wording import counted
from pages._ui.kit import show, widgets
from pages._ui.shell.frame import open_page
from pages._ui.state import settings
from pages._ui.views.data import explore, file_options, holding_back, sheets, simulate, steps, table

VIEWS = {
    "table": table.first_look,
    "explore": explore.explore,
    "steps": steps.step_list,
    "test": holding_back.test_set,
    "simulate": simulate.simulate,
}

bench = open_page("Data", "Pick an example, or drop your own file anywhere on the page.")
source = bench.source
file_options.refused_file()
sheets.choose_sheet(bench)

n_rows, n_columns = source.original.frame.shape
size = f"{counted(n_rows, 'row')}, {counted(n_columns, 'column')}"
if excluded := n_rows - len(source.before.frame):
    size += f"; {counted(excluded, 'row')} excluded"
if taken := len(source.prepared.plan.steps):
    size += f"; {counted(taken, 'step')}"
with st.container(horizontal=True, vertical_alignment="center"):
    view = widgets.views(settings.DATA_VIEW)
    show.titled(source.title, f"({size})")
if source.example and view == "table":
    show.sentence(source.example.teaches)
if failure := source.prepared.failure:
    show.warning(failure)

VIEWS[view](bench)

if source.example:
    show.caption(f"{source.example.credit} Licence: {source.example.licence}.")
