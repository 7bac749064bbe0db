"""The lesson that is being built: its title, its steps, and saving it."""

import re
from dataclasses import replace
from functools import partial

import streamlit as st

from core import InputError

from ...browser import download_button
from ...kit import show, widgets
from ...shell.lessons import builder
from ...shell.lessons.bar import add_lesson, go_to_scene
from ...shell.lessons.builder import Draft
from ...state import File


def draft_panel(draft: Draft) -> None:
    st.subheader("The lesson that you are building", anchor=False)
    with st.container(horizontal=True):
        for label, name in (("Title", "title"), ("Summary", "summary")):
            text = getattr(draft, name)
            tie = widgets.bound(f"lesson {name}", text, partial(_retitle, draft, name))
            st.text_input(label, text, **tie)
    for at in range(0, len(draft.scenes), 2):
        _step(draft, at)
    show.caption(
        "Go to any page, set it up, and add the view from the bar at its foot: first a question, "
        "then its answer. Words may have *emphasis*, **strong words** and formulas such as $R^2$."
    )
    with st.container(horizontal=True):
        if draft.scenes:
            try:
                file = File(f"{_stem(draft.title)}.toml", builder.lesson_file(draft))
            except InputError as error:
                show.warning(str(error))
            else:
                download_button("Save the lesson", lambda: file.content, file.name, type="primary")
                st.button("Try it", on_click=lambda: go_to_scene(add_lesson(file), 0))
        with st.popover("Stop building"):
            st.button("Discard the draft", on_click=builder.keep, args=(None,))


def _stem(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))[:60] or "lesson"


def _step(draft: Draft, first: int) -> None:
    def reword(at: int, words: str) -> None:
        draft.scenes[at][1] = words
        builder.keep(draft)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        for at, (link, words) in enumerate(draft.scenes[first : first + 2], first):
            page = link[1:].partition("?")[0].capitalize()
            label = f"{'Answer' if at % 2 else 'Question'} {at // 2 + 1}, on {page}"
            st.text_input(
                label, words, **widgets.bound(f"lesson words {at}", words, partial(reword, at))
            )
        rest = replace(draft, scenes=draft.scenes[:first] + draft.scenes[first + 2 :])
        st.button("Remove", f"remove step {first}", on_click=builder.keep, args=(rest,))


def _retitle(draft: Draft, name: str, text: str) -> None:
    setattr(draft, name, text)
    builder.keep(draft)
