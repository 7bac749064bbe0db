"""Data: a first look at the table, what reading did to it, and ways to overrule that."""

import streamlit as st

from core import InputError
from core.tables import describe_columns, sentences
from core.wording import counted
from pages._ui.kit import show
from pages._ui.shell.frame import open_page
from pages._ui.state import derived
from pages._ui.views.data import file_options, sheets
from pages._ui.views.data.columns import column_controls
from pages._ui.views.data.overview import overview_figures
from pages._ui.views.data.rows import row_editor

bench = open_page("Data", "Pick an example or upload a file in the sidebar, then go to Fit.")
source, table = bench.source, bench.table
file_options.refused_file()
sheets.choose_sheet(bench)

n_rows, n_columns = source.original.frame.shape
size = f"{counted(n_rows, 'row')}, {counted(n_columns, 'column')}"
if excluded := n_rows - len(table.frame):
    size += f"; {counted(excluded, 'row')} excluded"
teaches = f" {source.example.teaches}" if source.example else ""
show.titled(source.title, f"({size}).{teaches}")

overview = derived()(lambda table, *columns: overview_figures(table.frame, *columns))
try:
    panels, left_out = overview(table, bench.spec.target, tuple(bench.spec.features))
    with st.grid(min(len(panels), 4), min_column_width=210, gap="xsmall"):
        for number, panel in enumerate(panels):
            show.chart(panel, f"overview {number}")
    if left_out:
        show.caption(left_out)
    design = bench.wide_design if bench.penalty_kind else bench.design
    said = bench.with_reading(design.notes, most=None)
    rest = sentences(note for note in table.said if not note.bears_on(bench.columns))
    show.notes([*said, *rest])
except InputError as error:
    show.notes(sentences(table.said))
    if not bench.awaits_answer(error):
        show.warning(str(error))

rows, columns, options, paste = st.tabs(
    ["Rows", "Columns", "How it was read", "Paste a table"], key="data tabs", on_change="rerun"
)
if rows.open:
    with rows:
        row_editor(bench)
if columns.open:
    with columns:
        column_controls(bench)
        described = derived()(lambda table: describe_columns(table.frame))(table)
        show.table(described.rename(columns=str.capitalize))
if options.open:
    with options:
        file_options.options(source)
if paste.open:
    with paste:
        file_options.paste_box()

if source.example:
    show.caption(f"{source.example.credit} Licence: {source.example.licence}.")
