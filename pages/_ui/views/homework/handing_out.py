"""The files of an assignment that is set, and students who join late."""

import re
from collections.abc import Callable
from functools import partial

import streamlit as st

from core import InputError
from core.homework import (
    ABOUT_TOOLS,
    SUFFIX,
    Assignment,
    keys_zip,
    moodle_file,
    read_class_list,
    save_assignment,
    sheets_zip,
    with_students,
)
from core.wording import counted

from ...browser import download_button
from ...kit import show
from ...state import choices, homework, progress_bar
from . import parts

Writer = Callable[[Assignment], bytes]


def offer_file(assignment: Assignment, label: str, write: Writer, ending: str, **look: str) -> None:
    stem = "-".join(re.findall(r"\w+", assignment.brief.title.lower()))[:60] or "homework"
    download_button(label, partial(write, assignment), stem + ending, width="stretch", **look)


def hand_out() -> None:
    if (assignment := parts.assignment_or_ask()) is None:
        return
    show.titled(
        f"{assignment.brief.title}:",
        f"{counted(len(assignment.wordings), 'question')} for "
        f"{counted(len(assignment.variants), 'student')}. {ABOUT_TOOLS}",
    )
    for_students, for_you = st.columns(2, gap="medium", border=True)
    with for_students:
        st.subheader("For students", anchor=False)
        offer_file(assignment, "Sheets (ZIP)", sheets_zip, "-sheets.zip", type="primary")
        show.caption(
            "A folder for each student, with their sheet, to print or in Word, and their data. "
            "Give each their own folder alone."
        )
        offer_file(assignment, "Moodle questions (XML)", moodle_file, "-moodle.xml")
        show.caption(
            "Or import this, and add one random question from its category to a quiz. Moodle then "
            "deals the variants, marks, and names the slips. The file holds the answers."
        )
    with for_you:
        st.subheader("For you alone", anchor=False)
        offer_file(assignment, "Save the assignment", save_assignment, SUFFIX, type="primary")
        show.caption(
            "You need this to mark, since closing the tab forgets it. It holds the class list, "
            "the keys, and your rows of the model’s columns."
        )
        offer_file(assignment, "Keys (ZIP)", keys_zip, "-keys.zip")
        show.caption("Every answer in one table, and a worked solution for each student.")
    with st.container(horizontal=True):
        _add_latecomers(assignment)
        with st.popover("Open another assignment"):
            show.sentence("It takes the place of this one, and of its marks.")
            parts.uploader("An assignment file", homework.open_file)


def _add_latecomers(assignment: Assignment) -> None:
    with st.popover("Add latecomers"), st.form("latecomers", border=False):
        listed = st.text_area("A student on each line. Nobody else’s numbers change.")
        is_pressed = st.form_submit_button("Add them")
    if is_pressed and listed.strip():
        try:
            with progress_bar("Drawing fair variants", is_asked_for=True):
                more = with_students(assignment, read_class_list(listed.encode()))
            homework.add_to_assignment(more)
        except InputError as error:
            show.warning(str(error))
            return
        added = counted(len(more.variants) - len(assignment.variants), "student")
        choices.warn(choices.Notice(f"That adds {added}. Save the assignment again."))
        st.rerun()
