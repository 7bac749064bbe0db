"""A copy of the work in the tab's own storage, which outlasts a reload, a sleep and a restart."""

import base64
import json
import zlib
from dataclasses import asdict, dataclass, field
from secrets import token_hex
from typing import Any

import streamlit as st

from core.tables import examples

from ..browser import run_script
from ..state import DataSet, File, Work, choices, derived, menu
from ..state.budget import count

_ROOM = 4_800_000  # characters; browsers give a tab about five million
_LARGEST_FILE = 20_000_000  # a larger one would seldom pack small enough to be worth the wait


@dataclass
class Link:
    """What this session knows of its tab."""

    session: str = field(default_factory=token_hex)
    has_answered: bool = False
    has_drawn: bool = False
    caused_this_run: bool = False
    files_sent: set[str] = field(default_factory=set)


def may_hold_more() -> bool:
    """Is there a browser that this session has yet to hear from, with nothing drawn so far?"""
    return bool(st.context.url) and not (_link().has_answered or _link().has_drawn)


def ask() -> None:
    _mount({})


def keep() -> None:
    """A tab that holds another session's work answers with that instead, and it is merged."""
    if not st.context.url:  # no browser
        return
    link, work = _link(), menu.work()
    link.has_drawn = True
    written = json.dumps(
        {
            "data_sets": {key: asdict(each) for key, each in work.data_sets.items()},
            "in_use": work.in_use,
            "before_lesson": work.before_lesson,
            "attached": work.attached,
        }
    )
    fitting = _files_that_fit(work, _ROOM - len(written))
    files = {key: None if key in link.files_sent else text for key, text in fitting.items()}
    link.files_sent = set(fitting)
    _mount({"work": written, "files": files})


def caused_this_run() -> bool:
    """The user has then not yet had time to read the last run's messages."""
    link = _link()
    caused, link.caused_this_run = link.caused_this_run, False
    return caused


def _link() -> Link:
    return st.session_state.setdefault("link to the tab", Link())


def _mount(data: dict[str, Any]) -> None:
    link = _link()
    # The browser calls the script only when its data changes, and an answer can get lost.
    data |= {"session": link.session, "isHeard": link.has_answered, "run": token_hex(4)}
    run_script("tab", data, {"holds": _restore, "lacks": _send_again})


def _restore(held: dict[str, Any]) -> None:
    link = _link()
    link.caused_this_run = True
    if link.has_answered:
        return
    link.has_answered = True
    if not held.get("work"):
        return
    try:
        earlier = _work_from(held)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError, zlib.error):
        choices.warn("The work that this tab had kept is damaged, and could not be restored.")
        return
    link.files_sent = set(earlier.files)
    drawn = menu.work()
    menu.resume(earlier)
    if link.has_drawn:  # from the address, which is newer than what the tab holds
        data_set = drawn.data_sets[drawn.in_use]
        if held_before := earlier.data_sets.get(drawn.in_use):
            menu.keep_beside(held_before, data_set.choices)
        earlier.data_sets[drawn.in_use], earlier.in_use = data_set, drawn.in_use
        earlier.files |= drawn.files
        choices.use(data_set.choices)


def _send_again(digests: list[str]) -> None:
    _link().caused_this_run = True
    _link().files_sent -= set(digests)


def _work_from(held: dict[str, Any]) -> Work:
    found = json.loads(held["work"])
    data_sets = {key: DataSet(**each) for key, each in found.pop("data_sets").items()}
    files = (count(File("", _unpacked(text))) for text in held["files"])
    work = Work(data_sets, **found, files={file.digest: file for file in files})
    for each in (*data_sets.values(), data_sets[work.in_use]):
        choices.checked(each.choices)
        if not each.digest and each.name not in examples():
            raise KeyError(each.name)
    work.attached = {label: [name, digest] for label, (name, digest) in work.attached.items()}
    return work


def _files_that_fit(work: Work, room: int) -> dict[str, str]:
    """The one in use first, then the newest."""
    fitting, newest_first = {}, [*work.files][::-1]
    for digest in sorted(newest_first, key=lambda each: each != menu.in_use().digest):
        if (text := _packed(work.files[digest])) and len(text) <= room:
            fitting[digest] = text
            room -= len(text)
    return fitting


@derived()
def _packed(file: File) -> str:
    if len(file.content) > _LARGEST_FILE:
        return ""
    text = base64.b64encode(zlib.compress(file.content, 1)).decode()
    return text if len(text) <= _ROOM else ""


def _unpacked(text: str) -> bytes:
    return zlib.decompressobj().decompress(base64.b64decode(text[:_ROOM]), _LARGEST_FILE)
