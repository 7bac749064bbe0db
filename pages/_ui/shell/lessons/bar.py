"""Stepping through a lesson, from a bar that stays at the foot of every page."""

from functools import cache
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import InputError
from core.classroom import Poll
from core.export import options_and_edits

from ...browser import run_script
from ...state import (
    NOT_CHOICES,
    Choices,
    File,
    address,
    choices,
    course,
    cue,
    derived,
    menu,
    settings,
    sources,
)
from ...state.budget import admit
from .files import FOLDER, Lesson, read_lesson
from .spotlight import show_only
from .words import lesson_markdown

_NEXT_PAGE, _OWN = "page to switch to", "own-"
_DRAWN = ("play_line", "play_points", "play_sheet")  # the class's guess, which Reveal keeps


def add_lesson(file: File) -> str:
    """Add a teacher's own lesson to this tab and return its name, or raise."""
    for scene in _read_own(file).scenes:
        if isinstance(scene.data, File):
            sources.read(scene.data, options_and_edits(scene.choices)[0])
    name, title = f"{_OWN}{file.name}", _read_own(file).title
    if (namesake := menu.attached(name)[1]) and _read_own(namesake).title != title:
        name = f"{_OWN}{title}"
    menu.attach(name, file)
    return name


def open_lesson_file(file: File) -> None:
    """Start a lesson that was given to the sidebar."""
    try:
        go_to_scene(add_lesson(admit(file)), 0)
    except InputError as error:
        choices.warn(f"{file.name} was not opened. {error} Your work is as it was.")


def is_own(name: str) -> bool:
    return name.startswith(_OWN)


def all_lessons() -> tuple[dict[str, Lesson], list[str]]:
    """Return the lessons by name, and what is wrong with any file that could not be read."""
    lessons, faults = {}, []
    for path in sorted(FOLDER.glob("*.toml")):
        try:
            lessons[path.stem] = _read_once(path.read_bytes())
        except InputError as error:
            faults.append(f"{path.name} was left out. {error}")
    own = {name: menu.attached(name)[1] for name in menu.work().attached if is_own(name)}
    return lessons | {name: _read_own(file) for name, file in own.items() if file}, faults


def go_to_scene(name: str, position: int) -> None:
    """Set up a lesson's scene. `follow_lesson` then switches to its page."""
    lesson = all_lessons()[0][name]
    scene = lesson.scenes[position]
    made = {each: values for each, values in scene.choices.items() if each not in NOT_CHOICES}
    is_answer = position % 2
    if is_answer and choices.current().get("lesson_step") == [str(position)]:
        made = {
            each: choices.current()[each] for each in _DRAWN if each in choices.current()
        } | made
    menu.open_for_lesson(scene.data, {**_symbols_to_keep(lesson), **made})
    choices.update({"lesson": [name], "lesson_step": [str(position + 1)]})
    st.session_state[_NEXT_PAGE] = scene.page
    (cue.give if is_answer and scene.page == "descent" else cue.withdraw)()


def _symbols_to_keep(lesson: Lesson) -> Choices:
    """Return the symbols in use, unless the lesson has its own.

    The rest of a course stays behind, since it would change the numbers that the words quote.
    """
    naming = {settings.COURSE.name, settings.SYMBOLS.name}
    offer = course.current()
    symbols = offer.symbols.read(offer.made)
    has_its_own = any(naming & {*scene.choices} for scene in lesson.scenes)
    if has_its_own or symbols == settings.SYMBOLS.default:
        return {}
    return {settings.SYMBOLS.name: [symbols]}


def follow_lesson() -> None:
    """Switch to the page of a scene that was just chosen; a callback cannot."""
    if page := st.session_state.pop(_NEXT_PAGE, None):
        st.switch_page(f"pages/{page}.py")


def bar_below_the_page(key: str = "lesson_bar") -> DeltaGenerator:
    """Return a lesson's bar, and tell the components, which fill the height that is left, of it."""
    st.html(
        "<style>body { --slopewise-below: calc(4.4rem + var(--slopewise-room, 0rem)); }</style>"
    )
    return st.container(horizontal=True, vertical_alignment="center", key=key)


class InLesson(NamedTuple):
    """What a room has to know of the step on show."""

    topic: str
    poll: Poll | None
    is_answer: bool
    above: DeltaGenerator  # a place over the lesson's bar


def lesson_bar(page: str) -> InLesson | None:
    is_lost = address.take_lost_scene()
    lessons = all_lessons()[0] if choices.is_made(settings.LESSON) else {}
    name = choices.get(settings.LESSON.among(list(lessons), ""))
    if not name:
        if menu.work().in_use != menu.LESSON:  # it may have been left by Back
            menu.leave_lesson()
        return None
    lesson = lessons[name]
    last = len(lesson.scenes) - 1
    position = choices.get(settings.LESSON_STEP.between(1, last + 1)) - 1
    if is_lost:  # after Back: the address of an upload does not hold its view
        go_to_scene(name, position)
        follow_lesson()
    step, is_answer = divmod(position, 2)
    scene = lesson.scenes[position]
    above = st.bottom.container() if menu.work().room else st.bottom
    with st.bottom, bar_below_the_page():
        heading = f"{'Answer' if is_answer else 'Question'} {step + 1}/{(last + 1) // 2}"
        words = lesson_markdown(scene.words)
        st.markdown(f"**{heading}** {words}", width="stretch")
        if scene.pictures and page == scene.page:
            is_whole = st.toggle("Whole page", key=f"whole page {name} {position}")
            if not is_whole:
                show_only(scene.pictures)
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
        run_script("lesson", {"scene": f"{name} {position}"}, {})
    return InLesson(f"{name} {step}", lesson.scenes[2 * step].poll, bool(is_answer), above)


def _close() -> None:
    menu.leave_lesson()
    st.session_state[_NEXT_PAGE] = "lessons"


_read_once = cache(read_lesson)
_read_own = derived()(lambda file: read_lesson(file.content))
