"""A student alone: another problem of a kind, with the slip named and the working shown."""

from dataclasses import replace

import streamlit as st

from core import InputError
from core.checking import quantities_for
from core.homework import (
    Assignment,
    Setter,
    Student,
    Variant,
    data_file,
    feedback_on,
    mark_paper,
    sheet_of,
    usual_brief,
    usual_task,
    working_of,
)

from ...browser import download_button
from ...kit import markdown, show, widgets
from ...state import Workbench, choices, derived, settings
from . import parts

_variant = derived(entries=32)(lambda setter, number: Setter.variant(setter, Student(str(number))))


def practise(bench: Workbench) -> None:
    design = bench.fit.design
    suited = quantities_for(design.family)
    problem, rows = st.columns([3, 2], gap="large")
    with problem:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            kind = widgets.select("Practise finding", settings.PRACTICE.among(suited))
            number = choices.get(settings.PROBLEM)
            st.button("Another problem", on_click=choices.put, args=(settings.PROBLEM, number + 1))
        brief = replace(usual_brief(design), questions=(usual_task(design, kind),))
        try:
            with rows:
                table = st.container()
                brief = parts.with_new_row(parts.in_the_course(brief), bench)
            setter = parts.setter_for(bench, brief)
            assignment, variant = setter.assignment(), _variant(setter, number)
        except InputError as error:
            show.warning(str(error))
            return
        show.sentence(assignment.about_model)
        asked = f"{assignment.wordings[0]} Be {brief.questions[0].tolerance.words}."
        show.titled(f"Problem {number}.", asked)
        if (typed := widgets.text_input("Your answer", settings.ATTEMPT, width=300)).strip():
            _verdict(assignment, variant, typed)
    with table:
        parts.show_sections({"": sheet_of(assignment, variant).sections["Your data"]})
        download_button(
            "These rows (CSV)",
            lambda: data_file(assignment, variant),
            "problem.csv",
            icon=":material/download:",
        )


def _verdict(assignment: Assignment, variant: Variant, typed: str) -> None:
    (mark,) = mark_paper(assignment, variant, [typed]).marks
    card, icon = (st.success, "check_circle") if mark.outcome == "right" else (st.warning, "help")
    card(markdown(feedback_on(mark)), icon=f":material/{icon}:")
    with st.expander("The working"):
        sections = working_of(assignment, variant)
        del sections["Answers"]
        parts.show_sections({"": [variant.keys[0].working], **sections})
