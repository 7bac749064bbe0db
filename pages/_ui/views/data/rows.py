"""Editing cells and excluding rows, and withdrawing any one of those edits."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal

import pandas as pd
import streamlit as st

from core import InputError
from core.design import row_numbers
from core.rounding import rounded_for_reading
from core.steps import AddRow
from core.tables import Edits, Table, column_kind, rows_sorted_by, with_typed_cell, written_number

from ...browser import run_script
from ...kit import widgets
from ...state import Workbench, address, choices, derived, pin_family, settings, sources

Cells = dict[tuple[int, str], Any]  # by position, and by the grid's name for a column

_CELLS_ON_A_PAGE = 20_000
_IN_GRID = "cells in the grid of rows"
_sorted_rows = derived(entries=2)(rows_sorted_by)


def row_editor(bench: Workbench) -> None:
    """Draw the rows for editing. Excluded ones stay in view, unticked, to be brought back."""
    source, edits = bench.source, sources.chosen_edits()
    table = sources.edited(source.original, replace(edits, excluded_rows=(), baselines=()))
    n_rows, n_columns = table.frame.shape
    height = min(max(_CELLS_ON_A_PAGE // n_columns, 10), 1000)
    grid, controls = st.container(), st.container(horizontal=True, vertical_alignment="center")
    with controls:
        advice = (
            "Double-click a cell to edit it; untick a row to exclude it. The file stays as it is."
        )
        if address.omits_some():
            advice += " The edits are too many for a link: share a workspace."
        st.caption(advice)
        order = _sort_controls(table)
        first = 1
        if n_rows > height:
            first = widgets.number(
                "First row shown", settings.FIRST_ROW.between(1, n_rows), step=height, width=170
            )
        page = table.frame.loc[order[first - 1 : first - 1 + height]]
        readable = _readable(page, edits)
        if not readable.equals(page) and widgets.toggle("Every digit", settings.EVERY_DIGIT):
            readable = page
        if edits != Edits():
            _withdrawal_controls(edits)
    # The grid keeps its place for as long as its key and cells stay the same. It shows its own
    # edits on top of those cells.
    key = widgets.key_for("grid of rows", _content(source.original, page, edits))
    if key not in st.session_state:  # it is new, or was out of view
        whole, _ = _editable(table, page, edits)
        st.session_state[_IN_GRID] = *_editable(table, readable, edits), whole, {}
    shown, columns, whole, taken = st.session_state[_IN_GRID]
    grid.data_editor(
        shown,
        column_config=columns,
        hide_index=True,
        disabled=["row"],
        num_rows="add",  # this turns off the grid's own sorting, which puts 100 before 20
        height=min(38 + 35 * (len(page) + 1), 283),
        key=key,
        on_change=partial(_take_edits, bench, page, shown, whole, key, taken),
    )
    sorting = choices.get(settings.SORT_BY), choices.get(settings.SORT_DOWN)
    place = f"{source.file.digest if source.file else source.original.digest} {first} {sorting}"
    run_script("grid", {"key": key, "rows": place}, {})


def _sort_controls(table: Table) -> pd.Index:
    """Draw the controls for sorting, and return the rows' labels in that order."""
    orders = {"": "In the order of the file"} | {name: f"Sorted by {name}" for name in table.frame}
    name = widgets.select(
        "Sort the rows", settings.SORT_BY.among(orders), label_visibility="collapsed", width=230
    )
    if not name:
        return table.frame.index
    return _sorted_rows(table, name, widgets.toggle("Largest first", settings.SORT_DOWN))


def _content(original: Table, page: pd.DataFrame, edits: Edits) -> object:
    return original, tuple(page.index), edits, choices.get(settings.EVERY_DIGIT)


def _readable(page: pd.DataFrame, edits: Edits) -> pd.DataFrame:
    """Return the page with the digits that matter. What the user typed keeps all of its own."""
    readable = page.copy()
    for name, column in page.select_dtypes("floating").items():
        is_typed = page.index.isin([row for row, edited, _ in edits.cells if edited == name])
        readable[name] = column.where(is_typed, rounded_for_reading(column))
    return readable


