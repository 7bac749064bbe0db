"""Everything the user has chosen, as text, by name. The address and a workspace file hold the same.

A choice that is absent takes its default. Widgets, links and lessons all go through here, so a
setting survives a page switch and a reload whichever of them made it.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import streamlit as st

from core.tables import parse_json
from core.wording import listing

from .setting import UNFIT, Choices, Setting, as_text
from .settings import SETTINGS, outdated_by

T = TypeVar("T")

SHELF = "shelf."
_FROM_OUTSIDE, _DROPPED = "choices are from outside", "choices dropped"
_READ = "settings that were read"
_read: ContextVar[dict[str, Any]] = ContextVar("read")
_tried: ContextVar[Choices | None] = ContextVar("tried", default=None)


class Notice(str):
    """A message about something that went well."""


def current() -> Choices:
    tried = _tried.get()
    return st.session_state.setdefault("choices", {}) if tried is None else tried


def get(setting: Setting[T]) -> T:
    """A choice that does not fit is dropped, with a word."""
    try:
        value = setting.value_in(current())
    except UNFIT:
        _reject(setting.name)
        value = setting.default
    _read.get({})[setting.name] = value
    return value


def note_what_is_read() -> None:
    """As a run begins. Its callbacks have been called by then, and could see the last run's."""
    _read.set(read := dict[str, Any]())
    st.session_state[_READ] = read


def read_by_last_run() -> Choices:
    """Each setting that the page asked for, with its value or default if that is text."""
    read = st.session_state.get(_READ, {}).items()
    lists = {name: value if isinstance(value, list) else [value] for name, value in read}
    return {name: [each for each in lists[name] if isinstance(each, str)] for name in lists}


@contextmanager
def trying(made: Choices) -> Iterator[None]:
    """Read other choices for a while, and leave the user's alone."""
    token, others = _read.set({}), _tried.set(made)
    try:
        yield
    finally:
        _read.reset(token)
        _tried.reset(others)


def is_made(setting: Setting[Any]) -> bool:
    return bool(current().get(setting.name))


def put(setting: Setting[Any], value: object) -> None:
    """A list is stored item by item; None restores the default. What it outdates is dropped."""
    st.session_state[_FROM_OUTSIDE] = False
    before = current().get(setting.name)
    if value is None:
        forget(setting)
    else:
        current()[setting.name] = _as_texts(value)
    if current().get(setting.name) != before:
        _outdate(*outdated_by(setting, current()))


def pin(setting: Setting[Any], value: object) -> None:
    """Make a default the user's choice, so that it stays when the default moves."""
    current().setdefault(setting.name, _as_texts(value))


def forget(*settings: Setting[Any]) -> None:
    discard(setting.name for setting in settings)


def discard(names: Iterable[str]) -> None:
    for name in [*names]:
        current().pop(name, None)


def _outdate(*names: str) -> None:
    """Forget choices that the user did not ask to lose, and remember to say so."""
    st.session_state.setdefault(_DROPPED, []).extend(name for name in names if name in current())
    discard(names)


def use(choices: Choices) -> None:
    """Changes go into this very dictionary from now on."""
    st.session_state["choices"] = choices
    st.session_state[_FROM_OUTSIDE] = True


def shelve(label: str, names: Iterable[str]) -> None:
    """Put these choices by, until what they were made for is back."""
    if put_by := {name: current().pop(name) for name in [*names] if name in current()}:
        current()[SHELF + label] = [json.dumps(put_by, ensure_ascii=False, separators=(",", ":"))]


def unshelve(label: str) -> None:
    shelf = Setting(SHELF + label, Choices(), lambda text: checked(parse_json(text)))
    current().update(get(shelf))
    forget(shelf)


def checked(found: object) -> Choices:
    """JSON that should be choices."""
    if isinstance(found, dict) and all(
        isinstance(texts, list) and all(isinstance(text, str) for text in texts)
        for texts in found.values()
    ):
        return found
    raise ValueError(found)


def warn(message: str) -> None:
    """Tell the user, at the top of the page, about a choice that could not be honoured."""
    st.session_state.setdefault("warnings", []).append(message)


def take_warnings() -> list[str]:
    return st.session_state.pop("warnings", [])


def take_word_on_dropped() -> str:
    names = dict.fromkeys(st.session_state.pop(_DROPPED, []))
    gone = (SETTINGS[name] for name in names if name in SETTINGS and name not in current())
    dropped = [each.spoken for each in gone if each.spoken]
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
        _outdate(name)


def mark(values: list[str] | None) -> str:
    """Tells later whether a choice is still the same, without holding it."""
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:8]
