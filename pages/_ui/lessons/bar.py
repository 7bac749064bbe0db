"""Stepping through a lesson, from a bar that stays at the foot of every page."""

from copy import deepcopy
from functools import cache

import streamlit as st

from core import InputError

from .. import choices, sources, widgets
from ..text import markdown
from .files import FOLDER, Lesson, read_lesson

_NEXT_PAGE, _BEFORE = "page to switch to", "work before the lesson"


def own_lessons() -> dict[str, Lesson]:
    """Those uploaded in this session."""
    return st.session_state.setdefault("own lessons", {})


def all_lessons() -> tuple[dict[str, Lesson], list[str]]:
    """By name, with what is wrong with any file in the folder that could not be read."""
    lessons, faults = {}, []
    for path in sorted(FOLDER.glob("*.toml")):
        try:
            lessons[path.stem] = _read_once(path.read_bytes())
        except InputError as error:
            faults.append(f"{path.name} was left out. {error}")
    return lessons | own_lessons(), faults


def go_to_scene(name: str, position: int) -> None:
    """For a callback. The user's own work is put by, and comes back when the lesson is closed."""
    if _BEFORE not in st.session_state:
        st.session_state[_BEFORE] = deepcopy(sources.all_choices())
    scene = all_lessons()[0][name].scenes[position]
    sources.switch_to("example", scene.example, scene.choices)
    choices.put("lesson", name)
    choices.put("lesson_step", position + 1)
    st.session_state[_NEXT_PAGE] = scene.page


def follow_lesson() -> None:
    """Switch to the page of a scene that was just chosen; a callback cannot."""
    if page := st.session_state.pop(_NEXT_PAGE, None):
        st.switch_page(f"pages/{page}.py")


def lesson_bar() -> None:
    if not choices.text("lesson"):
        return
    lessons = all_lessons()[0]
    name = choices.get("lesson", "", {each: each for each in lessons}.__getitem__)
    if not name:
        return
    lesson = lessons[name]
    last = len(lesson.scenes) - 1
    position = choices.get("lesson_step", 1, widgets.within(1, last + 1)) - 1
    step, is_answer = divmod(position, 2)
    with st.bottom, st.container(horizontal=True, vertical_alignment="center", key="lesson_bar"):
        heading = f"{'Answer' if is_answer else 'Predict'} {step + 1}/{(last + 1) // 2}"
        words = markdown(lesson.scenes[position].words)
        st.markdown(f"**{heading}** {words}", width="stretch")
        st.button("Back", on_click=go_to_scene, args=(name, position - 1), disabled=not position)
        if position < last:
            onward = "Next" if is_answer else "Reveal"
            st.button(
                onward,
                "lesson onward",
                type="primary",
                on_click=go_to_scene,
                args=(name, position + 1),
            )
        kind = "Close" if position < last else "Finish"
        st.button(kind, type="tertiary" if position < last else "primary", on_click=_close)


def _close() -> None:
    if before := st.session_state.pop(_BEFORE, None):
        sources.restore_choices(*before)
    choices.forget("lesson", "lesson_step")
    st.session_state[_NEXT_PAGE] = "lessons"


_read_once = cache(read_lesson)
