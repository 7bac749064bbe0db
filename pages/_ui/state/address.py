"""Keep the address and the choices in step, so that a link, a reload or Back restores the view."""

from urllib.parse import urlencode

import streamlit as st

from core.tables import examples
from core.wording import listing

from . import choices, menu
from .setting import Choices

# These say which data set the choices are for, and what the address had no room for.
NOT_CHOICES = ("example", "upload", "copy", "omitted")

_UNNAMED_EXAMPLE = "engel"  # fixed, so that a link keeps its meaning whichever example is first
_LOST_SCENE = "the address names a scene that is not set up"
_LONGEST = 8_000  # the server refuses a request of 16 KB, headers included


def stands_alone() -> bool:
    """Return whether the view can be drawn without anything that only the tab holds."""
    names = {*st.query_params}
    needs_the_tab = names & {"upload", "copy", "omitted", "lesson", "follow"}
    return bool(names - {*menu.ACROSS_DATA_SETS}) and not needs_the_tab


def read(went_back: bool) -> None:
    """Adopt the address when the session opens, or when Back or Forward has changed it.

    It writes only into the data set that it names, which by default is Engel's.
    """
    address = {} if "follow" in st.query_params else _address()  # that is a ticket, and no view
    is_new_session = menu.OPENING_LINK not in st.session_state
    st.session_state.setdefault(menu.OPENING_LINK, address)
    if not address or not (is_new_session or went_back):
        return
    made = {name: values for name, values in address.items() if name not in NOT_CHOICES}
    name = _last(address, "example") or _UNNAMED_EXAMPLE
    if "upload" in address:
        _open_upload(_last(address, "upload"), made)
    elif address.keys() <= {*menu.ACROSS_DATA_SETS}:  # it is about no data set
        st.session_state[_LOST_SCENE] = "lesson" in address
        choices.update(made)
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


def take_lost_scene() -> bool:
    """Return whether the address named a lesson's scene that has yet to be set up."""
    return st.session_state.pop(_LOST_SCENE, False)


def _open_upload(key: str, made: Choices) -> None:
    """Turn to an upload as it was left, since an address does not hold an upload's model."""
    found = menu.work().data_sets.get(key)
    of_the_tab = {name: made[name] for name in menu.ACROSS_DATA_SETS if name in made}
    if key == menu.LESSON and not (found and _scene(found.choices) == _scene(made)):
        st.session_state[_LOST_SCENE] = True
    elif found and found.digest:
        menu.switch_to(key)
    else:
        choices.warn(
            "Links do not carry uploads, and this tab does not hold that one. Upload your file "
            "again, or the workspace that you saved."
        )
    choices.discard(menu.ACROSS_DATA_SETS)
    choices.update(of_the_tab)


def _scene(made: Choices) -> tuple[list[str] | None, ...]:
    return made.get("lesson"), made.get("lesson_step")


def _open_example(name: str, address: Choices, made: dict[str, list[str]], is_a_link: bool) -> None:
    key = _last(address, "copy") or _usual_key(name, made)
    if not is_a_link and menu.can_remove(key) and key not in menu.work().data_sets:
        menu.restore_copy(key, name)
    found = menu.work().data_sets.get(key)
    if key != menu.LESSON and (found is None or found.digest or found.name != name):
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
    choices.update(made)


def _address() -> Choices:
    """Return the address as choices. `features=` with nothing after it is an empty list."""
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
    sizes = {name: len(urlencode({name: texts}, doseq=True)) + 1 for name, texts in wanted.items()}
    length = sum(sizes.values())
    for name in sorted(made, key=sizes.__getitem__, reverse=True):
        if length <= _LONGEST:
            break
        wanted.setdefault("omitted", []).append(f"{name}.{choices.mark(wanted.pop(name))}")
        length += len(urlencode({"omitted": wanted["omitted"][-1]})) + 1 - sizes[name]
    return wanted