def _editable(
    table: Table, page: pd.DataFrame, edits: Edits
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Return the page of rows as the grid shows it, and the settings of its columns.

    Columns go by position, so that no name of the user's can clash with ours or Streamlit's.
    """
    shown = {"use": ~page.index.isin(edits.excluded_rows), "row": row_numbers(page.index)}
    columns: dict[str, Any] = {
        "use": st.column_config.CheckboxColumn("Use", pinned=True, width=62),
        "row": st.column_config.NumberColumn(
            "Row", pinned=True, width=40 + 7 * len(str(page.index.max()))
        ),
    }
    written = partial(written_number, settled=table.settled)
    for position, (name, column) in enumerate(page.items()):
        # All as text: a number cell would drop 22,000 or 23,5 without a word.
        is_number = column_kind(column) == "number"
        texts = column.map(written, "ignore") if is_number else column
        shown[f"c{position}"] = texts.astype("str")
        align: Literal["left", "right"] = "right" if is_number else "left"
        columns[f"c{position}"] = st.column_config.TextColumn(name, alignment=align)
    return pd.DataFrame(shown, index=page.index).reset_index(drop=True), columns


def _take_edits(
    bench: Workbench,
    page: pd.DataFrame,
    shown: pd.DataFrame,
    whole: pd.DataFrame,
    key: str,
    taken: Cells,
) -> None:
    """Keep the cells that were edited. One that is refused does not hold up the others.

    Each time, the grid sends all the cells that differ from those `shown`. The ones that were
    `taken` already may have been undone since, and one that is no longer sent was put back. A cell
    that reads as it was shown has its `whole` value, with every digit.
    """
    state = st.session_state[key]
    sent = {
        (int(position), column): value
        for position, changes in state["edited_rows"].items()
        for column, value in changes.items()
    }
    if sent == taken and not state["added_rows"]:
        return
    original, edits, refusals = bench.source.original, sources.chosen_edits(), []
    pin_family(bench)
    changed = {cell: shown.at[cell] for cell in taken if cell not in sent}
    changed |= {cell: value for cell, value in sent.items() if (cell, value) not in taken.items()}
    for (position, column), value in changed.items():
        row = int(page.index[position])
        if value == shown.at[position, column]:
            value = whole.at[position, column]
        try:
            if column == "use":
                edits = edits.with_row(row, value, len(original.frame))
            else:
                name, text = page.columns[int(column[1:])], "" if pd.isna(value) else str(value)
                edits = with_typed_cell(original, edits, row, name, text)
        except InputError as error:
            refusals.append(error)
    taken.clear()
    taken.update(sent)
    sources.store(edits)
    if rows := sorted({int(page.index[position]) + 1 for position, _ in changed}):
        edited = f"row {rows[0]:,}" if len(rows) == 1 else f"{len(rows):,} rows"
        choices.name_action(f"the edit of {edited}")
    # A new grid drops a refused value, or an added row, from view.
    is_in_step = not (refusals or state["added_rows"])
    widgets.now_holds(key, _content(original, page, edits) if is_in_step else None)
    if any(set(row) - {"use"} for row in state["added_rows"]):
        choices.warn("Rows beyond the table’s end were not taken. Add them under Steps.")
    elif state["added_rows"]:
        choices.put(settings.DATA_VIEW, "steps")
        choices.put(settings.STEP_KIND, AddRow.code)
    if refusals:
        more = f" Nor were {len(refusals) - 1:,} more." if len(refusals) > 1 else ""
        choices.warn(f"That edit was not made. {refusals[0]}{more}")


def _withdrawal_controls(edits: Edits) -> None:
    words: dict[Edits, str] = {}
    for cell in reversed(edits.cells):
        words[Edits(cells=(cell,))] = f"Row {cell[0] + 1:,}, {cell[1]}: {cell[2] or 'emptied'}"
    for row in edits.excluded_rows:
        words[Edits(excluded_rows=(row,))] = f"Row {row + 1:,}: excluded"
    for name, level in dict(edits.baselines).items():
        moves = tuple(each for each in edits.baselines if each[0] == name)
        words[Edits(baselines=moves)] = f"Baseline of {name}: {level}"
    st.selectbox(
        "Withdraw one edit",
        list(words),
        None,
        format_func=words.__getitem__,
        placeholder="Withdraw one edit…",
        label_visibility="collapsed",
        width=250,
        **widgets.bound("withdrawal", None, _withdraw, words),
    )
    st.button("Withdraw all edits", on_click=choices.forget, args=(settings.EDITS,))


def _withdraw(one: Edits | None) -> None:
    sources.store(sources.chosen_edits().without(one or Edits()))
