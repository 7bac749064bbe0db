"""Streamlit's inputs, each tied to a named choice (see `choices`). Labels are Markdown."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

from . import choices
from .text import markdown

T = TypeVar("T")
N = TypeVar("N", int, float)
Options = Sequence[T] | Mapping[T, str]  # values, or values with the words to show for them


def select(label: str, name: str, options: Options[T], default: T | None = None, **more: Any) -> T:
    value = _one_of(name, options, default)
    index = list(options).index(value)
    tie = _tie(name, value, **more)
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
        **_tie(name, value, **more),
    )
    return value


def multiselect(
    label: str, name: str, options: Options[T], default: list[T], **more: Any
) -> list[T]:
    values = list(dict.fromkeys(choices.get_all(name, default, _by_text(options))))
    tie = _tie(name, values, **more)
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


def bound(key: str, value: object, keep: Callable[[Any], object]) -> dict[str, Any]:
    """Keywords that make any Streamlit input show `value` and hand its changes to `keep`."""
    key = f"widget {key}"
    # Only when it differs: setting it on every run would undo what the user is still typing.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def on_change() -> None:
        choices.accept_all()
        keep(st.session_state[key])

    return {"key": key, "on_change": on_change}


def _tie(name: str, value: object, resets: Sequence[str] = (), **more: Any) -> dict[str, Any]:
    """`resets` names the choices that a change to this one makes meaningless."""

    def keep(changed: object) -> None:
        choices.forget(*resets)
        choices.put(name, changed)

    return more | bound(name, value, keep)


def _one_of(name: str, options: Options[T], default: T | None) -> T:
    return choices.get(name, next(iter(options)) if default is None else default, _by_text(options))


def _by_text(options: Options[T]) -> Callable[[str], T]:
    return {choices.as_text(option): option for option in options}.__getitem__


def _words(options: Options[T]) -> Callable[[T], str]:
    return lambda option: options[option] if isinstance(options, Mapping) else str(option)
