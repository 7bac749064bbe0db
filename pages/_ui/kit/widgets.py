"""Streamlit's inputs, each tied to a setting. Labels are Markdown."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from functools import partial
from secrets import token_hex
from typing import Any, ParamSpec, TypeVar

import streamlit as st

from ..state import Setting, choices
from ..state.course import spelt
from .text import markdown

T = TypeVar("T")
P = ParamSpec("P")
N = TypeVar("N", int, float)

_INPUTS, _LAST_CHANGED = "the key and content of each input", "input last changed"
_in_view = ContextVar("in view", default=True)


def select(label: str, setting: Setting[T], **more: Any) -> T:
    value, options = choices.get(setting), setting.options or {}
    more |= tie(setting, value, options)
    drawn(st.selectbox)(
        spelt(label),
        list(options),
        list(options).index(value),
        {k: spelt(v) for k, v in options.items()}.__getitem__,
        **more,
    )
    return value


def segments(label: str, setting: Setting[T], **more: Any) -> T:
    """Draw a few options side by side, and return the chosen one."""
    value, options = choices.get(setting), setting.options or {}
    more |= tie(setting, value, options) | {"format_func": lambda each: markdown(options[each])}
    drawn(st.segmented_control)(spelt(label), list(options), default=value, required=True, **more)
    return value


def views(setting: Setting[T], **more: Any) -> T:
    """Draw the choice of a page's views, and return the chosen one."""
    return segments("View", setting, label_visibility="collapsed", **more)


def multiselect(label: str, setting: Setting[Any]) -> list[Any]:
    values, options = list(dict.fromkeys(choices.get(setting))), setting.options or {}
    drawn(st.multiselect)(
        label, list(options), values, options.__getitem__, **tie(setting, values, options)
    )
    return values


def toggle(label: str, setting: Setting[bool], **more: Any) -> bool:
    value = choices.get(setting)
    drawn(st.toggle)(spelt(label), value, **tie(setting, value), **more)
    return value


def number(label: str, setting: Setting[N], **more: Any) -> N:
    value, (lowest, highest) = choices.get(setting), setting.limits or (None, None)
    more = {"format": "%d" if isinstance(value, int) else "%g", **more, **tie(setting, value)}
    drawn(st.number_input)(spelt(label), lowest, highest, value, required=True, **more)
    return value


def optional_number(
    label: str, name: str, value: N | None, keep: Callable[[Any], object], **more: Any
) -> None:
    """Draw a field for a number, which hands None to `keep` when it is left empty."""
    tie = bound(name, value, keep)
    # An input with a default cannot be emptied, so it is told its value until the user changes it.
    is_users = st.session_state.get(_LAST_CHANGED) == tie["key"] and tie["key"] in st.session_state
    if value is not None and not is_users and _in_view.get():
        st.session_state[tie["key"]] = value
    drawn(st.number_input)(spelt(label), value=None, **tie, **more)


def slider(label: str, setting: Setting[N]) -> N:
    value, (lowest, highest) = choices.get(setting), setting.limits or (0, 0)
    if lowest < highest:
        slide: Callable[..., object] = st.slider
        drawn(slide)(spelt(label), lowest, highest, value, **tie(setting, value))
    return value


def text_input(label: str, setting: Setting[str], **more: Any) -> str:
    value = choices.get(setting)
    drawn(st.text_input)(spelt(label), value, **tie(setting, value), **more)
    return value


def seed(setting: Setting[int]) -> int:
    """Draw the field for a seed, so that randomness is visible and changes only on request."""
    return number("Seed", setting, help="The same seed gives the same random draws.")


class Door:
    """A popover. While it is shut the inputs here read their settings, and are not drawn."""

    _inside: Any

    def __init__(self, label: str, key: str) -> None:
        labels = st.session_state.setdefault("labels of doors", {})
        if not st.session_state.get(key):  # a new label would shut it
            labels[key] = label
        label = labels.get(key, label)
        self._inside = st.popover(label, width="stretch", key=key, on_change="rerun")

    def __enter__(self) -> None:
        self._token = _in_view.set(bool(self._inside.open))
        self._inside.__enter__()

    def __exit__(self, *raised: Any) -> None:
        _in_view.reset(self._token)
        self._inside.__exit__(*raised)


class Drawer(Door):
    """A door that unfolds in its place, and so covers nothing."""

    def __init__(self, label: str, key: str) -> None:
        st.session_state[key] = st.session_state.get(key, False)  # or a new page would shut it
        self._inside = st.expander(label, key=key, icon=":material/tune:", on_change="rerun")


def heading(title: str) -> None:
    """Draw the title of a group of inputs, unless their door is shut."""
    drawn(st.subheader)(title, anchor=False)


def drawn(make: Callable[P, object]) -> Callable[P, object]:
    """Return this input of Streamlit's, or one that draws nothing if its door is shut."""
    return make if _in_view.get() else lambda *_, **__: None


def place(**look: Any) -> AbstractContextManager[object]:
    """Return a container for inputs, unless their door is shut."""
    return st.container(**look) if _in_view.get() else nullcontext()


def row(**look: Any) -> AbstractContextManager[object]:
    """Return a container that puts inputs side by side."""
    return place(horizontal=True, **look)


def tie(setting: Setting[Any], value: object, options: object = None) -> dict[str, Any]:
    """Return `bound`'s keywords for an input that holds a setting's value as it is."""
    return bound(setting.name, value, partial(choices.put, setting), options)


def bound(
    name: str, value: object, keep: Callable[[Any], object], options: object = None
) -> dict[str, Any]:
    """Return keywords that hand an input's changes to `keep`. Its default must be `value`.

    The browser sends back the text of an option, so other `options` make another input.
    """
    key = key_for(name, (value, options))

    def on_change() -> None:
        st.session_state[_LAST_CHANGED] = key
        now_holds(key, (st.session_state[key], options))
        keep(st.session_state[key])

    return {"key": key, "on_change": on_change}


def key_for(name: str, content: object) -> str:
    """Return the input's last key if it holds this content already, or else a new key.

    The browser resends what an input held when it was last in view, and so would undo any change
    made to one in a closed popover. Keys are random, since a tab can outlive its session.
    """
    inputs = st.session_state.setdefault(_INPUTS, {})
    if name not in inputs or inputs[name][1] != content:
        inputs[name] = f"input_{token_hex(6)}", content
    return inputs[name][0]


def now_holds(key: str, content: object) -> None:
    inputs = st.session_state[_INPUTS]
    inputs |= {name: (key, content) for name, (each, _) in inputs.items() if each == key}
