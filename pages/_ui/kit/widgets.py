"""Streamlit's inputs, each tied to a named choice (see `choices`). Labels are Markdown."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from secrets import token_hex
from typing import Any, TypeVar

import streamlit as st

from ..state import choices
from .text import markdown

T = TypeVar("T")
N = TypeVar("N", int, float)
Options = Sequence[T] | Mapping[T, str]  # values, or values with the words to show for them

_INPUTS, _LAST_CHANGED = "the key and content of each input", "input last changed"


def select(label: str, name: str, options: Options[T], default: T | None = None, **more: Any) -> T:
    value = _one_of(name, options, default)
    index = list(options).index(value)
    tie = _tie(name, value, options, **more)
    st.selectbox(label, list(options), index, format_func=_words(options), **tie)
    return value


def segments(
    label: str, name: str, options: Options[T], default: T | None = None, **more: Any
) -> T:
    """A few options side by side."""
    value, words = _one_of(name, options, default), _words(options)
    st.segmented_control(
        label,
        list(options),
        default=value,
        required=True,
        format_func=lambda option: markdown(words(option)),
        **_tie(name, value, options, **more),
    )
    return value


def multiselect(
    label: str, name: str, options: Options[T], default: list[T], **more: Any
) -> list[T]:
    values = list(dict.fromkeys(choices.get_all(name, default, _by_text(options))))
    tie = _tie(name, values, options, **more)
    st.multiselect(label, list(options), values, format_func=_words(options), **tie)
    return values


def toggle(label: str, name: str, default: bool, **more: Any) -> bool:
    value = choices.get(name, default, choices.boolean)
    st.toggle(label, value, **_tie(name, value, **more))
    return value


def number(label: str, name: str, default: N, lowest: N, highest: N, **more: Any) -> N:
    """Typed. Whole or not as `default` is."""
    value = choices.get(name, default, within(lowest, highest))
    more.setdefault("format", "%d" if isinstance(default, int) else "%g")
    st.number_input(label, lowest, highest, value, required=True, **_tie(name, value, **more))
    return value


def optional_number(
    label: str, name: str, value: N | None, keep: Callable[[Any], object], **more: Any
) -> None:
    """Typed, or left empty for None."""
    tie = bound(name, value, keep)
    # An input with a default cannot be emptied, so it is told its value until the user changes it.
    if value is not None and st.session_state.get(_LAST_CHANGED) != tie["key"]:
        st.session_state[tie["key"]] = value
    st.number_input(label, value=None, **tie, **more)


def slider(label: str, name: str, default: N, lowest: N, highest: N, **more: Any) -> N:
    value = choices.get(name, default, within(lowest, highest))
    if lowest < highest:
        st.slider(label, lowest, highest, value, **_tie(name, value, **more))
    return value


def text_input(label: str, name: str, default: str, **more: Any) -> str:
    value = choices.text(name, default)
    st.text_input(label, value, **_tie(name, value, **more))
    return value


def seed(name: str = "seed") -> int:
    """Randomness is visible, and changes only on request."""
    return number("Seed", name, 0, 0, 999_999, help="The same seed gives the same random draws.")


def within(lowest: N, highest: N) -> Callable[[str], N]:
    """A parser for a number in this range, of the type of its ends."""

    def parse(text: str) -> N:
        value = type(lowest)(text)
        if not lowest <= value <= highest:
            raise ValueError(text)
        return value

    return parse


def bound(
    name: str, value: object, keep: Callable[[Any], object], options: object = None
) -> dict[str, Any]:
    """Keywords that hand an input's changes to `keep`. Give the input `value` as its default.

    The browser sends back the text of an option, so other `options` make another input.
    """
    key = key_for(name, (value, options))

    def on_change() -> None:
        st.session_state[_LAST_CHANGED] = key
        now_holds(key, (st.session_state[key], options))
        keep(st.session_state[key])

    return {"key": key, "on_change": on_change}


def key_for(name: str, content: object) -> str:
    """The input's key as before if it holds this already, and otherwise that of a new input.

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


def _tie(
    name: str, value: object, options: object = None, resets: Sequence[str] = (), **more: Any
) -> dict[str, Any]:
    """`resets` names the choices of this page that a change to this one makes meaningless."""
    return more | bound(name, value, partial(_keep, name, resets), options)


def _keep(name: str, resets: Sequence[str], changed: object) -> None:
    choices.outdate(*resets)
    choices.put(name, changed)


def _one_of(name: str, options: Options[T], default: T | None) -> T:
    return choices.get(name, next(iter(options)) if default is None else default, _by_text(options))


def _by_text(options: Options[T]) -> Callable[[str], T]:
    return {choices.as_text(option): option for option in options}.__getitem__


def _words(options: Options[T]) -> Callable[[T], str]:
    return lambda option: options[option] if isinstance(options, Mapping) else str(option)
