"""The room that this tab has opened. Its secret is kept with the tab's work, and never shown."""

import streamlit as st

from core import InputError
from core.classroom import Room

from ..browser import mount
from ..state import choices, menu
from .sockets import HALL

_LOST = "the room was lost"


def own_room() -> Room | None:
    """Return it, unless there is none or the tab has yet to bring it back after a restart."""
    secret = menu.work().room
    return HALL.room_of(secret) if secret else None


def open_room() -> None:
    try:
        menu.work().room = menu.work().room or HALL.open()
    except InputError as error:
        choices.warn(str(error))


def close_room() -> None:
    HALL.close(menu.work().room)
    menu.work().room = ""


def attend() -> Room | None:
    """In a fragment: have the tab keep a copy of the room, and run the fragment as it changes."""
    if st.session_state.pop(_LOST, False):
        st.rerun()
    room = own_room()
    data = {
        "secret": menu.work().room,
        "path": "room",
        "version": room.version if room else -1,
    }
    with st.container(key="unseen_room"):
        mount("classroom/host", "room", data, {"changed": lambda _: None, "lost": _lose})
    return room


def _lose(why: object) -> None:
    if menu.work().room and not own_room():
        menu.work().room = ""
        choices.warn(str(why)[:200])
        st.session_state[_LOST] = True
