"""Puts a JavaScript component on the page. This server offers `web` and plotly.js as files."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import streamlit as st
from streamlit.components.v1 import declare_component

from ..state.course import spelt_json
from .plotly_script import PLOTLY_NAME

Handlers = Mapping[str, Callable[[Any], None]]

WEB = Path(__file__).with_name("web")
_STUB = """export default async (call) => {
  const [script, plotly] = %s.map((path) => new URL(path, document.baseURI).href);
  const data = JSON.parse(new TextDecoder().decode(call.data));
  return (await import(script)).default({ ...call, data, plotly });
};"""
_mounted: ContextVar[dict[str, str]] = ContextVar("mounted")


def mount(script: str, key: str, data: Mapping[str, Any] | bytes, on: Handlers) -> None:
    """When `web/script.js` sends an event, `on[event]` gets its value before the next run."""
    _mounted.get({})[key] = script
    callbacks: dict[str, Any] = {
        f"on_{event}_change": _with_value(handler, key, event) for event, handler in on.items()
    }
    # As bytes, since Streamlit would encode anything else as JSON three times over.
    _component(script)(
        key=key, data=spelt_json(data) if isinstance(data, bytes) else encoded(data), **callbacks
    )


@contextmanager
def noting_mounts() -> Iterator[dict[str, str]]:
    """Gather the script of each component that is mounted meanwhile, by its key."""
    token = _mounted.set({})
    try:
        yield _mounted.get()
    finally:
        _mounted.reset(token)


def run_script(name: str, data: Mapping[str, Any], on: Handlers) -> None:
    """Run one of `web/page`, which draw nothing."""
    with st.container(key=f"unseen_{name}"):
        mount(f"page/{name}", f"script {name}", data, on)


class Still:
    """A part of a component's data that is kept between runs, and so is written as JSON once."""

    def __init__(self, content: object) -> None:
        self.written = msgspec.Raw(_json(content))


def _plain(value: Any) -> object:
    return value.written if isinstance(value, Still) else value.item()  # or else it is numpy's


_json = msgspec.json.Encoder(enc_hook=_plain).encode


def encoded(data: Mapping[str, Any]) -> bytes:
    return spelt_json(_json(data))


def styles_of(script: str) -> str:
    own = WEB / f"{script}.css"
    sheets = [WEB / "chart" / "chart.css", own] if own.exists() else []
    return "".join(sheet.read_text("utf-8") for sheet in sheets)


@cache
def _component(script: str) -> Callable[..., Any]:
    # The addresses change with the files, since browsers keep what they have fetched.
    scripts = b"".join(path.read_bytes() for path in sorted(WEB.rglob("*.js")))
    ours = declare_component(hashlib.sha256(scripts).hexdigest()[:10], path=WEB).name
    return st.components.v2.component(
        f"slopewise_{Path(script).name}",
        js=_STUB % json.dumps([f"component/{ours}/{script}.js", PLOTLY_NAME]),
        css=styles_of(script) or None,
        isolate_styles=False,  # plotly puts its styles in the document's head
    )


def _with_value(handler: Callable[[Any], None], key: str, event: str) -> Callable[[], None]:
    return lambda: handler(st.session_state[key][event])
