"""The presentation switch: larger type and lines, for the back of a room."""

from pathlib import Path

import plotly.graph_objects as go
import streamlit as st

from ..state import choices, settings
from . import widgets

_STYLE = Path(__file__).with_suffix(".css")
_TYPE, _LINES = 1.3, 1.6


def is_on() -> bool:
    return choices.get(settings.PRESENT)


def switch() -> None:
    with st.container(key="presentation_switch"):
        if widgets.toggle("Presentation", settings.PRESENT):
            st.html(_STYLE)


def enlarged(figure: go.Figure) -> go.Figure:
    """A copy, since figures are shared between sessions."""
    figure = go.Figure(figure)
    _enlarge_fonts(layout := figure.layout.to_plotly_json())
    figure.update_layout(layout)
    for trace in figure.select_traces(lambda trace: trace.type.startswith("scatter")):
        trace.line.width = _LINES * (2 if trace.line.width is None else trace.line.width)
        if isinstance(trace.marker.size, int | float):
            trace.marker.size *= _TYPE
    return figure


def _enlarge_fonts(settings: object) -> None:
    if isinstance(settings, list | tuple):
        for each in settings:
            _enlarge_fonts(each)
    elif isinstance(settings, dict):
        for name, value in settings.items():
            if name.endswith("font") and "size" in value:
                value["size"] *= _TYPE
            else:
                _enlarge_fonts(value)
