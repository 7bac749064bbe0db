"""What reading could not settle, asked on whichever page the user is on."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core.tables import Question, column_kind
from core.wording import counted, listing

from ..kit import markdown, show
from ..state import Source, Workbench, preparation, sources

_MOST_IN_VIEW, _MOST_FOLDED = 2, 30
_ANSWERED = "a question was just answered"


def ask_questions(bench: Workbench) -> None:
    """Ask the file's questions that bear on the model. The rest wait behind one line."""
    needed, questions = set(bench.file_columns), list(enumerate(bench.source.original.questions))
    pressing = [pair for pair in questions if needed & {*pair[1].columns}]
    pressing += [pair for pair in questions if not pair[1].columns]
    for number, question in pressing[:_MOST_IN_VIEW]:
        _ask(bench.source, number, question)
    _ask_about_test_file(bench.source)
    if rest := [pair for pair in questions if pair not in pressing[:_MOST_IN_VIEW]]:
        names = listing((name for _, question in rest for name in question.columns), most=4)
        label = f"{counted(len(rest), 'question')} about {names or 'the file'}"
        is_open = st.session_state.pop(_ANSWERED, False)  # its new label would shut it
        with st.expander(markdown(label), is_open, icon=":material/help:"):
            for number, question in rest[:_MOST_FOLDED]:
                _ask(bench.source, number, question)


def offer_na_as_category(bench: Workbench) -> None:
    """Offer to read NA as a level. It may mean “no garage”, and should then cost no rows."""
    table = bench.source.original
    missing = dict(table.settled.missing)
    marked = [name for name in bench.file_columns if "NA" in missing.get(name, ())]
    if names := [name for name in marked if column_kind(table.frame[name]) == "category"]:
        kept = {name: tuple(text for text in missing[name] if text != "NA") for name in names}
        chosen = tuple((dict(sources.chosen_options().missing) | kept).items())
        label = f"Use NA as a category of {listing(names, most=3)}"
        st.button(
            markdown(label), on_click=sources.set_option, args=(bench.source, "missing", chosen)
        )


def _ask(source: Source, number: int, question: Question) -> None:
    _offer_answers(question, f"{source.original.digest} {number}", partial(_answer, source))


def _ask_about_test_file(source: Source) -> None:
    table = source.prepared.hold_back.file
    if table and table.questions:
        question = table.questions[0]
        named = replace(question, text=f"Test file {preparation.test_file_name()}: {question.text}")
        _offer_answers(named, table.digest, preparation.answer_about_test_file)


def _offer_answers(question: Question, key: str, take: Callable[[Question, Any], None]) -> None:
    with st.container(border=True, gap="xsmall"):
        show.warning(question.text)
        with st.container(horizontal=True, gap="xsmall"):
            for place, (value, label) in enumerate(question.choices):
                answer = partial(take, question, value)
                st.button(markdown(label), key=f"answer {key} {place}", on_click=answer)


def _answer(source: Source, question: Question, value: object) -> None:
    sources.set_option(source, question.field, value)
    st.session_state[_ANSWERED] = True
