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

from ..kit.figures import PLOT_CONFIG

Handlers = Mapping[str, Callable[[Any], None]]

_FOLDER = Path(__file__).parent
_IMPORT = re.compile(r'^import \{[^}]*\} from "([\w./]+)";\n', re.MULTILINE)


def mount_charts(name: str, data: Mapping[str, Any], on: Handlers) -> None:
    """Show the charts made by the folder `name`."""
    _mount(f"{name}/{name}", {**data, "plotly": _plotly_address()}, on, ("chart", f"{name}/{name}"))


def run_script(name: str, data: Mapping[str, Any], on: Handlers) -> None:
    """Run `name`.js, which draws nothing."""
    with st.container(key=f"unseen_{name}"):
        _mount(name, data, on, ())


def _mount(script: str, data: Mapping[str, Any], on: Handlers, styles: tuple[str, ...]) -> None:
    """When the script sends an event, `on[event]` gets the value before the page runs again."""
    key = Path(script).name
    callbacks: dict[str, Any] = {
        f"on_{event}_change": _with_value(handler, key, event) for event, handler in on.items()
    }
    # As bytes, since Streamlit would encode anything else as JSON three times over.
    encoded = json.dumps(data, separators=(",", ":")).encode()
    _component(script, styles)(key=key, data=encoded, **callbacks)


def chart_data(figure: go.Figure | dict[str, Any], **config: Any) -> dict[str, Any]:
    """A figure as chart.js takes it. That script, not plotly, follows the size of the window."""
    plain = figure if isinstance(figure, dict) else json.loads(figure.to_json())
    return {**plain, "config": PLOT_CONFIG | {"responsive": False} | config}


def _modules(script: Path) -> dict[Path, str]:
    """A script after everything it imports, to be joined: a component can only be one module."""
    source, modules = script.read_text("utf-8"), dict[Path, str]()
    for imported in _IMPORT.findall(source):
        modules |= _modules((script.parent / imported).resolve())
    return modules | {script: _IMPORT.sub("", source)}


@cache
def _component(script: str, styles: tuple[str, ...]) -> Callable[..., Any]:
    return st.components.v2.component(
        f"slopewise_{Path(script).name}",
        js="\n".join(_modules(_FOLDER / f"{script}.js").values()),
        css="".join((_FOLDER / f"{name}.css").read_text("utf-8") for name in styles) or None,
        isolate_styles=False,  # plotly puts its styles in the document's head
    )


def _plotly_address() -> str:
    """Have this server offer the plotly.js that came with the Python package."""
    served = declare_component("plotly", path=Path(plotly.__file__).parent / "package_data")
    return f"component/{served.name}/plotly.min.js?v={plotly.__version__}"


def _with_value(handler: Callable[[Any], None], key: str, event: str) -> Callable[[], None]:
    return lambda: handler(st.session_state[key][event])
