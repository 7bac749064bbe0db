"""The Data page's opening view: the overview, the notes, and the table itself."""

import streamlit as st

from core import InputError
from core.tables import describe_columns, sentences

from ...kit import show
from ...state import Workbench, derived
from . import file_options
from .columns import column_controls
from .overview import other_columns, overview
from .rows import row_editor

_described = derived()(lambda table: describe_columns(table.frame))


def first_look(bench: Workbench) -> None:
    overview(bench)
    _notes(bench)
    other_columns(bench)
    rows, columns, options, paste = st.tabs(
        ["Rows", "Columns", "How it was read", "Paste a table"], key="data tabs", on_change="rerun"
    )
    if rows.open:
        with rows:
            row_editor(bench)
    if columns.open:
        with columns:
            column_controls(bench)
            source = bench.source
            table = source.table if source.prepared.plan.steps else source.before
            show.table(_described(table).rename(columns=str.capitalize))
    if options.open:
        with options:
            file_options.options(bench.source)
    if paste.open:
        with paste:
            file_options.paste_box()


def _notes(bench: Workbench) -> None:
    table = bench.table
    try:
        design = bench.wide_design if bench.penalty_kind else bench.design
        said = bench.with_reading(design.notes, most=None)
        rest = sentences(note for note in table.said if not note.bears_on(bench.file_columns))
        show.notes([*said, *rest])
    except InputError as error:
        show.notes(sentences(table.said))
        if not bench.awaits_answer(error) and not bench.source.prepared.failure:
            show.warning(str(error))
