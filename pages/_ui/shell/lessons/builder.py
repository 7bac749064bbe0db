"""Building a lesson from views of the app. The draft is kept by the tab, as any file is."""

import base64
import json
from dataclasses import asdict, dataclass, field
from urllib.parse import urlencode

import streamlit as st

from core import InputError

from ...kit import widgets
from ...state import File, choices, menu
from .files import MOST_DATA_BYTES

_DRAFT, _ITS_DATA = "lesson being built", "data of the lesson being built"


@dataclass
class Draft:
    title: str = "My lesson"
    summary: str = ""
    scenes: list[list[str]] = field(default_factory=list)  # a link and its words


def draft() -> Draft | None:
    file = menu.attached(_DRAFT)[1]
    return Draft(**json.loads(file.content)) if file else None


def keep(changed: Draft | None) -> None:
    menu.attach(_DRAFT, File("draft", json.dumps(asdict(changed)).encode()) if changed else None)
    if not (
        changed and any("example=" not in link.partition("&")[0] for link, _ in changed.scenes)
    ):
        menu.attach(_ITS_DATA, None)


def lesson_file(finished: Draft) -> bytes:
    """JSON's strings are TOML's too."""

    def line(key: str, text: str) -> str:
        return f"{key} = {json.dumps(text, ensure_ascii=False)}".replace("\x7f", " ")

    lines = [line("title", finished.title), line("summary", finished.summary)]
    for at in range(0, len(finished.scenes), 2):
        (link, ask), *rest = finished.scenes[at : at + 2]
        then, answer = rest[0] if rest else (link, "")
        lines += [
            "",
            "[[steps]]",
            *map(line, ("link", "ask", "then", "answer"), (link, ask, then, answer)),
        ]
    name, data = menu.attached(_ITS_DATA)
    if name and not data:
        raise InputError(f"This tab had no room to keep {name}. Upload it again.")
    if data:
        lines += [
            "",
            "[data]",
            line("name", name),
            line("base64", base64.b64encode(data.content).decode()),
        ]
    return ("\n".join(lines) + "\n").encode()


def builder_bar(page: str) -> None:
    if (now := draft()) is None or page == "lessons" or "lesson" in choices.current():
        return
    step, is_answer = divmod(len(now.scenes), 2)
    key = widgets.key_for("words of a step", len(now.scenes))
    row = st.bottom.form("lesson builder", border=False)
    with row.container(horizontal=True, vertical_alignment="center", key="lesson_bar"):
        part = "answer" if is_answer else "question"
        st.text_input(
            "Words",
            key=key,
            placeholder=f"Step {step + 1}: set the view up, and type the {part}",
            label_visibility="collapsed",
        )
        st.form_submit_button(
            f"Add this view as the {part}", type="primary", on_click=_add, args=(now, page, key)
        )
        st.page_link("pages/lessons.py", label="Finish")


def _add(now: Draft, page: str, key: str) -> None:
    data_set = menu.in_use()
    made = {
        name: texts or [""]
        for name, texts in data_set.own_choices.items()
        if not name.startswith(choices.SHELF)
    }
    try:
        if made.get("test") == ["file"]:
            raise InputError("A lesson cannot carry a second file of test rows.")
        if data_set.digest:
            _carry(data_set)
    except InputError as error:
        choices.warn(f"That view was not added. {error}")
        return
    query = urlencode(({} if data_set.digest else {"example": [data_set.name]}) | made, doseq=True)
    now.scenes.append([f"/{page}?{query}", st.session_state[key]])
    keep(now)


def _carry(data_set: menu.DataSet) -> None:
    file, (name, held) = menu.work().files[data_set.digest], menu.attached(_ITS_DATA)
    if held and held.digest != file.digest:
        raise InputError(f"A lesson carries one file of its own, and this one has {name}.")
    if len(file.content) > MOST_DATA_BYTES:
        raise InputError(f"A lesson’s data is at most {MOST_DATA_BYTES // 10**6} MB.")
    menu.attach(_ITS_DATA, File(data_set.name, file.content))
