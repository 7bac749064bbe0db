"""A download that holds what was typed just before the click.

Streamlit's own button hands over the file of the last finished run, which has not seen a value
that the same click commits. This one runs the page first, and that run sends the file.
"""

from collections.abc import Callable
from typing import Any
from uuid import uuid4

import streamlit as st

from ..state.progress import progress_bar
from .mount import run_script


def download_button(label: str, make: Callable[[], bytes], file_name: str, **look: Any) -> None:
    """Draw a button that calls `make` only when it is pressed. `look` goes to `st.button`.

    It is known by its label, since the file's name may change in the very run that it is pressed.
    """
    if st.button(label, key=f"download {label}", **look):
        send_file(make, file_name)


def send_file(make: Callable[[], bytes], file_name: str) -> None:
    with progress_bar("Making the file", is_asked_for=True):
        content = make()
    key = f"file_{uuid4().hex}"
    with st.container(key=f"unseen_{key}"):
        st.download_button(file_name, content, file_name, key=key, on_click="ignore")
        run_script("download", {"key": key}, {})
