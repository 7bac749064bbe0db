"""The list of questions, as the teacher edits it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core import InputError
from core.checking import ENDS, QUANTITIES, quantities_for, subjects_of
from core.design import Design
from core.homework import (
    MOST_QUESTIONS,
    TOLERANCES,
    Brief,
    Task,
    Tolerance,
    usual_task,
    usual_wording,
)

from ...kit import widgets
from ...state import choices, homework
from ...state.course import spelt
from .parts import choose

Tasks = Callable[[], tuple[Task, ...]]  # as they stand, since one click can bring several changes


def following(task: Task, design: Design) -> Task:
    """Return it for the model on show, unless the teacher's own words may name the old term."""
    if task.wording or task.term in (subjects_of(design, task.quantity) or [""]):
        return task
    return replace(task, term=usual_task(design, task.quantity).term)


def edit_questions(brief: Brief, design: Design, tasks: Tasks) -> None:
    suited = quantities_for(design.family)
    for at, task in enumerate(brief.questions):
        change = partial(_change, tasks, at)
        titles = {name: spelt(QUANTITIES[name].title) for name in (*suited, task.quantity)}
        with st.container(horizontal=True, wrap=False, gap="xsmall", vertical_alignment="center"):
            st.markdown(f"**{at + 1}**", width=18)
            keep = partial(_ask_for, change, design)
            hidden: dict[str, Any] = {"label_visibility": "collapsed"}
            choose(f"Question {at + 1}", f"quantity {at}", task.quantity, titles, keep, **hidden)
            if subjects := subjects_of(design, task.quantity):
                terms = {each: each for each in (*subjects, task.term)}
                keep_term = partial(change, "term")
                choose(
                    f"Question {at + 1} is of", f"term {at}", task.term, terms, keep_term, **hidden
                )
            with st.popover(f"Edit {at + 1}", key=f"edit question {at} of {len(brief.questions)}"):
                _details(task, at, brief, change)
                st.button(
                    "Remove this question",
                    f"remove question {at} of {len(brief.questions)}",
                    on_click=_remove,
                    args=(tasks, at, len(brief.questions)),
                )
    if len(brief.questions) < MOST_QUESTIONS:
        add = partial(_add, tasks, design, suited)
        st.button("Add a question", icon=":material/add:", type="tertiary", on_click=add)


def _details(task: Task, at: int, brief: Brief, change: Callable[[str, Any], None]) -> None:
    def tie(name: str, value: object, keep: Callable[[Any], None] | None = None) -> dict[str, Any]:
        return widgets.bound(f"homework {name} {at}", value, keep or partial(change, name))

    def tolerate(name: str, value: Any) -> None:
        parts: dict[str, Any] = {"size": 3.0} if value in ("digits", "decimals") else {}
        try:
            change("tolerance", replace(task.tolerance, **parts | {name: value}))
        except InputError as error:
            choices.warn(str(error))

    usual = spelt(usual_wording(task, brief))
    st.text_area(
        "Your wording", task.wording, 68, 1_000, placeholder=usual, **tie("wording", task.wording)
    )
    tolerance: Tolerance = task.tolerance
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False, gap="xsmall"):
        number = partial(st.number_input, format="%g", required=True, width=80)
        number("Points", 0.01, 1000.0, task.points, 1.0, **tie("points", task.points))
        size = tie("size", tolerance.size, partial(tolerate, "size"))
        number("Right to", 0.0, 1e12, float(tolerance.size), 1.0, **size)
        keep = partial(tolerate, "kind")
        choose("Kind of tolerance", f"kind {at}", tolerance.kind, TOLERANCES, keep, width=220)
    if "end" in task.needs:
        choose("Which limit", f"end {at}", task.end, ENDS, partial(change, "end"))
    if "descent" in task.needs:
        st.number_input("Steps", 0, 1_000, task.steps, required=True, **tie("steps", task.steps))


def _change(tasks: Tasks, at: int, name: str, value: Any) -> None:
    now = enumerate(tasks())
    _keep([replace(each, **{name: value}) if place == at else each for place, each in now])


def _ask_for(change: Callable[[str, Any], None], design: Design, quantity: str) -> None:
    change("quantity", quantity)
    change("term", usual_task(design, quantity).term)


def _add(tasks: Tasks, design: Design, suited: list[str]) -> None:
    asked = {each.quantity for each in tasks()}
    quantity = next((each for each in suited if each not in asked), suited[0])
    _keep([*tasks(), usual_task(design, quantity)][:MOST_QUESTIONS])


def _remove(tasks: Tasks, at: int, count: int) -> None:
    if len(now := tasks()) == count:  # or else it is the same press again
        _keep([*now[:at], *now[at + 1 :]])


def _keep(tasks: list[Task]) -> None:
    homework.change_brief("questions", tasks)
