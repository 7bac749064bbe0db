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
    """The rows to leave out, by position, and what is left to ask."""
    answers, kept, questions = dict(options.is_data), set(options.keep_rows), []
    reasons = dict(reasons)
    for rows, reason, is_data, kind in doubts:
        line = int(grid.lines[rows[0]])
        if not answers.get(line, is_data):
            reasons |= dict.fromkeys(rows, reason)
        if line in answers or line in kept:
            continue
        more = f", and likewise {counted(len(rows) - 1, 'more row')}" * (len(rows) > 1)
        they = "them" if more else "it"
        choices = {True: f"Keep {they} as data", False: f"Leave {they} out"}
        text = (
            f"Is {grid.line_word} {line:,}, {quoted(grid.text(rows[0]))}, data? "
            f"{reason[0].upper()}{reason[1:]}{more}. Until you answer, "
            f"{'they are' if more else 'it is'} {'kept' if is_data else 'left out'}."
        )
        options_by_answer = (((*options.is_data, (line, so)), choices[so]) for so in choices)
        lines = tuple(grid.lines[list(rows)].tolist())
        questions.append(Question(text, "is_data", (*options_by_answer,), lines=lines, kind=kind))
    rows = [row for row in sorted(reasons) if grid.lines[row] not in kept]
    # Only the first few are shown with their text, which is slow to gather.
    texts = {row: grid.text(row) for row in rows[:200]}
    aside = {row: SetAside(int(grid.lines[row]), texts.get(row, "…"), reasons[row]) for row in rows}
    return aside, questions


def on_set_aside(rows: list[SetAside], line_word: str) -> list[Note]:
    by_reason = defaultdict(list)
    for row in rows:
        by_reason[row.reason].append(row)
    by_reason.pop(ABOVE_TABLE, None)
    notes = []
    for reason, (first, *more) in by_reason.items():
        note = f"{line_word.capitalize()} {first.line:,}, {quoted(first.text)}, was left out"
        others = listing(f"{row.line:,}" for row in more)
        also = f" So {f'were {line_word}s' if more[1:] else f'was {line_word}'} {others}."
        notes.append(Note(f"{note} because {reason}.{also if more else ''}", Weight.ROWS))
    return notes
