"""The app's Undo and Redo, which appear in the header once there is something to undo."""

from collections.abc import Callable

import streamlit as st

from ..kit import markdown
from ..state import choices
from ..state.history import UndoStep

_NEWS = "what was last undone or redone"


def offer_undo() -> None:
    """Draw both buttons. Only their icons show, and a tooltip or a screen reader says the rest."""
    history = choices.history()
    news = st.session_state.pop(_NEWS, "")
    with st.container(key="undo_bar", horizontal=True, gap=None):
        if history.done or history.undone:
            _button("Undo", history.done, choices.undo, "Undone")
            _button("Redo", history.undone, choices.redo, "Redone")
            st.html("<style>header { --has-undo: 1; }</style>")  # so that it makes room
    if news:  # the change may be out of sight, on another page or behind a door
        st.toast(markdown(news))


def _button(
    verb: str, actions: list[UndoStep], act: Callable[[], UndoStep | None], done: str
) -> None:
    def press() -> None:
        if action := act():
            st.session_state[_NEWS] = f"{done}: {action.words}."

    key = verb.lower()
    label = markdown(f"{verb} {actions[-1].words}") if actions else f"Nothing to {key}"
    st.button(label, key, label, press, type="tertiary", icon=f":material/{key}:")
    if not actions:  # it only looks disabled, since a disabled button loses the keyboard's focus
        st.html(f"<style>.st-key-{key} button {{ opacity: 0.35; cursor: default; }}</style>")
