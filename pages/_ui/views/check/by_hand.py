"""A printable key to a small exercise."""

from dataclasses import replace

import streamlit as st

from core import InputError
from core.checking import refuse_unless_by_hand, worked_by_hand
from core.export import Document

from ...browser import download_button
from ...kit import show
from ...state import Workbench, choices, course, derived, menu
from ..descent.race import problem_of
from ..report.hand_in import document_buttons, report_html
from .answer import choose_descent

_worked = derived()(worked_by_hand)


def key(bench: Workbench) -> None:
    plain, controls = (
        replace(bench, penalty_kind=None),
        st.container(horizontal=True, vertical_alignment="bottom"),
    )
    try:
        refuse_unless_by_hand(plain.design)
    except InputError as error:
        show.notes([str(error)])
        st.button(
            "See it on the Loans example",
            on_click=menu.suggest_example,
            args=("loans", {"check_view": ["by_hand"]}),
        )
        return
    with controls:
        rate, standardise = choose_descent(plain.design, plain)
        problem = problem_of(plain.design, standardise, choices.get(course.current().loss), 0.0)
        document = Document(f"{bench.source.title}, worked by hand", _worked(problem, rate))
        download_button("Page to print", lambda: report_html(document), "key.html", type="primary")
        document_buttons(lambda: document, "key")
    for heading, parts in document.sections.items():
        st.subheader(heading, anchor=False)
        for part in parts:
            if isinstance(part, str):
                show.sentence(part)
            else:
                show.table(part)
    left_out = ["The sidebar’s penalty is left out."] if bench.penalty_kind else []
    show.notes(plain.with_reading([*plain.design.notes, *left_out]))
