"""What reading a file settled, and the controls that overrule it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from core.tables import DATE_ORDERS, DECIMAL_MARKS, ENCODINGS, SEPARATORS, ReadOptions, to_json

from ...kit import markdown, show, widgets
from ...shell.sidebar.data import REFUSED, offer
from ...state import File, Source, sources

_MENUS = {
    "separator": ("Separator", SEPARATORS),
    "decimal": ("Decimal mark", DECIMAL_MARKS),
    "encoding": ("Encoding", ENCODINGS),
    "date_order": ("Date order", DATE_ORDERS),
}
_RETRY = "options for the refused file"


def options(source: Source) -> None:
    if source.file is None:
        st.write("Synthetic data is not read from a file.")
        return
    table, chosen = source.original, sources.chosen_options()
    _option_row(
        "reading",
        chosen,
        table.settled,
        partial(sources.set_option, source),
        is_text=not table.sheets,
    )
    if table.set_aside:
        aside = pd.DataFrame(table.set_aside[:200]).rename(columns=str.capitalize)
        show.table(aside.set_index("Line"))
        if len(aside) < len(table.set_aside):
            show.caption(f"These are the first {len(aside)} of {len(table.set_aside):,} lines.")
    lines = sorted({*chosen.keep_rows, *(row.line for row in table.set_aside[:200])})
    if lines:
        st.multiselect(
            "Lines set aside that are data after all",
            lines,
            list(chosen.keep_rows),
            format_func="Line {}".format,
            placeholder="None",
            **widgets.bound(
                "keep rows",
                list(chosen.keep_rows),
                partial(sources.set_option, source, "keep_rows"),
            ),
        )
    if chosen.is_data:
        st.button(
            "Ask again which lines are data",
            on_click=sources.set_option,
            args=(source, "is_data", ()),
        )


def refused_file() -> None:
    """Offer other reading options for a file that could not be read."""
    file, reason = st.session_state.get(REFUSED, (None, ""))
    if file is None:
        st.session_state.pop(_RETRY, None)
        return

    def keep(field: str, value: object) -> None:
        st.session_state[_RETRY] = replace(chosen, **{field: value})

    chosen = st.session_state.get(_RETRY, ReadOptions())
    with st.expander(markdown(f"Try reading {file.name} another way")):
        show.sentence(reason)
        _option_row("retry", chosen, ReadOptions(), keep, is_text=True)
        with st.container(horizontal=True):
            if st.button("Read it again", type="primary"):
                offer(file, {"reading": [to_json(chosen)]})
                st.rerun()
            st.button("Forget it", on_click=lambda: st.session_state.pop(REFUSED, None))


def paste_box() -> None:
    with st.form("paste", border=False):
        pasted = st.text_area(
            "Copy cells from a spreadsheet, with their headings, and paste them here"
        )
        if st.form_submit_button("Use this table", type="primary"):
            offer(File("Pasted table", pasted.encode(errors="replace")))
            st.rerun()


def _option_row(
    key: str,
    chosen: ReadOptions,
    settled: ReadOptions,
    keep: Callable[[str, Any], None],
    is_text: bool,
) -> None:
    with st.container(horizontal=True):
        for field, (label, menu) in _MENUS.items():
            if is_text or field in ("decimal", "date_order"):
                found = menu.get(getattr(settled, field))
                words = {"": f"Auto: {found}" if found else "Auto", **menu}
                value = getattr(chosen, field) or ""
                st.selectbox(
                    label,
                    list(words),
                    list(words).index(value),
                    format_func=words.__getitem__,
                    width=205 if field == "encoding" else 170,
                    **widgets.bound(
                        f"{key} {field}", value, partial(_keep_or_auto, keep, field), words
                    ),
                )
        widgets.optional_number(
            "Header line (0: none)",
            f"{key} header",
            chosen.header_row,
            partial(keep, "header_row"),
            min_value=0,
            max_value=10_000,
            placeholder="Auto" if settled.header_row is None else f"Auto: {settled.header_row}",
            width=160,
        )


def _keep_or_auto(keep: Callable[[str, Any], None], field: str, value: str) -> None:
    keep(field, value or None)
