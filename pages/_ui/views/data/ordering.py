"""Choosing the time and the groups that lags and the test set follow."""

from functools import partial

import streamlit as st

from ...kit import widgets
from ...state import Source, choices
from ...state.setting import Setting
from ...state.workbench import offer_for


def order_controls(source: Source) -> None:
    rows = offer_for(source, choices.current()).rows
    with st.container(horizontal=True):
        _select("Time", rows.times)
        _select("Series or groups", rows.clusters)
    st.caption("Lags, the test set and the standard errors all follow these.")


def _select(label: str, setting: Setting[str]) -> None:
    """Draw a menu with a key of its own, since the sidebar may show the same setting."""
    value, options = choices.get(setting), setting.options or {}
    keep = widgets.bound(f"{setting.name} of steps", value, partial(choices.put, setting), options)
    st.selectbox(label, [*options], [*options].index(value), options.__getitem__, width=220, **keep)
