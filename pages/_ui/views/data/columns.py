"""Changing a column's type, what counts as missing in it, and a category's baseline."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core.spelling import sorted_levels, tidy
from core.steps import Baseline
from core.tables import COLUMN_TYPES, Table, column_kind, restated

from ...kit import widgets
from ...state import Workbench, choices, derived, pin_columns, pin_family, settings, sources
from . import steps

_MOST_LEVELS = 500


def column_controls(bench: Workbench) -> None:
    """Draw the controls for one column, by its name after the steps.

    Only the file's own columns can be read another way.
    """
    source, frame = bench.source, bench.source.table.frame
    in_file = {
        now: name for name, now in source.prepared.plan.names_now(source.before.frame).items()
    }
    with st.container(horizontal=True):
        name = widgets.select("Column", settings.COLUMN.among(list(frame)), width=240)
        if source.file and name in in_file:
            _type_control(bench, in_file[name])
            _missing_control(bench, in_file[name])
        is_category = column_kind(frame[name]) == "category"
        if is_category and 1 < len(levels := _levels(source.table, name)) <= _MOST_LEVELS:
            st.selectbox(
                "Baseline level",
                levels,
                help="The other levels are compared with this one.",
                width=240,
                **widgets.bound(
                    "baseline", levels[0], partial(_rebase, bench, name), (name, levels)
                ),
            )


def _type_control(bench: Workbench, name: str) -> None:
    kind = column_kind(bench.source.before.frame[name])
    read_as = dict(bench.source.original.settled.column_types).get(name, kind)
    st.selectbox(
        "Read it as",
        list(COLUMN_TYPES),
        list(COLUMN_TYPES).index(read_as),
        format_func=COLUMN_TYPES.__getitem__,
        width=270,
        **widgets.bound("column type", read_as, partial(_retype, bench, name), name),
    )


def _missing_control(bench: Workbench, name: str) -> None:
    table = bench.source.original
    missing = list(dict(table.settled.missing).get(name, ()))
    levels = (
        _levels(table, name)[:_MOST_LEVELS] if column_kind(table.frame[name]) == "category" else ()
    )
    offered = list(dict.fromkeys([*missing, *levels]))
    st.multiselect(
        "Counts as missing",
        offered,
        missing,
        placeholder="Only empty cells",
        accept_new_options=True,
        help="Remove NA where it is an answer, or type a code such as -999.",
        width=240,
        **widgets.bound("missing", missing, partial(_mark_missing, bench, name), (name, offered)),
    )


def _mark_missing(bench: Workbench, name: str, texts: list[str]) -> None:
    pin_columns(bench)
    missing = dict(sources.chosen_options().missing) | {name: tuple(map(tidy, texts))}
    sources.reread(bench.source, missing=tuple(missing.items()))


def _retype(bench: Workbench, name: str, kind: str) -> None:
    pin_columns(bench)
    types = dict(sources.chosen_options().column_types) | {name: kind}
    table = sources.reread(bench.source, column_types=tuple(types.items()))
    if table and column_kind(table.frame[name]) == "number":
        # What was typed as a label is now a number in the file's style.
        edits = sources.chosen_edits()
        cells = tuple(
            (row, column, text and ((column == name and restated(text, table.settled)) or text))
            for row, column, text in edits.cells
        )
        sources.store(replace(edits, cells=cells))


def _rebase(bench: Workbench, name: str, level: str) -> None:
    """Make a level the baseline.

    Edits come before the steps, so a column that those made or changed takes one more step.
    """
    pin_family(bench)
    source, plan = bench.source, bench.source.prepared.plan
    if any(action.name == name for action in plan.actions) or level not in _levels(
        source.before, name
    ):
        others = [s for s in plan.steps if not (isinstance(s, Baseline) and s.column == name)]
        if refusal := steps.store(source, [*others, Baseline(name, level)]):
            choices.warn(f"The baseline was not changed. {refusal}")
        return
    sources.store(sources.chosen_edits().with_baselines({name: level}))


@derived()
def _levels(table: Table, name: str) -> tuple[str, ...]:
    return sorted_levels(table.frame[name])
