"""The fields of each kind of step. Each form gives a way to read it, and a line of Markdown."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from core.spelling import sorted_levels
from core.steps import (
    AddRow,
    Baseline,
    Cut,
    Derive,
    Fill,
    Keep,
    MeanAcross,
    Merge,
    Rename,
    Step,
    check_numbers,
    name_in_formula,
    named_formula,
    number_as_formula,
    typed_cuts,
)
from core.tables import Table, column_kind, open_questions, written_number

from ...kit import markdown, show

Form = tuple[Callable[[], Step], str]

_MOST_LEVELS, _MOST_FIELDS = 1_000, 100
_SUITS = {
    "cut": ("number", "numbers"),
    "merge": ("category", "categories"),
    "baseline": ("category", "categories"),
}
_FORMULAS = (
    'Such as `weight / 1000`, `mpg > median(mpg)` or `ifelse(type == "prof", 1, 0)`. A name with '
    "spaces goes in `` `backticks` ``."
)
_FUNCTIONS = (
    "`+ - * / ^ %`, `< <= > >= == !=`, `and`, `or`, `not`, `x in (1, 2)`  \n"
    "`log log10 log2 exp sqrt abs round floor ceil sin cos logistic ifelse missing`  \n"
    "`mean sd var median quantile min max sum count mode`  \n"
    "`lag diff cumsum row()`, `year quarter month day weekday hour`"
)


def choose_column(step: Any, frame: pd.DataFrame, key: str) -> Step | None:
    """Ask for a step's column before its form, whose fields depend on the column."""
    if not hasattr(step, "column"):
        return step
    kind, words = _SUITS.get(step.code, ("", ""))
    names = [name for name, each in frame.items() if kind in ("", column_kind(each))]
    names = [name for name in names if name not in open_questions(frame)]
    if step.code == "fill":
        names, words = [n for n in names if n == step.column or frame[n].hasnans], "gaps"
    if not names:
        show.caption(f"No column has {words}.")
        return None
    start = names.index(step.column) if step.column in names else 0
    return replace(step, column=st.selectbox("Column", names, start, key=f"{key} of", width=300))


def _text(label: str, value: str, key: str, **more: Any) -> Callable[[], str]:
    st.text_input(label, value, key=f"{key} {label}", **more)
    return lambda: st.session_state[f"{key} {label}"].strip()


def _whole(label: str, value: int, key: str, lowest: int, highest: int) -> Callable[[], int]:
    value = min(max(value, lowest), highest)
    st.number_input(label, lowest, highest, value, key=f"{key} {label}", required=True, width=150)
    return lambda: st.session_state[f"{key} {label}"]


def _checked(formula: str, table: Table) -> str:
    return check_numbers(formula, list(table.frame), table.settled)


def _derive(step: Derive, table: Table, key: str) -> Form:
    name = _text("Name", step.name, key, width=190, placeholder="As the formula")
    formula = _text("Formula", step.formula, key, help=_FUNCTIONS)

    def read() -> Derive:
        own_name, right_side = named_formula(formula(), list(table.frame))
        return Derive(name() or own_name, _checked(right_side, table))

    return read, _FORMULAS


def _mean_across(step: MeanAcross, table: Table, key: str) -> Form:
    name = _text("Name", step.name, key, width=150)
    columns = number_columns("The mean of", table.frame, key, step.columns)
    fewest = _whole("Values needed (0: all)", step.fewest, key, 0, 2_000)
    advice = "Each row’s mean across the columns. A row with too few values gets none."
    return lambda: MeanAcross(name(), columns(), fewest()), advice


def number_columns(
    label: str, frame: pd.DataFrame, key: str, chosen: Sequence[str] = ()
) -> Callable[[], tuple[str, ...]]:
    names = [name for name, each in frame.items() if column_kind(each) == "number"]
    start, key = [name for name in chosen if name in names], f"{key} {label}"
    st.multiselect(label, names, start, key=key, placeholder="Columns of numbers")
    return lambda: (*st.session_state[key],)


