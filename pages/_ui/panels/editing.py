"""Changing the table by hand: cells, excluded rows, column types and baselines."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal

import pandas as pd
import streamlit as st

from core import InputError, ReadOptions, Table
from core.design import ModelSpec, row_numbers, sorted_levels
from core.tables import COLUMN_TYPES, Edits, column_kind

from .. import choices, sources, widgets
from ..memo import derived
from ..sources import Source
from ..workbench import Workbench
from .reading import reread

_CELLS_ON_A_PAGE = 20_000
_MOST_LEVELS = 500
_EDITOR_COUNT = "editor count"


def row_editor(source: Source) -> None:
    """The preview. Excluded rows stay in view, unticked, so that they can be brought back."""
    edits = sources.stored(Edits, "edits")
    with_all_rows = replace(edits, excluded_rows=(), baselines=())
    frame = sources.edited(source.original, with_all_rows).frame
    height = min(max(_CELLS_ON_A_PAGE // frame.shape[1], 10), 1000)
    grid, controls = st.container(), st.container(horizontal=True, vertical_alignment="center")
    with controls:
        st.caption(
            "Double-click a cell to edit it; untick a row to exclude it. The file stays as it is."
        )
        first = 1
        if len(frame) > height:
            first = widgets.number(
                "First row shown", "first_row", 1, 1, len(frame), step=height, width=170
            )
        if edits != Edits():
            st.button("Undo all edits", on_click=_change, args=(source, Edits()))
    page = frame.iloc[first - 1 : first - 1 + height]
    key = f"editor {source.table.digest} {first} {st.session_state.get(_EDITOR_COUNT, 0)}"
    shown, columns = _editable(page, edits)
    grid.data_editor(
        shown,
        column_config=columns,
        hide_index=True,
        disabled=["row"],
        height=min(38 + 35 * len(page), 283),
        key=key,
        on_change=partial(_take_edits, source, page, key),
    )


def column_controls(bench: Workbench) -> None:
    source, frame = bench.source, bench.table.frame
    with st.container(horizontal=True):
        name = widgets.select("Column", "column", list(frame), width=240)
        kind = column_kind(frame[name])
        if source.file:
            st.selectbox(
                "Read it as",
                list(COLUMN_TYPES),
                list(COLUMN_TYPES).index(kind),
                format_func=COLUMN_TYPES.__getitem__,
                width=200,
                **widgets.bound("column type", kind, partial(_retype, bench, name)),
            )
        if kind == "category" and 1 < len(levels := _levels(source.table, name)) <= _MOST_LEVELS:
            st.selectbox(
                "Baseline level",
                levels,
                help="The other levels are compared with this one.",
                width=240,
                **widgets.bound("baseline", levels[0], partial(_rebase, source, name)),
            )


def _editable(page: pd.DataFrame, edits: Edits) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Columns go by position, so that no name of the user's can clash with ours or Streamlit's."""
    shown = {"use": ~page.index.isin(edits.excluded_rows), "row": row_numbers(page.index)}
    columns: dict[str, Any] = {
        "use": st.column_config.CheckboxColumn("Use", pinned=True, width=62),
        "row": st.column_config.NumberColumn(
            "Row", pinned=True, width=40 + 7 * len(str(page.index[-1]))
        ),
    }
    for position, (name, column) in enumerate(page.items()):
        # All as text: a number cell would drop 22,000 or 23,5 without a word.
        is_number = column_kind(column) == "number"
        texts = column.map(choices.as_text, "ignore") if is_number else column
        shown[f"c{position}"] = texts.astype("str")
        align: Literal["left", "right"] = "right" if is_number else "left"
        columns[f"c{position}"] = st.column_config.TextColumn(name, alignment=align)
    return pd.DataFrame(shown, index=page.index).reset_index(drop=True), columns


def _take_edits(source: Source, page: pd.DataFrame, key: str) -> None:
    edits = sources.stored(Edits, "edits")
    cells = {(row, column): text for row, column, text in edits.cells}
    excluded = set(edits.excluded_rows)
    for position, changes in st.session_state[key]["edited_rows"].items():
        row = int(page.index[int(position)])
        for column, value in changes.items():
            if column == "use":
                excluded = excluded - {row} if value else excluded | {row}
            else:
                cells[row, page.columns[int(column[1:])]] = (
                    None if value is None else choices.as_text(value)
                )
    typed = tuple((row, column, text) for (row, column), text in cells.items())
    _change(source, replace(edits, cells=typed, excluded_rows=tuple(sorted(excluded))))


def _change(source: Source, edits: Edits) -> None:
    try:
        sources.edited(source.original, edits)
    except InputError as error:
        choices.warn(f"That edit was not made. {error}")
        # A new editor drops the refused value from view.
        st.session_state[_EDITOR_COUNT] = st.session_state.get(_EDITOR_COUNT, 0) + 1
    else:
        sources.store("edits", edits)


def _retype(bench: Workbench, name: str, kind: str) -> None:
    source = bench.source
    if isinstance(bench.model, ModelSpec):  # the starting model goes by type, and would change
        choices.put("target", bench.model.target)
        choices.put("features", bench.model.features)
    types = dict(sources.stored(ReadOptions, "reading").column_types) | {name: kind}
    _rebase(source, name, None)
    reread(source, column_types=tuple(types.items()))


def _rebase(source: Source, name: str, level: str | None) -> None:
    edits = sources.stored(Edits, "edits")
    others = [(column, first) for column, first in edits.baselines if column != name]
    _change(source, replace(edits, baselines=(*others, *([(name, level)] if level else []))))


@derived()
def _levels(table: Table, name: str) -> tuple[str, ...]:
    return sorted_levels(table.frame[name])
