"""Everything the user has chosen, as text, by name. The address and a workspace file hold the same.

A choice that is absent takes its default. Widgets, links and lessons all go through here, so a
setting survives a page switch and a reload whichever of them made it.
"""

from collections.abc import Callable, Mapping
from typing import TypeVar

import streamlit as st

T = TypeVar("T")
Choices = dict[str, list[str]]


def current() -> Choices:
    return st.session_state.setdefault("choices", {})


def get(name: str, default: T, parse: Callable[[str], T]) -> T:
    """The choice as a value. `parse` raises ValueError or KeyError for text that will not do."""
    return get_all(name, [default], parse)[-1] if current().get(name) else default


def get_all(name: str, default: list[T], parse: Callable[[str], T]) -> list[T]:
    if name not in current():
        return default
    try:
        return [parse(text) for text in current()[name]]
    except (ValueError, KeyError):
        _reject(name)
        return default


def text(name: str, default: str = "") -> str:
    return get(name, default, str)


def put(name: str, value: object) -> None:
    """A list is stored item by item; None restores the default."""
    _made_here().add(name)
    if value is None:
        forget(name)
    else:
        current()[name] = [
            as_text(item) for item in (value if isinstance(value, list) else [value])
        ]


def forget(*names: str) -> None:
    for name in names:
        current().pop(name, None)


def replace_all(choices: Mapping[str, list[str]]) -> None:
    st.session_state["choices"] = {name: list(values) for name, values in choices.items()}
    _made_here().clear()


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value)


def boolean(text: str) -> bool:
    return {"true": True, "1": True, "on": True, "false": False, "0": False, "off": False}[
        text.lower()
    ]


def accept_all() -> None:
    """Once the user changes something, a link's choices are theirs, and may be outdated by it."""
    _made_here().update(current())


def warn(message: str) -> None:
    """Tell the user, at the top of the page, about a choice that could not be honoured."""
    st.session_state.setdefault("warnings", []).append(message)


def take_warnings() -> list[str]:
    return st.session_state.pop("warnings", [])


def _made_here() -> set[str]:
    return st.session_state.setdefault("choices made here", set())


def _reject(name: str) -> None:
    """A choice that a change of model has outdated goes quietly; one from outside is reported."""
    shown = ", ".join(current().pop(name))[:80]
    if name not in _made_here():
        warn(f"The setting {name}={shown} does not fit here, so its default is used.")
