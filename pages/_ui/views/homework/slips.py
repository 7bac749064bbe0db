"""The class's commonest slips, as bars, each with a way to see why it is one."""

import streamlit as st

from core.homework import Assignment, Paper, commonest_slips, data_file
from core.tables import Edits, ReadOptions, to_json
from core.wording import counted

from ...kit import markdown, show
from ...shell.sidebar.data import offer
from ...state import Choices, File, as_text, settings

_MOST_SHOWN = 6


def show_slips(assignment: Assignment, papers: list[Paper]) -> None:
    st.subheader("The commonest slips", anchor=False)
    found, handed_in = commonest_slips(papers), sum(bool(each.marks) for each in papers)
    if not found:
        show.sentence("Nobody made a slip that Slopewise knows.")
    for place, (words, made) in enumerate(found[:_MOST_SHOWN]):
        with st.container(
            horizontal=True, vertical_alignment="bottom", wrap=False, key=f"slip_{place}"
        ):
            said = f"**{counted(len(made), 'student')}:** {markdown(words)}"
            st.progress(len(made) / handed_in, said)
            is_pressed = st.button("See why", f"see why {place}", type="tertiary")
        if is_pressed:
            paper, at = made[0]
            file = File("homework.csv", data_file(assignment, paper.variant))
            if offer(file, _on_check(assignment, at, dict(paper.variant.keys[at].slips)[words])):
                st.switch_page("pages/check.py")


def _on_check(assignment: Assignment, at: int, answer: float) -> Choices:
    """Return the choices that put this question and this answer to the Check page."""
    brief, task = assignment.brief, assignment.brief.questions[at]
    levels = {each.name: each.levels for each in assignment.population.columns if each.levels}
    own = {
        settings.QUANTITY: task.quantity,
        settings.ANSWER: f"{answer:#.7g}",
        settings.CHECK_TERM: task.term,
        settings.CHECK_END: task.end,
        settings.CHECK_STEPS: task.steps,
        settings.LEVEL: round(100 * brief.level),
        settings.LOSS: brief.loss,
        settings.RATE: brief.rate,
        settings.STANDARDISE: brief.standardise,
        settings.HOMEWORK_VIEW: "mark",
        settings.READING: to_json(ReadOptions(column_types=(*((n, "category") for n in levels),))),
        settings.EDITS: to_json(Edits(baselines=(*((n, each[0]) for n, each in levels.items()),))),
    } | {settings.AT.of(name): value for name, value in brief.at}
    made = {setting.name: [as_text(value)] for setting, value in own.items() if value != ""}
    return assignment.population.choices | made
