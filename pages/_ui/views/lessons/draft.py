"""The lesson that is being built: its title, its steps, and saving it."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core import InputError
from core.classroom import Poll
from core.wording import counted, listing

from ...browser import download_button
from ...kit import markdown, show, widgets
from ...shell.lessons import builder
from ...shell.lessons.bar import add_lesson, go_to_scene
from ...shell.lessons.builder import Draft, View
from ...shell.lessons.writing import carried_tables, lesson_file
from ...state import File, choices


def draft_panel(draft: Draft) -> None:
    st.subheader("The lesson that you are building", anchor=False)
    with st.container(horizontal=True):
        for label, name in (("Title", "title"), ("Summary", "summary")):
            text = getattr(draft, name)
            st.text_input(label, text, **widgets.bound(f"lesson {name}", text, partial(_set, name)))
    for at in range(0, len(draft.views), 2):
        _step(draft, at)
    show.caption(
        "Go to any page, set it up, and add the view from the bar at its foot: first a question, "
        "then its answer. Show only a picture where the page would give the answer away. "
        "Words may have *emphasis*, **strong words** and formulas such as $R^2$."
    )
    can_be_saved = bool(draft.views) and _are_polls_sound(draft) and _say_what_it_holds(draft)
    with st.container(horizontal=True):
        if can_be_saved:
            make = partial(lesson_file, draft)
            download_button("Save the lesson", make, _file_name(draft), type="primary")
            st.button("Try it", on_click=_try)
        with st.popover("Stop building"):
            st.button("Discard the draft", on_click=builder.keep, args=(None,))


def _say_what_it_holds(draft: Draft) -> bool:
    """Say what the lesson's file holds, and return whether its data can go into one."""
    if not any(view.digest for view in draft.views):
        return True
    told, is_whole = st.container(), draft.has_whole_tables
    tie = widgets.bound("whole tables", is_whole, partial(_set, "has_whole_tables"))
    st.toggle(
        "Give students every row and column, with your edits and steps to undo", is_whole, **tie
    )
    with told:
        try:
            tables = carried_tables(draft)
        except InputError as error:
            show.warning(str(error))
            return False
        lines = [
            f"The file holds {name}: {counted(len(table.frame), 'row')} of your "
            f"{len(table.whole.frame):,}, with {listing(table.frame, most=table.frame.shape[1])}."
            for name, (table, _) in tables.items()
        ]
        show.notes([*lines, "It holds nothing else of your data."])
    return True


def _file_name(draft: Draft) -> str:
    return ("-".join(re.findall(r"\w+", draft.title.lower()))[:60] or "lesson") + ".toml"


def _step(draft: Draft, first: int) -> None:
    views = draft.views[first : first + 2]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for at, view in enumerate(views, first):
            label = f"{'Answer' if at % 2 else 'Question'} {at // 2 + 1}, on {view.page.title()}"
            if view.picture:
                label += f", with only “{markdown(view.picture)}”"
            tie = widgets.bound(
                f"lesson words {view.id}", view.words, partial(_change, view.id, "words")
            )
            st.text_input(label, view.words, **tie)
        _ask_the_class(views[0], first // 2 + 1)
        ids = [view.id for view in views]
        st.button("Remove", f"remove step {ids[0]}", on_click=_remove, args=(ids,))


def _ask_the_class(view: View, step: int) -> None:
    advice = (
        "For a live room: choices with semicolons between, and a star before the right one. Or the "
        "right number, or ? for any number."
    )
    tie = widgets.bound(
        f"lesson poll {view.id}", view.predict, partial(_change, view.id, "predict")
    )
    st.text_input(
        f"The class predicts, in step {step}",
        view.predict,
        help=advice,
        placeholder="Up; *Down",
        **tie,
    )


def _are_polls_sound(draft: Draft) -> bool:
    for step, view in enumerate(draft.views[::2], start=1):
        try:
            if view.predict.strip():
                Poll.typed(view.words, view.predict)
        except InputError as error:
            show.warning(f"Step {step} cannot be put to a class. {error}")
            return False
    return True


# One click can bring several changes, so each of these starts from the draft as it then stands.


def _set(name: str, value: Any) -> None:
    if draft := builder.draft():
        builder.keep(replace(draft, **{name: value}))


def _change(view_id: str, part: str, text: Any) -> None:
    views = (builder.draft() or Draft()).views
    _set("views", [replace(view, **{part: text}) if view.id == view_id else view for view in views])


def _remove(ids: list[str]) -> None:
    _set("views", [view for view in (builder.draft() or Draft()).views if view.id not in ids])


def _try() -> None:
    if draft := builder.draft():
        try:
            go_to_scene(add_lesson(File(_file_name(draft), lesson_file(draft))), 0)
        except InputError as error:
            choices.warn(str(error))
