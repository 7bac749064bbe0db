"""Rows that are not data, and rows that may not be: the user has the last word on both."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...tables import Note, Question, ReadOptions, SetAside, Weight, quoted
from ...wording import counted, listing
from ..grid import Grid

ABOVE_TABLE = "it is above the table"
HIDDEN = "it is hidden or filtered out in the workbook"


class RowDoubt(NamedTuple):
    rows: Sequence[int]
    reason: str  # what may be so of the first
    is_data: bool = True  # until the user answers
    kind: str = ""


def settle_rows(
    grid: Grid, reasons: dict[int, str], doubts: Iterable[RowDoubt], options: ReadOptions
) -> tuple[dict[int, SetAside], list[Question]]:
    """Return the rows to leave out, by position, and the questions that are left to ask."""
    answers, kept, questions = dict(options.is_data), set(options.keep_rows), []
    reasons = dict(reasons)
    for doubt in doubts:
        line = int(grid.lines[doubt.rows[0]])
        if not answers.get(line, doubt.is_data):
            reasons |= dict.fromkeys(doubt.rows, doubt.reason)
        if line not in answers and line not in kept:
            questions.append(_ask_if_data(grid, doubt, options))
    rows = [row for row in sorted(reasons) if grid.lines[row] not in kept]
    # Only the first few are shown with their text, which is slow to gather.
    texts = {row: grid.text(row) for row in rows[:200]}
    aside = {row: SetAside(int(grid.lines[row]), texts.get(row, "…"), reasons[row]) for row in rows}
    return aside, questions


def _ask_if_data(grid: Grid, doubt: RowDoubt, options: ReadOptions) -> Question:
    rows, reason, is_data, kind = doubt
    lines = tuple(grid.lines[list(rows)].tolist())
    more, them, they_are = "", "it", "it is"
    if len(rows) > 1:
        more = f", and likewise {counted(len(rows) - 1, 'more row')}"
        them, they_are = "them", "they are"
    text = (
        f"Is {grid.line_word} {lines[0]:,}, {quoted(grid.text(rows[0]))}, data? "
        f"{reason[0].upper()}{reason[1:]}{more}. Until you answer, "
        f"{they_are} {'kept' if is_data else 'left out'}."
    )
    choices = (
        ((*options.is_data, (lines[0], True)), f"Keep {them} as data"),
        ((*options.is_data, (lines[0], False)), f"Leave {them} out"),
    )
    return Question(text, "is_data", choices, lines=lines, kind=kind)


def on_set_aside(rows: list[SetAside], line_word: str) -> list[Note]:
    """Return a note for each reason that rows were left out for, other than being titles."""
    by_reason = defaultdict(list)
    for row in rows:
        by_reason[row.reason].append(row)
    by_reason.pop(ABOVE_TABLE, None)
    notes = []
    for reason, (first, *more) in by_reason.items():
        note = (
            f"{line_word.capitalize()} {first.line:,}, {quoted(first.text)}, was left out "
            f"because {reason}."
        )
        others = listing(f"{row.line:,}" for row in more)
        if len(more) == 1:
            note += f" So was {line_word} {others}."
        elif more:
            note += f" So were {line_word}s {others}."
        notes.append(Note(note, Weight.ROWS))
    return notes
