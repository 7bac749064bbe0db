"""Everything the user has chosen, as text, by name. The address and a workspace file hold the same.

A choice that is absent takes its default. Only this file changes the choices: others get a view
that cannot be written to. So outdating, notices and Undo work alike for widgets, links and lessons.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import MappingProxyType
from typing import Any, TypeVar

import streamlit as st

from core.wording import listing

from .history import History, UndoStep, is_the_tabs
from .setting import UNFIT, Choices, Setting, as_text
from .settings import SETTINGS, SHELF, outdated_by

T = TypeVar("T")

_FROM_OUTSIDE, _DROPPED = "choices are from outside", "choices dropped"
_READ, _HISTORY = "settings that were read", "history of the choices"
_read: ContextVar[dict[str, Any]] = ContextVar("read")
# The choices that this run reads. It asks hundreds of times, and the session's state is slow.
_at_hand: ContextVar[dict[str, list[str]] | None] = ContextVar("at hand", default=None)


class Notice(str):
    """A message about something that went well."""


# Reading


def current() -> Choices:
    """Return a view of the choices in use, which follows their changes."""
    return MappingProxyType(_made())


def get(setting: Setting[T]) -> T:
    """Return a setting's value. A choice that does not fit is dropped, and the user is told."""
    try:
        value = setting.value_in(_made())
    except UNFIT:
        _reject(setting.name)
        value = setting.default
    _read.get({})[setting.name] = value
    return value


def is_made(setting: Setting[Any]) -> bool:
    return bool(_made().get(setting.name))


def note_what_is_read() -> None:
    """Start a new list of the settings that are read. Callbacks come first, and see the old one."""
    _read.set(read := dict[str, Any]())
    st.session_state[_READ] = read
    _at_hand.set(_made())


def read_by_last_run() -> Choices:
    """Return each setting that the page asked for, with its value or default if that is text."""
    read = st.session_state.get(_READ, {}).items()
    lists = {name: value if isinstance(value, list) else [value] for name, value in read}
    return {name: [each for each in lists[name] if isinstance(each, str)] for name in lists}


@contextmanager
def trying(made: Choices) -> Iterator[None]:
    """Read other choices for a while, and leave the user's alone."""
    token, others = _read.set({}), _at_hand.set(dict(made))
    try:
        yield
    finally:
        _read.reset(token)
        _at_hand.reset(others)


def mark(values: list[str] | None) -> str:
    """Return a short hash, which tells later whether a choice is still the same."""
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:8]


# Changing


def put(setting: Setting[Any], value: object) -> None:
    """Choose a value, or with None the default, and drop the choices that this outdates."""
    st.session_state[_FROM_OUTSIDE] = False
    before = _made().get(setting.name)
    if value is None:
        _made().pop(setting.name, None)
    else:
        _made()[setting.name] = _as_texts(value)
    if _made().get(setting.name) != before:
        history().asked_for.append(setting.name)
        _outdate(*outdated_by(setting, _made()))


def pin(setting: Setting[Any], value: object) -> None:
    """Make a default the user's choice, so that it stays when the default moves."""
    _made().setdefault(setting.name, _as_texts(value))


def forget(*settings: Setting[Any]) -> None:
    """Go back to the defaults of these settings, and outdate nothing."""
    discard(setting.name for setting in settings)


def discard(names: Iterable[str]) -> None:
    """Do as `forget` does, for choices that are known by name."""
    for name in [*names]:
        _made().pop(name, None)


def update(made: Choices) -> None:
    """Add choices that were made for each other, such as a kept model's. None outdates another."""
    _made().update({name: [*texts] for name, texts in made.items()})


def replace_all(made: Choices) -> None:
    """Make these the only choices."""
    wanted = dict(made)
    discard(name for name in _made() if name not in wanted)
    update(wanted)


def use(made: Choices, its_history: History) -> Choices:
    """Turn to a data set's choices, and return the copy of them that changes from now on."""
    st.session_state["choices"] = dict(made)
    if _at_hand.get() is not None:
        _at_hand.set(st.session_state["choices"])
    st.session_state[_HISTORY] = its_history
    st.session_state[_FROM_OUTSIDE] = True
    return current()


def shelve(label: str, names: Iterable[str]) -> None:
    """Put these choices by, until what they were made for is back."""
    if put_by := {name: _made().pop(name) for name in [*names] if name in _made()}:
        written = json.dumps(put_by, ensure_ascii=False, separators=(",", ":"))
        _made()[SHELF.of(label).name] = [written]


def unshelve(label: str) -> None:
    update(get(SHELF.of(label)))
    forget(SHELF.of(label))


# Undo and Redo


def history() -> History:
    return st.session_state.setdefault(_HISTORY, History())


def name_action(words: str) -> None:
    """Say what completes "Undo …" for this action, where the settings' own names say too little."""
    history().words = words


def end_action() -> None:
    """Record all that the user has changed since the page was drawn, as one step of Undo."""
    history().record(_made())


def settle() -> None:
    """Count what the app itself has changed, as it drew the page, as part of the last action."""
    history().settle(_made())


def undo() -> UndoStep | None:
    """Take the last action back and return it, if there is one."""
    end_action()
    if action := history().step_back():
        _go_to(action.before)
    return action


def redo() -> UndoStep | None:
    """Repeat the action that was last undone and return it, if there is one."""
    end_action()
    if action := history().step_forward():
        _go_to(action.after)
    return action


# Telling the user


def warn(message: str) -> None:
    """Tell the user, at the top of the page, about a choice that could not be honoured."""
    st.session_state.setdefault("warnings", []).append(message)


def take_warnings() -> list[str]:
    return st.session_state.pop("warnings", [])


def take_word_on_dropped() -> str:
    """Return a sentence on the choices that other changes have dropped since the last call."""
    names = dict.fromkeys(st.session_state.pop(_DROPPED, []))
    gone = (SETTINGS[name] for name in names if name in SETTINGS and name not in _made())
    dropped = [each.words for each in gone if each.is_missed]
    if not dropped:
        return ""
    return f"Your choice of {listing(dropped)} no longer applies, so the default is back."


def _made() -> dict[str, list[str]]:
    at_hand = _at_hand.get()
    return st.session_state.setdefault("choices", {}) if at_hand is None else at_hand


def _go_to(made: Choices) -> None:
    replace_all({**made, **{name: texts for name, texts in _made().items() if is_the_tabs(name)}})
    st.session_state[_FROM_OUTSIDE] = False
    settle()


def _as_texts(value: object) -> list[str]:
    return [as_text(item) for item in (value if isinstance(value, list) else [value])]


def _outdate(*names: str) -> None:
    """Forget choices that the user did not ask to lose, and remember to say so."""
    st.session_state.setdefault(_DROPPED, []).extend(name for name in names if name in _made())
    discard(names)


def _reject(name: str) -> None:
    """Drop a choice that never fitted, or that a change which the user made here has outdated."""
    if st.session_state.get(_FROM_OUTSIDE):
        shown = ", ".join(_made().pop(name))[:80]
        warn(f"The setting {name}={shown} does not fit here, so its default is used.")
    else:
        _outdate(name)
