"""The class's answers: what needs the teacher's eye, the commonest slips, and each paper."""

from functools import partial

import streamlit as st

from core import InputError
from core.export import to_csv
from core.homework import (
    STUDENT,
    SUFFIX,
    Assignment,
    Overrule,
    Paper,
    Submissions,
    feedback_on,
    feedback_zip,
    gradebook,
    mark_class,
    mean_total,
    read_submissions,
    save_assignment,
)
from core.wording import counted, listing, number

from ...kit import markdown, show, widgets
from ...state import File, derived, homework, menu, progress_bar
from . import parts
from .handing_out import offer_file
from .slips import show_slips

_MOST_LISTED = 10


def mark() -> None:
    if (assignment := parts.assignment_or_ask()) is None:
        return
    name, file = menu.attached(homework.ANSWERS)
    if file is None:
        show.sentence(
            f"Upload the answers to {assignment.brief.title}, as your form or spreadsheet exports "
            "them: a row for each student, with their number or name, and columns Q1, Q2 and so on."
        )
        _ask_for_answers(assignment)
        return
    with progress_bar("Marking", is_asked_for=True):
        try:
            sent, papers = _marked(assignment, file)
        except InputError as error:
            show.warning(f"{name} cannot be marked. {error}")
            _ask_for_answers(assignment)
            return
    _headline(assignment, papers, sent, name)
    _needs_a_look(assignment, papers, sent)
    slips, one_paper = st.columns(2, gap="medium")
    with slips:
        show_slips(assignment, papers)
        offer_file(
            assignment,
            "Gradebook (CSV)",
            lambda it: to_csv(gradebook(it, papers)),
            "-gradebook.csv",
            type="primary",
        )
        offer_file(
            assignment,
            "Feedback sheets (ZIP)",
            partial(feedback_zip, papers=papers),
            "-feedback.zip",
        )
        offer_file(assignment, "Save the assignment, with your rulings", save_assignment, SUFFIX)
    with one_paper:
        _show_paper(assignment, papers)


@derived(entries=2)
def _marked(assignment: Assignment, file: File) -> tuple[Submissions, list[Paper]]:
    sent = read_submissions(file.content, assignment)
    return sent, mark_class(assignment, sent)


def _ask_for_answers(assignment: Assignment) -> None:
    def take(file: File) -> None:
        read_submissions(file.content, assignment)
        menu.attach(homework.ANSWERS, file)

    parts.uploader("The answers", take)


def _headline(assignment: Assignment, papers: list[Paper], sent: Submissions, name: str) -> None:
    mean = mean_total(papers)
    said = f"{len(sent.answers):,} of {counted(len(papers), 'student')} handed in."
    if mean is not None:
        said += f" The mean is {number(mean, 3)} of {number(assignment.most_points, 6)}."
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        show.titled(f"{assignment.brief.title}:", said)
        with st.popover("Credit"):
            _choose_credit(assignment)
        with st.popover("The file"):
            show.sentence(f"These columns of {name} are marked.")
            with st.container(horizontal=True, gap="xsmall"):
                for column in (STUDENT, *map(str, range(1, len(assignment.wordings) + 1))):
                    _choose_column(column, sent)
            _ask_for_answers(assignment)


def _choose_credit(assignment: Assignment) -> None:
    def keep(name: str, percent: int) -> None:
        homework.change_marking(**{name: percent / 100})

    labels = {
        "carried_credit": "Right after an earlier error (%)",
        "slip_credit": "A known slip (%)",
    }
    for name, label in labels.items():
        percent = round(100 * getattr(assignment.marking, name))
        tie = widgets.bound(f"homework {name}", percent, partial(keep, name))
        st.number_input(label, 0, 100, percent, 25, required=True, **tie)
    parts.choose(
        "Of several submissions, mark",
        "takes last",
        assignment.marking.takes_last,
        {True: "The last", False: "The first"},
        lambda is_last: homework.change_marking(takes_last=is_last),
    )


def _choose_column(column: str, sent: Submissions) -> None:
    label = "The student" if column == STUDENT else f"Question {column}"
    options = {each: each for each in sent.headings}
    options = options if column in sent.columns else {"": "Choose a column", **options}
    keep = partial(_note, "columns", column)
    parts.choose(label, f"column {column}", sent.columns.get(column, ""), options, keep, width=200)


