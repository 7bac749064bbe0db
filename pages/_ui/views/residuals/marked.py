"""Rows picked out in one residual plot: marked in all, listed, and excluded on request."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from core import InputError
from core.design import named_rows, row_numbers
from core.models import Fit

from ...kit import show
from ...shell.refusals import offer_excluded_rows
from ...state import Workbench, choices, pin_family, sources

_KEY = "marked rows"
_MOST_LISTED = 100


@dataclass(frozen=True, eq=False)
class Marked:
    digest: str  # of the table: the marks outlast a change of model, but not of data
    rows: pd.Index

    def among(self, index: pd.Index) -> pd.Index:
        return self.rows.intersection(index)


def marked_in(bench: Workbench) -> Marked | None:
    marked = st.session_state.get(_KEY)
    if not marked or marked.digest != bench.table.digest:
        return None
    return marked if len(marked.among(bench.fit.fitted.index)) else None


def mark(bench: Workbench, places: pd.DataFrame, extent: dict[str, list[float]]) -> None:
    """Mark the rows whose `places` lie within the extent, on whichever of x and y they have."""
    for axis in places:
        places = places[places[axis].between(*extent[axis])]
    st.session_state[_KEY] = Marked(bench.table.digest, places.index.unique().sort_values())


def offer_to_exclude(bench: Workbench, marked: Marked | None) -> None:
    if not (marked or sources.chosen_edits().excluded_rows):
        return
    rows = marked.among(bench.fit.fitted.index) if marked else pd.Index([])
    with st.container(horizontal=True, vertical_alignment="center"):
        if marked:
            label = f"Exclude {'this row' if len(rows) == 1 else f'these {len(rows):,} rows'}"
            st.button(label, type="primary", on_click=exclude, args=(bench, rows))
            st.button("Clear the marks", on_click=st.session_state.pop, args=(_KEY, None))
        offer_excluded_rows()
    if marked:
        with st.container(key="marked_rows"):
            show.table(_listed(bench, bench.fit, rows[:_MOST_LISTED]))
        if len(rows) > _MOST_LISTED:
            show.caption(f"The first {_MOST_LISTED} of {len(rows):,} are listed.")


def _listed(bench: Workbench, fit: Fit, rows: pd.Index) -> pd.DataFrame:
    own = fit.rows.loc[rows, ["fitted", "residual"]].rename(columns=str.capitalize)
    table = pd.concat([own, bench.table.frame.loc[rows, bench.columns]], axis=1)
    return table.set_axis(row_numbers(rows).rename("Row"))


def exclude(bench: Workbench, rows: pd.Index) -> None:
    pin_family(bench)
    added = rows[rows >= len(bench.source.original.frame)]
    if len(added):
        choices.warn(f"A step added {named_rows(added)}. Remove it on the Data page, under Steps.")
        rows = rows.difference(added)
    try:
        sources.store(sources.chosen_edits().excluding(rows, len(bench.source.original.frame)))
    except InputError as error:
        choices.warn(str(error))
