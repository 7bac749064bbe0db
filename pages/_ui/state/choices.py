"""Everything the user has chosen, as text, by name. The address and a workspace file hold the same.

A choice that is absent takes its default. Widgets, links and lessons all go through here, so a
setting survives a page switch and a reload whichever of them made it.
"""

import json
from collections.abc import Callable, Iterable
from typing import TypeVar

import streamlit as st

from core.wording import listing

from .dependencies import SPOKEN, outdated_by

T = TypeVar("T")
Choices = dict[str, list[str]]

SHELF = "shelf."
_FROM_OUTSIDE, _DROPPED = "choices are from outside", "choices dropped"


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
    except (ValueError, KeyError, RecursionError):
        _reject(name)
        return default


def text(name: str, default: str = "") -> str:
    return get(name, default, str)


def put(name: str, value: object) -> None:
    """A list is stored item by item; None restores the default. What it outdates is dropped."""
    st.session_state[_FROM_OUTSIDE] = False
    before = current().get(name)
    if value is None:
        forget(name)
    else:
        current()[name] = _as_texts(value)
    if current().get(name) != before:
        outdate(*outdated_by(name, current()))


def pin(name: str, value: object) -> None:
    """Make a default the user's choice, so that it stays when the default moves."""
    current().setdefault(name, _as_texts(value))


def forget(*names: str) -> None:
    for name in names:
        current().pop(name, None)


def outdate(*names: str) -> None:
    """Forget choices that the user did not ask to lose, and remember to say so."""
    st.session_state.setdefault(_DROPPED, []).extend(name for name in names if name in current())
    forget(*names)


def use(choices: Choices) -> None:
    """Changes go into this very dictionary from now on."""
    st.session_state["choices"] = choices
    st.session_state[_FROM_OUTSIDE] = True


def shelve(label: str, names: Iterable[str]) -> None:
    """Put these choices by, until what they were made for is back."""
    if put_by := {name: current().pop(name) for name in [*names] if name in current()}:
        current()[SHELF + label] = [json.dumps(put_by, ensure_ascii=False, separators=(",", ":"))]


def unshelve(label: str) -> None:
    current().update(get(SHELF + label, Choices(), lambda text: checked(json.loads(text))))
    forget(SHELF + label)


def checked(found: object) -> Choices:
    """JSON that should be choices."""
    if isinstance(found, dict) and all(
        isinstance(texts, list) and all(isinstance(text, str) for text in texts)
        for texts in found.values()
    ):
        return found
    raise ValueError(found)


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value)


def boolean(text: str) -> bool:
    return {"true": True, "1": True, "on": True, "false": False, "0": False, "off": False}[
        text.lower()
    ]


def warn(message: str) -> None:
    """Tell the user, at the top of the page, about a choice that could not be honoured."""
    st.session_state.setdefault("warnings", []).append(message)


def take_warnings() -> list[str]:
    return st.session_state.pop("warnings", [])


def take_word_on_dropped() -> str:
    names = dict.fromkeys(st.session_state.pop(_DROPPED, []))
    dropped = [SPOKEN[name] for name in names if name in SPOKEN and name not in current()]
    if not dropped:
        return ""
    return f"Your choice of {listing(dropped)} no longer applies, so the default is back."


def _as_texts(value: object) -> list[str]:
    return [as_text(item) for item in (value if isinstance(value, list) else [value])]


def _reject(name: str) -> None:
    """Either it never fitted, or a change that the user made here has outdated it."""
    if st.session_state.get(_FROM_OUTSIDE):
        shown = ", ".join(current().pop(name))[:80]
        warn(f"The setting {name}={shown} does not fit here, so its default is used.")
    else:
        outdate(name)
