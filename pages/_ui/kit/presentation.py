"""The presentation switch: larger type and lines, for the back of a room."""

from pathlib import Path

import streamlit as st

from ..state import choices, settings
from . import widgets

_STYLE = Path(__file__).with_suffix(".css")


def is_on() -> bool:
    return choices.get(settings.PRESENT)


def switch() -> None:
    with st.container(key="presentation_switch"):
        if widgets.toggle("Presentation", settings.PRESENT):
            st.html(_STYLE)
