"""Building a lesson from views of the app. The draft is kept by the tab, as any file is."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from secrets import token_hex

import streamlit as st

from core import InputError

from ...kit import widgets
from ...state import Choices, File, Workbench, choices, menu, settings
from ...state.kept import kept_models
from .bar import bar_below_the_page
from .spotlight import pictures_among

_DRAFT, _DATA = "lesson being built", "data of the lesson being built "
# These hold what was typed or kept for one page, and go only into a view that shows them.
_OF_ONE_PAGE = (
    "kept",
    "report_title",
    "report_text",
    "play_points",
    "combination",
    "answer",
    "readings",
)


@dataclass
class View:
    page: str
    choices: Choices
    words: str
    example: str = ""  # or else
    digest: str = ""  # of the teacher's file
    columns: list[str] = field(default_factory=list)  # those that it uses
    id: str = field(default_factory=lambda: token_hex(4))
    picture: str = ""  # all that is on show, or with none the whole page
    predict: str = ""  # a question's choices or number, as `Poll.typed` takes them


@dataclass
class Draft:
    title: str = "My lesson"
    summary: str = ""
    views: list[View] = field(default_factory=list)  # a question, its answer, the next question, …
    has_whole_tables: bool = False


def draft() -> Draft | None:
    if not (file := menu.attached(_DRAFT)[1]):
        return None
    found = json.loads(file.content)
    return Draft(**found | {"views": [View(**each) for each in found["views"]]})


def keep(changed: Draft | None) -> None:
    menu.attach(_DRAFT, File("draft", json.dumps(asdict(changed)).encode()) if changed else None)
    needed = {_DATA + view.digest for view in changed.views} if changed else set()
    for label in [each for each in menu.work().attached if each.startswith(_DATA)]:
        if label not in needed:
            menu.attach(label, None)


def file_of(view: View) -> tuple[str, File | None]:
    name, file = menu.attached(_DATA + view.digest)
    if not name and view.digest == menu.in_use().digest:  # a view that is in no draft
        return menu.in_use().name, menu.work().files.get(view.digest)
    return name, file


def builder_bar(page: str, bench: Workbench, mounted: Mapping[str, str]) -> None:
    """Offer to add the view on show, whole or as one of the pictures that the page `mounted`."""
    if (now := draft()) is None or page == "lessons" or "lesson" in choices.current():
        return
    step, is_answer = divmod(len(now.views), 2)
    key = widgets.key_for("words of a step", len(now.views))
    with st.bottom.form("lesson builder", border=False), bar_below_the_page():
        part = "answer" if is_answer else "question"
        st.text_input(
            "Words",
            key=key,
            placeholder=f"Step {step + 1}: set the view up, and type the {part}",
            label_visibility="collapsed",
        )
        picture_key = widgets.key_for("picture of a step", len(now.views))
        if pictures := pictures_among(mounted):
            st.selectbox(
                "Students see",
                ["", *pictures],
                format_func=_seen,
                key=picture_key,
                label_visibility="collapsed",
                width=210,
            )
        st.form_submit_button(
            f"Add this view as the {part}",
            type="primary",
            on_click=_add,
            args=(len(now.views), page, key, picture_key, bench),
        )
        st.page_link("pages/lessons.py", label="Finish")


def _seen(picture: str) -> str:
    return f"Show only “{picture}”" if picture else "Show the whole page"


def _add(place: int, page: str, key: str, picture_key: str, bench: Workbench) -> None:
    now, data_set, words = draft(), menu.in_use(), st.session_state[key]
    if now is None or len(now.views) != place:  # the same press again
        return
    if not words.strip():
        choices.warn(f"Type the {'answer' if place % 2 else 'question'} first, then add the view.")
        return
    try:
        view = view_on_show(page, words, bench)
    except InputError as error:
        choices.warn(f"That view was not added. {error}")
        return
    if data_set.digest:
        menu.attach(_DATA + data_set.digest, menu.work().files[data_set.digest], data_set.name)
    now.views.append(replace(view, picture=st.session_state.get(picture_key, "")))
    keep(now)


def view_on_show(page: str, words: str, bench: Workbench) -> View:
    data_set, shelved = menu.in_use(), settings.SHELF.of("").name
    made: Choices = {
        n: texts for n, texts in data_set.own_choices.items() if not n.startswith(shelved)
    }
    if made.get("test") == ["file"]:
        raise InputError("A lesson cannot carry a second file of test rows.")
    if not data_set.digest:
        return View(page, made, words, example=data_set.name)
    made, columns = _as_shown(made, bench)
    return View(page, made, words, digest=data_set.digest, columns=columns)


def _as_shown(made: Choices, bench: Workbench) -> tuple[Choices, list[str]]:
    """Return the choices, less those that name columns not on show, and the columns on show.

    Defaults are written out, since they could fall on other columns once some are left out.
    """
    names, read = {*bench.table.frame, *bench.source.original.frame}, choices.read_by_last_run()
    pinned = {name: texts for name, texts in read.items() if texts and {*texts} <= names}
    structure = _structure_columns(bench)
    made = {n: texts for n, texts in made.items() if n in read or n not in _OF_ONE_PAGE}
    shown = {*bench.columns, *structure, *(name for texts in pinned.values() for name in texts)}
    for model in kept_models() if settings.KEPT.name in made else ():
        shown |= {name for each in settings.COLUMN_CHOICES for name in model.model.get(each, [])}
        shown |= {*(model.group or ())[:1]}
    unused = names - shown
    made = {n: texts for n, texts in made.items() if not unused & {*texts, n.partition(".")[2]}}
    if settings.INTERACTIONS.name in made:
        pairs = (pair for pair in settings.INTERACTIONS.read(made) if not unused & {*pair})
        made[settings.INTERACTIONS.name] = [json.dumps(pair, ensure_ascii=False) for pair in pairs]
    return made | pinned, sorted(shown & names)


def _structure_columns(bench: Workbench) -> tuple[str, ...]:
    """Return the columns that group the rows or order them, so that they are found again."""
    try:
        timeline = bench.fit.inference.timeline
    except InputError:
        return ()
    return (*bench.groups, *(timeline.columns if timeline else ()))
