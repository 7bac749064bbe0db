"""A copy of the work in the tab's own storage, which outlasts a reload, a sleep and a restart."""

import json
from dataclasses import dataclass, field
from secrets import token_bytes, token_hex
from typing import Any

import streamlit as st

from core.tables import examples

from ..browser import run_script
from ..internals import end_session_if_left, session_id
from ..state import DataSet, Work, choices, menu
from ..state.budget import ServerFull, admit
from ..state.parsers import checked_choices
from . import parcels
from .parcels import Parcel

_KEY_BYTES = 32


@dataclass
class Contact:
    """What this session knows of its tab."""

    key: bytes = field(default_factory=lambda: token_bytes(_KEY_BYTES))  # seals the tab's files
    has_answered: bool = False
    has_drawn: bool = False
    caused_this_run: bool = False
    parcels: dict[str, Parcel] = field(default_factory=dict)  # by the digest of the file
    awaited: list[str] = field(default_factory=list)  # the tickets that the tab is to deliver


def may_hold_more() -> bool:
    """Return whether nothing is drawn yet, and the tab may still have work to send."""
    contact = _contact()
    return (
        bool(st.context.url)
        and not contact.has_drawn
        and (not contact.has_answered or is_sending())
    )


def is_sending() -> bool:
    """Return whether files are on their way back from the tab."""
    return bool(_contact().awaited)


def ask() -> None:
    _mount({})


def keep() -> None:
    """Send the work to the tab. A tab that holds another session's answers with that, to merge."""
    if not st.context.url:  # no browser
        return
    contact, work = _contact(), menu.work()
    contact.has_drawn = True
    written = {
        "data_sets": {key: _written(each) for key, each in work.data_sets.items()},
        "in_use": work.in_use,
        "before_lesson": work.before_lesson,
        "attached": work.attached,
        "room": work.room,
        "key": contact.key.hex(),
    }
    _pack(contact, work)
    files = {parcel.ticket: bool(parcel.file) for parcel in contact.parcels.values()}
    _mount({"work": json.dumps(written), "files": files})


def caused_this_run() -> bool:
    """Return whether the tab caused this run, before the user could read the last messages."""
    contact = _contact()
    caused, contact.caused_this_run = contact.caused_this_run, False
    return caused


def _contact() -> Contact:
    return st.session_state.setdefault("contact with the tab", Contact())


def _mount(data: dict[str, Any]) -> None:
    contact = _contact()
    data |= {
        "session": session_id(),
        "isHeard": contact.has_answered,
        "awaited": contact.awaited,
        "address": parcels.ADDRESS,
        # The browser calls the script only when its data changes, and an answer can get lost.
        "run": token_hex(4),
    }
    run_script("tab", data, {"holds": _restore, "delivered": _take_delivery, "woke": _note_run})


def _pack(contact: Contact, work: Work) -> None:
    """Hold a parcel for each file that the work needs, and for no other."""
    contact.parcels = {digest: parcels.parcel_for(contact.key, digest) for digest in work.digests}
    for digest, parcel in contact.parcels.items():
        parcel.file = work.files.get(digest, parcel.file)


def _note_run(_: object = None) -> None:
    _contact().caused_this_run = True


def _restore(held: dict[str, Any]) -> None:
    contact = _contact()
    _note_run()
    if contact.has_answered:
        return
    contact.has_answered = True
    if not held.get("work"):
        return
    try:
        earlier, contact.key = _work_from(held["work"])
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        choices.warn("The work that this tab had kept is damaged, and could not be restored.")
        return
    drawn = menu.work()
    menu.resume(earlier)
    if contact.has_drawn:  # from the address, which is newer than what the tab holds
        data_set = drawn.data_sets[drawn.in_use]
        if held_before := earlier.data_sets.get(drawn.in_use):
            menu.keep_beside(held_before, data_set.choices)
        earlier.data_sets[drawn.in_use], earlier.in_use = data_set, drawn.in_use
        earlier.files |= drawn.files
        earlier.room = earlier.room or drawn.room
        menu.use(data_set, data_set.choices)
    _pack(contact, earlier)
    contact.awaited = [parcel.ticket for parcel in contact.parcels.values() if not parcel.file]
    _unpack(contact)
    end_session_if_left(str(held.get("session")))  # or it would hold the files until it expired


def _take_delivery(_: object) -> None:
    contact = _contact()
    _note_run()
    contact.awaited = []
    _unpack(contact)


def _unpack(contact: Contact) -> None:
    """Take in the parcels' files. One that the server has no room for stays in the tab."""
    for digest, parcel in contact.parcels.items():
        try:
            if parcel.file:
                menu.work().files[digest] = admit(parcel.file)
        except ServerFull:
            parcel.file = None
            choices.warn(
                "This server has no room for your file just now. The tab still holds it: reload "
                "when others have left."
            )


def _written(data_set: DataSet) -> dict[str, Any]:
    named = {"title": data_set.title, "name": data_set.name, "digest": data_set.digest}
    return {**named, "choices": dict(data_set.choices)}


def _work_from(written: str) -> tuple[Work, bytes]:
    """Return the work that a tab kept, without its files, and the key that opens those."""
    found = json.loads(written)
    key = bytes.fromhex(found.pop("key", ""))
    data_sets = {name: DataSet(**each) for name, each in found.pop("data_sets").items()}
    work = Work(data_sets, **found, files={})
    for each in (*data_sets.values(), data_sets[work.in_use]):
        checked_choices(each.choices)
        if not each.digest and each.name not in examples():
            raise KeyError(each.name)
    work.attached = {label: [name, digest] for label, (name, digest) in work.attached.items()}
    return work, key if len(key) == _KEY_BYTES else token_bytes(_KEY_BYTES)
