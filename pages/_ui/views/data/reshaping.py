"""Stacking and summarising. Their rows are new ones, so the result is a data set of its own."""

from collections.abc import Callable
from pathlib import PurePath

import pandas as pd
import streamlit as st

from core import InputError
from core.export import plain_file, with_work
from core.steps import SUMMARIES, Reshaped, stack_columns, summarise
from core.structure import NO_TIME
from core.tables import ReadOptions

from ...state import File, Source, choices, menu, settings, sources
from .step_forms import number_columns

_AFTERWARDS = (
    "The result opens as a new data set, made once from all the rows as they are now. This one "
    "stays in the menu."
)


def reshape(kind: str, source: Source, frame: pd.DataFrame) -> None:
    key = f"{kind} {source.table.digest}"
    with st.form(key, border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            make, ending, advice = _FORMS[kind](frame, key)
            name = f"{PurePath(source.title).stem[:80]}, {ending}.csv"
            st.form_submit_button("Make it", type="primary", on_click=_open, args=(make, name))
        st.caption(f"{advice} {_AFTERWARDS}")


def _stack(frame: pd.DataFrame, key: str) -> tuple[Callable[[], Reshaped], str, str]:
    columns = number_columns("Stack these columns", frame, key)
    fields = {"Their names go in": "Group", "Their values go in": "Value"}
    for label, usual in fields.items():
        st.text_input(label, usual, 200, key=f"{key} {label}", width=150)

    def make() -> Reshaped:
        group, value = (st.session_state[f"{key} {label}"] for label in fields)
        return stack_columns(frame, columns(), group, value)

    return make, "stacked", "For a column to each group or occasion: every value gets its own row."


def _summarise(frame: pd.DataFrame, key: str) -> tuple[Callable[[], Reshaped], str, str]:
    st.multiselect("For each", [*frame], key=f"{key} by", placeholder="Group", width=220)
    st.selectbox("Find the", SUMMARIES, 0, SUMMARIES.__getitem__, key=f"{key} how", width=120)
    columns = number_columns("Of", frame, key)

    def make() -> Reshaped:
        by, how = st.session_state[f"{key} by"], st.session_state[f"{key} how"]
        return summarise(frame, by, columns(), how)

    return make, "by group", "Every group gets one row. Missing values are passed over."


def _open(make: Callable[[], Reshaped], name: str) -> None:
    try:
        made = make()
        content, options, edits = plain_file(made.frame, ReadOptions())
        model = {
            settings.TARGET.name: [made.target],
            settings.FEATURES.name: made.features,
            settings.COUNTS.name: [NO_TIME],  # a group's size is no frequency of its mean
        }
        sources.add_upload(
            File(name, content), with_work(menu.carried_along() | model, options, edits)
        )
    except InputError as error:
        choices.warn(f"Nothing was made. {error}")


_FORMS = {"stack": _stack, "summarise": _summarise}
