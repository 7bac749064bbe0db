"""Puts a JavaScript component on the page: its scripts joined, its data made safe."""

import json
import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import plotly
import plotly.graph_objects as go
import streamlit as st
from streamlit.components.v1 import declare_component

from ..figures.theme import PLOT_CONFIG

Handlers = Mapping[str, Callable[[Any], None]]

_FOLDER = Path(__file__).parent
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE)


def mount(name: str, data: Mapping[str, Any], key: str, on: Handlers) -> None:
    """Show the charts made by `name`.js and `name`.css."""
    mount_script(name, {**data, "plotly": _plotly_address()}, key, on, ("chart", name))


def mount_script(
    name: str, data: Mapping[str, Any], key: str, on: Handlers, styles: tuple[str, ...] = ()
) -> None:
    """Run `name`.js. When it sends an event, `on[event]` gets the value before the page reruns."""
    callbacks: dict[str, Any] = {
        f"on_{event}_change": _with_value(handler, key, event) for event, handler in on.items()
    }
    # As bytes, since Streamlit would encode anything else as JSON three times over.
    encoded = json.dumps(data, separators=(",", ":")).encode()
    _component(name, styles)(key=key, data=encoded, **callbacks)


def chart_data(figure: go.Figure | dict[str, Any], **config: Any) -> dict[str, Any]:
    """A figure as chart.js takes it. That script, not plotly, follows the size of the window."""
    plain = figure if isinstance(figure, dict) else json.loads(figure.to_json())
    return {**plain, "config": PLOT_CONFIG | {"responsive": False} | config}


def joined_script(entry: str) -> str:
    """A script after everything it imports, as one module: a component can only be one."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        source = _read(name)
        for imported in _IMPORT.findall(source):
            add(imported)
        sources.setdefault(name, _IMPORT.sub("", source))

    add(entry)
    return "\n".join(sources.values())


@cache
def _component(name: str, styles: tuple[str, ...]) -> Callable[..., Any]:
    return st.components.v2.component(
        f"slopewise_{name}",
        js=joined_script(f"{name}.js"),
        css="".join(_read(f"{style}.css") for style in styles) or None,
        isolate_styles=False,  # plotly puts its styles in the document's head
    )


def _plotly_address() -> str:
    """Have this server offer the plotly.js that came with the Python package."""
    served = declare_component("plotly", path=Path(plotly.__file__).parent / "package_data")
    return f"component/{served.name}/plotly.min.js?v={plotly.__version__}"


def _with_value(handler: Callable[[Any], None], key: str, event: str) -> Callable[[], None]:
    return lambda: handler(st.session_state[key][event])


def _read(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")
