"""Setting homework on the model on show, beside a preview of any student's sheet."""

from dataclasses import replace
from functools import partial
from typing import Any

import msgspec
import streamlit as st

from core import InputError
from core.design import Design
from core.homework import (
    MOST_ROWS,
    MOST_STUDENTS,
    Assignment,
    Brief,
    Setter,
    Student,
    class_list_text,
    numbered_students,
    read_class_list,
    sheet_of,
    usual_brief,
    with_students,
)
from core.wording import counted, listing

from ...kit import show, widgets
from ...state import File, Workbench, choices, derived, homework, progress_bar, settings
from . import parts
from .questions import edit_questions, following

_SOURCES = {"simulated": "Simulated from this fit", "sample": "A sample of this table"}
_variant = derived()(Setter.variant)


def set_up(bench: Workbench) -> None:
    design = bench.fit.design
    controls, preview = st.columns([8, 7], gap="medium")
    try:
        with controls:
            brief = _choose_brief(bench, design)
            last = st.container(horizontal=True, vertical_alignment="center")
            with last:
                _choose_class()
            students, setter = _students(), parts.setter_for(bench, brief)
            with last:
                _offer_to_set(setter, students)
            _say_what_differs(setter.assignment(), bench)
        with preview:
            _preview(setter, students)
    except InputError as error:
        with preview:
            show.warning(str(error))


def _brief(design: Design) -> Brief:
    chosen = msgspec.to_builtins(usual_brief(design)) | homework.outline().brief
    brief = msgspec.convert(chosen, Brief)
    return replace(brief, questions=tuple(following(each, design) for each in brief.questions))


def _choose_brief(bench: Workbench, design: Design) -> Brief:
    brief = parts.in_the_course(_brief(design))

    def tie(name: str) -> dict[str, Any]:
        keep = partial(homework.change_brief, name)
        return widgets.bound(f"homework {name}", getattr(brief, name), keep)

    with st.container(horizontal=True, wrap=False, gap="xsmall", vertical_alignment="bottom"):
        sources = _SOURCES | ({"simulated": "Simulated from the truth"} if bench.truth else {})
        keep = partial(homework.change_brief, "source")
        parts.choose("Each student’s data", "source", brief.source, sources, keep)
        st.number_input("Rows", 3, MOST_ROWS, brief.rows, required=True, width=70, **tie("rows"))
        more = st.popover("More")
    edit_questions(brief, design, lambda: _brief(design).questions)
    with more:
        st.text_input("Title", brief.title, 100, **tie("title"))
        st.text_area("Your instructions", brief.instructions, 68, 5_000, **tie("instructions"))
        st.toggle("Tidy numbers, to be worked by hand", brief.is_tidy, **tie("is_tidy"))
        advice = "The same seed gives each student the same data. Keep it to yourself."
        st.number_input(
            "Seed", 0, homework.MOST_SEED, brief.seed, help=advice, required=True, **tie("seed")
        )
    needs = {need for each in brief.questions for need in each.needs}
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom"):
        if "end" in needs:
            brief = replace(
                brief, level=widgets.select("Intervals", settings.LEVEL, width=110) / 100
            )
        if "descent" in needs:
            rate = partial(st.number_input, format="%g", required=True, width=130)
            rate("Learning rate α", 1e-15, 1e15, brief.rate, 0.1, **tie("rate"))
            st.toggle("Standardise", brief.standardise, **tie("standardise"))
    if "at" in needs:
        show.caption("Predictions are at:")
    return parts.with_new_row(brief, bench)


def _choose_class() -> None:
    def tie(name: str) -> dict[str, Any]:
        def keep(value: object) -> None:
            homework.change_outline(**{name: value})

        return widgets.bound(f"homework {name}", getattr(outline, name), keep)

    def take(file: File) -> None:
        homework.change_outline(class_list=class_list_text(read_class_list(file.content)))

    outline = homework.outline()
    with st.popover("The class", icon=":material/group:"):
        example = "A student on each line, with a number, a name or both"
        st.text_area(
            "Class list", outline.class_list, 100, placeholder=example, **tie("class_list")
        )
        parts.uploader("Or a file of it", take)
        if not outline.class_list.strip():
            label = "Or just how many"
            st.number_input(label, 1, MOST_STUDENTS, outline.count, required=True, **tie("count"))


def _students() -> list[Student]:
    outline = homework.outline()
    if outline.class_list.strip():
        return read_class_list(outline.class_list.encode())
    return numbered_students(outline.count)


def _offer_to_set(setter: Setter, students: list[Student]) -> None:
    label, last = f"Set it for {counted(len(students), 'student')}", homework.assignment()
    if last is None:
        is_pressed = st.button(label, "set homework", type="primary")
    else:
        with st.popover(label, type="primary"):
            show.sentence(
                f"This takes the place of {last.brief.title}, and of its marks. If that has gone "
                "out, save it first on Hand out, where latecomers can be added too."
            )
            is_pressed = st.button("Set it afresh")
    if is_pressed:
        homework.change_outline()  # so that its seed outlasts a reload
        with progress_bar("Drawing fair variants", is_asked_for=True):
            homework.keep_assignment(with_students(setter.assignment(), students, setter))
        choices.put(settings.HOMEWORK_VIEW, "hand_out")
        st.rerun()


def _say_what_differs(assignment: Assignment, bench: Workbench) -> None:
    notes = []
    if assignment.too_close:
        numbers = [*dict.fromkeys(at + 1 for at, _ in assignment.too_close)]
        slips = [*dict.fromkeys(words for _, words in assignment.too_close)]
        notes.append(
            f"In {'questions' if numbers[1:] else 'question'} {listing(numbers, most=20)}, an "
            f"answer could pass though it was made with {listing(slips, 'or with', 3)}. A tighter "
            "tolerance, under Edit, would tell them apart."
        )
    asks_for_errors = any(each.needs_errors for each in assignment.brief.questions)
    is_textbook = assignment.population.errors == "classical"
    if asks_for_errors and is_textbook and not bench.fit.errors.is_textbook:
        notes.append("The keys use the textbook’s standard errors, and take rows as independent.")
    show.notes(notes)


def _preview(setter: Setter, students: list[Student]) -> None:
    by_id = {each.id: each for each in students}
    chosen = parts.on_show("The sheet of", {each.id: each.title for each in students})
    sheet = sheet_of(setter.assignment(), _variant(setter, by_id[chosen]))
    with st.container(border=True, key="sheet"):
        parts.show_sections({sheet.title: [], **sheet.sections})
