"""Changing a column's type, and a category's baseline."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core.spelling import sorted_levels
from core.tables import COLUMN_TYPES, Table, column_kind, restated

from ...kit import widgets
from ...state import Workbench, derived, pin_columns, pin_family, settings, sources
from .file_options import reread

_MOST_LEVELS = 500


def column_controls(bench: Workbench) -> None:
    source, frame = bench.source, bench.table.frame
    with st.container(horizontal=True):
        name = widgets.select("Column", settings.COLUMN.among(list(frame)), width=240)
        kind = column_kind(frame[name])
        if source.file:
            st.selectbox(
                "Read it as",
                list(COLUMN_TYPES),
                list(COLUMN_TYPES).index(kind),
                format_func=COLUMN_TYPES.__getitem__,
                width=200,
                **widgets.bound("column type", kind, partial(_retype, bench, name), name),
            )
        if kind == "category" and 1 < len(levels := _levels(source.table, name)) <= _MOST_LEVELS:
            st.selectbox(
                "Baseline level",
                levels,
                help="The other levels are compared with this one.",
                width=240,
                **widgets.bound(
                    "baseline", levels[0], partial(_rebase, bench, name), (name, levels)
                ),
            )


def _retype(bench: Workbench, name: str, kind: str) -> None:
    pin_columns(bench)
    types = dict(sources.chosen_options().column_types) | {name: kind}
    table = reread(bench.source, column_types=tuple(types.items()))
    if table and kind == "number":  # what was typed as a label is now a number in the file's style
        edits = sources.chosen_edits()
        cells = tuple(
            (row, column, text and ((column == name and restated(text, table.settled)) or text))
            for row, column, text in edits.cells
        )
        sources.store(replace(edits, cells=cells))


def _rebase(bench: Workbench, name: str, level: str) -> None:
    pin_family(bench)
    edits = sources.chosen_edits()
    baselines = dict(edits.baselines) | {name: level}
    sources.store(replace(edits, baselines=tuple(baselines.items())))


@derived()
def _levels(table: Table, name: str) -> tuple[str, ...]:
    return sorted_levels(table.frame[name])
