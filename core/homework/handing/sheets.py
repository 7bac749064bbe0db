"""A student's sheet, its key and its feedback, each as a Document."""

from contextlib import suppress

import numpy as np
import pandas as pd

from ...checking import worked_by_hand
from ...courses import in_symbols
from ...errors import InputError
from ...export import Document, Part
from ...solvers import as_in_course, pose
from ...wording import listing, number
from ..assignment import Assignment, Variant
from ..marking import Mark, Paper

MOST_PRINTED_ROWS = 40
ABOUT_TOOLS = "Any regression tool, Slopewise included, can work these answers out."


def points_in_words(points: float) -> str:
    return f"{number(points, 6)} point{'' if points == 1 else 's'}"


def rows_of(assignment: Assignment, variant: Variant) -> pd.DataFrame:
    return assignment.population.printed(np.array(variant.rows))


def question_lines(assignment: Assignment) -> list[str]:
    pairs = enumerate(zip(assignment.wordings, assignment.brief.questions, strict=True), start=1)
    return [
        f"{at}. {wording} ({points_in_words(each.points)}; {each.tolerance.words})"
        for at, (wording, each) in pairs
    ]


def opening_lines(assignment: Assignment) -> list[str]:
    return [*filter(str.strip, assignment.brief.instructions.splitlines()), assignment.about_model]


def sheet_of(assignment: Assignment, variant: Variant) -> Document:
    """Return what one student gets. It has their name, their rows and the questions alone."""
    is_printed = len(variant.rows) <= MOST_PRINTED_ROWS
    data: Part = (
        rows_of(assignment, variant)
        if is_printed
        else f"Your {len(variant.rows)} rows are in the CSV file."
    )
    advice = (
        "Round only at the end, and give more digits than you need. Use the name or number above "
        "when you hand in."
    )
    sections: dict[str, list[Part]] = {
        "": [
            f"For {variant.student.title}. Everyone has different numbers.",
            *opening_lines(assignment),
        ],
        "Your data": [data],
        "Questions": [*question_lines(assignment), advice],
    }
    return Document(assignment.brief.title, sections)


def working_of(
    assignment: Assignment, variant: Variant, in_full: bool = True
) -> dict[str, list[Part]]:
    """Return each answer with its last steps and, for a small plain table, all the sums too."""
    pairs = enumerate(zip(assignment.wordings, variant.keys, strict=True), start=1)
    sections: dict[str, list[Part]] = {
        "Answers": [f"{at}. {wording} {key.working}" for at, (wording, key) in pairs]
    }
    brief, population = assignment.brief, assignment.population
    if in_full and brief.is_tidy and not population.penalty:
        with suppress(InputError):
            design = population.as_model().estimate(population.table(np.array(variant.rows))).design
            worked = worked_by_hand(
                pose(design, as_in_course(design, brief.standardise), brief.loss), brief.rate
            )
            if not any("descent" in each.needs for each in brief.questions):
                worked.popitem()
            spelt = Document("", worked).reworded(lambda text: in_symbols(text, brief.symbols))
            sections |= {heading: [*parts] for heading, parts in spelt.sections.items()}
    return sections


def feedback_on(mark: Mark) -> str:
    earlier = listing(at + 1 for at in mark.follows)
    said = {
        "right": f"Right, from your rounded answer to {earlier}." if earlier else "Right.",
        "carried": f"Right, given your answer to {earlier}: the error was carried forward.",
        "slip": f"Your number is what comes out with {listing(mark.slips, 'or with', 3)}.",
        "wrong": "Wrong, and no known slip gives your number.",
        "blank": "No answer.",
        "unreadable": "This could not be read as a number.",
    }[mark.outcome]
    return f"{said} The teacher set this mark." if mark.is_overruled else said


def feedback_sheet(assignment: Assignment, paper: Paper) -> Document:
    most = points_in_words(assignment.most_points)
    total = (
        "Some marks are still open."
        if paper.total is None
        else f"You have {number(paper.total, 6)} of {most}."
    )
    sections: dict[str, list[Part]] = {"": [f"For {paper.variant.student.title}. {total}"]}
    for at, (mark, key) in enumerate(zip(paper.marks, paper.variant.keys, strict=True)):
        points = "Not marked yet" if mark.points is None else points_in_words(mark.points)
        given = f"You gave {mark.answer[:200]}. " if mark.answer else ""
        sections[f"Question {at + 1}"] = [
            assignment.wordings[at],
            f"{given}{feedback_on(mark)} {points}.",
            key.working,
        ]
    return Document(f"{assignment.brief.title}: feedback", sections)
