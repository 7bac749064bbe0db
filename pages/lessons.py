"""Lessons: short guided tours, each a run of predictions and answers."""

import streamlit as st

from core import InputError
from core.wording import counted
from pages._ui.kit import show, widgets
from pages._ui.shell.frame import open_page
from pages._ui.shell.lessons import builder
from pages._ui.shell.lessons.bar import add_lesson, all_lessons, go_to_scene, is_own
from pages._ui.shell.lessons.files import MOST_BYTES
from pages._ui.shell.lessons.words import lesson_markdown
from pages._ui.state import File, menu
from pages._ui.state.budget import admit
from pages._ui.views.lessons.draft import draft_panel

_REMOVED = "lessons removed"


def remove(name: str) -> None:
    """The uploader is emptied too, or it would bring the lesson back."""
    menu.attach(name, None)
    st.session_state[_REMOVED] = st.session_state.get(_REMOVED, 0) + 1


open_page("Lessons", "Each step sets up the app, asks for a prediction, then reveals it.")
if building := builder.draft():
    with st.container(border=True):
        draft_panel(building)
listed = st.container()

with st.expander("Open a lesson file, or build your own"):
    if not building:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Build a lesson", on_click=builder.keep, args=(builder.Draft(),))
            st.caption("From views of the app, on an example or on your own data.")
    key = widgets.key_for("lesson file", st.session_state.get(_REMOVED))
    if uploaded := st.file_uploader("A lesson file", key=key, max_upload_size=MOST_BYTES // 10**6):
        try:
            add_lesson(admit(File(uploaded.name, uploaded.getvalue())))
        except InputError as error:
            show.warning(f"{uploaded.name} was not opened. {error}")

lessons, faults = all_lessons()
with listed:
    for fault in faults:
        show.warning(fault)
    for name, lesson in lessons.items():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(gap=None):
                show.titled(lesson.title, f"({counted(len(lesson.scenes) // 2, 'step')})")
                st.caption(lesson_markdown(lesson.summary))
                for warning in lesson.warnings:
                    show.warning(warning)
            file_name = name.removeprefix("own-").removesuffix(".toml") + ".toml"
            if is_own(name):
                st.button(
                    "Remove", f"remove {name}", type="tertiary", on_click=remove, args=(name,)
                )
            st.download_button(
                "Download",
                lesson.source,
                file_name,
                key=f"copy {name}",
                type="tertiary",
                on_click="ignore",
            )
            st.button(
                "Start", f"start {name}", type="primary", on_click=go_to_scene, args=(name, 0)
            )
