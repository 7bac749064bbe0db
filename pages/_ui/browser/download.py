"""A download that holds what was typed just before the click.

Streamlit's own button hands over the file of the last finished run, which has not seen a value
that the same click commits. This one runs the page first, and that run sends the file.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any
from uuid import uuid4

import streamlit as st

_SCRIPT = Path(__file__).with_suffix(".js")


def download_button(label: str, make: Callable[[], bytes], file_name: str, **look: Any) -> None:
    """`make` is called only when the button is pressed; `look` goes to `st.button`."""
    if not st.button(label, key=f"download {file_name}", **look):
        return
    with st.spinner("Making the file…"):
        content = make()
    key = f"file_{uuid4().hex}"
    with st.container(key=f"unseen_{key}"):
        st.download_button(file_name, content, file_name, key=key, on_click="ignore")
        press = st.components.v2.component("slopewise_download", js=_SCRIPT.read_text("utf-8"))
        press(key=f"press_{key}", data=key)
