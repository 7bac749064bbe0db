"""Keep the address and the choices in step, so that a link, a reload or Back restores the view."""

from urllib.parse import urlencode

import streamlit as st

from core.tables import examples
from core.wording import listing

from . import choices, menu
from .setting import Choices

# These say which data set the choices are for, and what the address had no room for.
NOT_CHOICES = ("example", "upload", "copy", "omitted")

_LONGEST = 8_000  # the server refuses a request of 16 KB, headers included


def stands_alone() -> bool:
    """Can the view be drawn without anything that only the tab holds?"""
    names = {*st.query_params}
    return bool(names - {*menu.PORTABLE}) and not names & {"upload", "copy", "omitted", "lesson"}


def read(went_back: bool) -> None:
    """Adopt the address when the session opens, or when Back or Forward has changed it."""
    address = _address()
    is_new_session = menu.OPENING_LINK not in st.session_state
    st.session_state.setdefault(menu.OPENING_LINK, address)
    if not address or not (is_new_session or went_back):
        return
    made = {name: values for name, values in address.items() if name not in NOT_CHOICES}
    name = _last(address, "example") or next(iter(examples()))
    if "upload" in address:
        _open_upload(_last(address, "upload"), made)
    elif address.keys() <= {*menu.PORTABLE} - {"lesson"}:  # it suits whichever data is in use
        choices.current().update(made)
    elif name in examples():
        _open_example(name, address, made, is_new_session)
    else:
        choices.warn(
            f"There is no example called {name[:80]}. Try {listing(examples(), 'or', 12)}."
        )


def write() -> None:
    wanted = _wanted()
    if wanted != _address():
        st.query_params.from_dict({name: values or [""] for name, values in wanted.items()})


def omits_some() -> bool:
    return "omitted" in _wanted()


def _open_upload(key: str, made: Choices) -> None:
    if not (found := menu.work().data_sets.get(key)) or not found.digest:
        choices.warn(
            "Links do not carry uploads, and this tab does not hold that one. Upload your file "
            "again, or the workspace that you saved."
        )
    else:  # as it was left, since the address does not say which model it had then
        menu.switch_to(key)
        made = {name: made[name] for name in menu.ACROSS_DATA_SETS if name in made}
    choices.discard(menu.ACROSS_DATA_SETS)
    choices.current().update(made)


def _open_example(name: str, address: Choices, made: Choices, is_a_link: bool) -> None:
    key = _last(address, "copy") or _usual_key(name, made)
    found = menu.work().data_sets.get(key)
    if found is None or found.digest or found.name != name:
        key = _usual_key(name, made)
        found = menu.work().data_sets.get(key)
    held = found.choices if found and found.name == name else {}
    for each, _, mark in (text.rpartition(".") for text in address.get("omitted", [])):
        if each in held:
            made[each] = held[each]
        if choices.mark(held.get(each, [])) != mark:
            instead = "this tab’s own are used" if each in held else "the view is shown without"
            choices.warn(
                f"The address had no room for its {each[:80]}, so {instead}. A workspace "
                "carries everything."
            )
    if key == menu.LESSON:
        menu.open_for_lesson(name, made)
    else:
        if is_a_link:
            menu.keep_beside(menu.work().data_sets[key], made)
        menu.switch_to(key, made)
    choices.discard(menu.ACROSS_DATA_SETS)
    choices.current().update(made)


def _address() -> Choices:
    """`features=` with nothing after it is an empty list."""
    return {name: list(filter(None, st.query_params.get_all(name))) for name in st.query_params}


def _last(address: Choices, name: str) -> str:
    return "".join(address.get(name, [])[-1:])


def _usual_key(example: str, made: Choices) -> str:
    return menu.LESSON if "lesson" in made else example


def _wanted() -> Choices:
    key, data_set, made = menu.work().in_use, menu.in_use(), choices.current()
    if data_set.digest:  # not even its column names go into the browser's history
        return {"upload": [key], **menu.portable()}
    copy = {} if key == _usual_key(data_set.name, made) else {"copy": [key]}
    wanted = {"example": [data_set.name], **copy, **made}
    for name in sorted(made, key=lambda name: -len(str(made[name]))):
        if len(urlencode(wanted, doseq=True)) <= _LONGEST:
            break
        wanted.setdefault("omitted", []).append(f"{name}.{choices.mark(wanted.pop(name))}")
    return wanted
