"""The fields of each kind of step. Each form gives a way to read it, and a line of Markdown."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from core import InputError
from core.spelling import sorted_levels
from core.steps import AddRow, Cut, Derive, Fill, Keep, Merge, Rename, Step, name_in_formula
from core.tables import column_kind, open_questions

from ...kit import markdown, show
from ...state import as_text

Form = tuple[Callable[[], Step], str]

_MOST_LEVELS, _MOST_FIELDS = 1_000, 100
_SUITS = {"cut": ("number", "numbers"), "merge": ("category", "categories")}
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
    """Outside the form, since its fields depend on the column."""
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


def _derive(step: Derive, frame: pd.DataFrame, key: str) -> Form:
    name = _text("Name", step.name, key, width=190, placeholder="As the formula")
    formula = _text("Formula", step.formula, key, help=_FUNCTIONS)
    return lambda: Derive(name() or formula().replace("`", "")[:60], formula()), _FORMULAS


def _keep(step: Keep, frame: pd.DataFrame, key: str) -> Form:
    formula = _text("Keep the rows where", step.formula, key, help=_FUNCTIONS)
    advice = 'Such as `` `Sale Condition` == "Normal" and area < 4000 ``.'
    return lambda: Keep(formula()), advice


def _rename(step: Rename, frame: pd.DataFrame, key: str) -> Form:
    name = _text("New name", step.name, key)
    return lambda: replace(step, name=name()), "The model follows the column to its new name."


def _cut(step: Cut, frame: pd.DataFrame, key: str) -> Form:
    name = _text("Name", step.name or f"{step.column} group", key, width=220)
    groups = _whole("Equal groups", step.groups, key, 2, 50)
    edges = _text("Or cut at", ", ".join(map(as_text, step.edges)), key, placeholder="18, 40, 65")

    def read() -> Cut:
        typed = edges().replace("−", "-").replace(";", " ").replace(", ", " ").split()
        try:
            return Cut(step.column, name(), groups(), tuple(sorted(map(float, typed))))
        except ValueError:
            raise InputError(
                "Type the cuts like 1.5, 20, 3000, with a space after each comma."
            ) from None

    return read, "A value on a cut goes into the bin above it."


def _merge(step: Merge, frame: pd.DataFrame, key: str) -> Form:
    levels = sorted_levels(frame[step.column])[:_MOST_LEVELS]
    chosen = [level for level in step.levels if level in levels]
    st.multiselect("Levels", levels, chosen, key=f"{key} levels", placeholder="None by name")
    fewest = _whole("And those under", step.fewest, key, 0, 10**9)
    name = _text("Into", step.name, key, width=150)
    advice = "“And those under” takes every level with fewer rows than that."
    return lambda: Merge(
        step.column, name(), (*st.session_state[f"{key} levels"],), fewest()
    ), advice


def _fill(step: Fill, frame: pd.DataFrame, key: str) -> Form:
    summary = "mode" if column_kind(frame[step.column]) == "category" else "median"
    usual = step.formula or f"{summary}({name_in_formula(step.column)})"
    formula = _text("Fill with", usual, key, help=_FUNCTIONS)
    advice = 'Any formula: a mean, `0`, `"None"`. Filled rows make a fit look surer than it is.'
    return lambda: Fill(step.column, formula()), advice


def _add_row(step: AddRow, frame: pd.DataFrame, key: str) -> Form:
    fields, cells = {}, dict(step.cells)
    for at, name in enumerate([*dict.fromkeys([*frame.columns[:_MOST_FIELDS], *cells])]):
        st.text_input(markdown(name), cells.get(name, ""), key=f"{key} {at}", width=150)
        fields[name] = f"{key} {at}"

    def read() -> AddRow:
        typed = ((name, st.session_state[field].strip()) for name, field in fields.items())
        return AddRow(tuple(cell for cell in typed if cell[1]))

    return read, "Empty cells are missing. Earlier steps are not applied to the new row."


FORMS: dict[str, Callable[[Any, pd.DataFrame, str], Form]] = {
    "column": _derive,
    "keep": _keep,
    "rename": _rename,
    "cut": _cut,
    "merge": _merge,
    "fill": _fill,
    "add": _add_row,
}