def _keep(step: Keep, table: Table, key: str) -> Form:
    formula = _text("Keep the rows where", step.formula, key, help=_FUNCTIONS)
    advice = 'Such as `` `Sale Condition` == "Normal" and area < 4000 ``.'
    return lambda: Keep(_checked(formula(), table)), advice


def _rename(step: Rename, table: Table, key: str) -> Form:
    name = _text("New name", step.name, key)
    return lambda: replace(step, name=name()), "The model follows the column to its new name."


def _cut(step: Cut, table: Table, key: str) -> Form:
    name = _text("Name", step.name or f"{step.column} group", key, width=220)
    groups = _whole("Equal groups", step.groups, key, 2, 50)
    written = "; ".join(written_number(edge, table.settled) for edge in step.edges)
    edges = _text("Or cut at", written, key, placeholder="18, 40, 65")

    def read() -> Cut:
        return Cut(step.column, name(), groups(), typed_cuts(edges(), table.settled))

    return read, "A value on a cut goes into the bin above it."


def _merge(step: Merge, table: Table, key: str) -> Form:
    levels = sorted_levels(table.frame[step.column])[:_MOST_LEVELS]
    chosen = [level for level in step.levels if level in levels]
    st.multiselect("Levels", levels, chosen, key=f"{key} levels", placeholder="None by name")
    fewest = _whole("And those under", step.fewest, key, 0, 10**9)
    name = _text("Into", step.name, key, width=150)
    advice = "“And those under” takes every level with fewer rows than that."
    return lambda: Merge(
        step.column, name(), (*st.session_state[f"{key} levels"],), fewest()
    ), advice


def _baseline(step: Baseline, table: Table, key: str) -> Form:
    levels = sorted_levels(table.frame[step.column])[:_MOST_LEVELS]
    start = levels.index(step.name) if step.name in levels else 0
    st.selectbox("Level", levels, start, key=f"{key} level", width=300)
    advice = "The other levels are compared with this one."
    return lambda: replace(step, name=st.session_state[f"{key} level"] or ""), advice


def _fill(step: Fill, table: Table, key: str) -> Form:
    summary = "mode" if column_kind(table.frame[step.column]) == "category" else "median"
    usual = step.formula or f"{summary}({name_in_formula(step.column)})"
    formula = _text("Fill with", usual, key, help=_FUNCTIONS)
    advice = (
        'Any formula: a mean, `0`, `"None"`. A filled feature makes a fit look surer than it is, '
        "and a row whose target was filled is not fitted."
    )

    def read() -> Fill:
        is_number = column_kind(table.frame[step.column]) == "number"
        text = number_as_formula(formula(), table.settled) if is_number else formula()
        return Fill(step.column, _checked(text, table))

    return read, advice


def _add_row(step: AddRow, table: Table, key: str) -> Form:
    fields, cells = {}, dict(step.cells)
    for at, name in enumerate([*dict.fromkeys([*table.frame.columns[:_MOST_FIELDS], *cells])]):
        st.text_input(markdown(name), cells.get(name, ""), key=f"{key} {at}", width=150)
        fields[name] = f"{key} {at}"

    advice = (
        "Write values as your file does. Empty cells are missing. Earlier steps are not applied "
        "to the new row."
    )

    def read() -> AddRow:
        typed = ((name, st.session_state[field].strip()) for name, field in fields.items())
        return AddRow(tuple(cell for cell in typed if cell[1]))

    return (
        read,
        advice,
    )


FORMS: dict[str, Callable[[Any, Table, str], Form]] = {
    "column": _derive,
    "keep": _keep,
    "rename": _rename,
    "cut": _cut,
    "merge": _merge,
    "baseline": _baseline,
    "fill": _fill,
    "add": _add_row,
    "mean": _mean_across,
}