def _note(table: str, key: str, value: str) -> None:
    if now := homework.assignment():
        homework.change_marking(**{table: getattr(now.marking, table) | {key: value}})


def _needs_a_look(assignment: Assignment, papers: list[Paper], sent: Submissions) -> None:
    numbers = [at + 1 for at in range(len(assignment.wordings)) if str(at + 1) not in sent.columns]
    if numbers:
        show.warning(
            f"No column was found for question {listing(numbers, 'or')}. Choose it under The file."
        )
    unread = [
        (paper, at)
        for paper in papers
        for at, each in enumerate(paper.marks)
        if each.points is None and each.answer is not None
    ]
    names = [*dict.fromkeys([*(name for _, name in sent.unknown), *assignment.marking.matched])]
    waiting = [
        counted(len(found), words)
        for found, words in ((sent.unknown, "unknown student"), (unread, "unreadable answer"))
        if found
    ]
    if waiting:
        show.warning(f"Not marked until you decide: {listing(waiting)}.")
    absent = [each.variant.student.title for each in papers if not each.marks]
    if names or unread or absent or sent.repeated:
        with st.expander("Who and what was not marked"):
            for name in names[: 3 * _MOST_LISTED]:
                _match(assignment, name, sent)
            for paper, at in unread[:_MOST_LISTED]:
                _ruling(
                    paper,
                    at,
                    assignment,
                    "unread",
                    f"{paper.variant.student.title}, question {at + 1}.",
                )
            if names[3 * _MOST_LISTED :] or unread[_MOST_LISTED:]:
                show.caption("There are more, which follow as these are settled.")
            show.bullets(_about_lines(assignment, sent, absent))


def _about_lines(assignment: Assignment, sent: Submissions, absent: list[str]) -> list[str]:
    said = [f"Nothing came from {listing(absent, most=50)}."] if absent else []
    which = "last" if assignment.marking.takes_last else "first"
    order = "by its time" if sent.is_by_time else "in the file"
    return said + [
        f"{student} is on lines {listing(lines)}. The {which} {order} is marked."
        for student, lines in sent.repeated.items()
    ]


def _match(assignment: Assignment, name: str, sent: Submissions) -> None:
    students = {each.student.id: each.student.title for each in assignment.variants}
    lines = listing(line for line, each in sent.unknown if each == name)
    label = markdown(f"Who is “{name[:80]}”{f', on line {lines}' if lines else ''}?")
    chosen = assignment.marking.matched.get(name, "")
    options = {"": "Nobody in this class", **students}
    parts.choose(
        label, f"match {name}", chosen, options, partial(_note, "matched", name), width=400
    )


def _show_paper(assignment: Assignment, papers: list[Paper]) -> None:
    handed_in = {each.variant.student.id: each for each in papers if each.marks}
    if not handed_in:
        return
    titles = {name: each.variant.student.title for name, each in handed_in.items()}
    paper = handed_in[parts.on_show("The paper of", titles)]
    for at, key in enumerate(paper.variant.keys):
        _ruling(paper, at, assignment, "paper", f"{at + 1}. The answer is {number(key.value, 6)}.")
    if paper.total is not None:
        show.titled("In all:", f"{number(paper.total, 6)} of {number(assignment.most_points, 6)}")


def _ruling(paper: Paper, at: int, assignment: Assignment, place: str, title: str) -> None:
    """Show a mark beside its points. Typing others overrules it, and emptying them undoes that."""
    given, student = paper.marks[at], paper.variant.student

    def keep(points: float | None) -> None:
        if now := homework.assignment():
            kept = [o for o in now.marking.overrules if (o.student, o.question) != (student.id, at)]
            own = [] if points is None else [Overrule(student.id, at, given.answer or "", points)]
            homework.change_marking(overrules=(*kept, *own))

    with st.container(
        horizontal=True, horizontal_alignment="distribute", vertical_alignment="center", wrap=False
    ):
        answer = f"Given: “{given.answer[:80]}”. " if given.answer else ""
        show.titled(title, answer + feedback_on(given))
        widgets.optional_number(
            f"Points for question {at + 1}",
            f"homework {place} {student.id} {at} {given.points} {given.is_overruled}",
            given.points,
            keep,
            min_value=0.0,
            max_value=assignment.brief.questions[at].points,
            step=0.5,
            format="%g",
            placeholder="Points",
            label_visibility="collapsed",
            width=90,
        )
