"""What 1.250 and 03/04/2024 mean in a second file, given what they meant in the model's."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ..lazy import cached_property
from ..tables import Question, ReadOptions, Table, quoted
from .read import read_table
from .written import cells_as_written

# The options that make up a style, and the likeliest rival of each value.
_RIVALS = {
    "decimal": {".": ",", ",": "."},
    "date_order": {"day": "month", "month": "day", "year": "day"},
}


@dataclass(frozen=True)
class Reading:
    """A reading is one way to read a file, with what has to be said or asked about its style."""

    content: bytes
    options: ReadOptions
    table: Table
    notes: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()

    @cached_property
    def cells(self) -> pd.DataFrame:
        return cells_as_written(self.content, self.options, self.table)

    def again(self, **changes: Any) -> "Reading":
        options = replace(self.options, **changes)
        return replace(self, options=options, table=read_table(self.content, options, to_fit=False))


def in_style(reading: Reading, style: ReadOptions) -> Reading:
    """Return the reading with the decimal mark and date order of `style`, where they suit it.

    What the file itself proves stands. The rest follows `style`, or becomes a question. Only the
    columns that were given a type are compared.
    """
    for field in _RIVALS:
        is_settled = getattr(style, field) in (None, getattr(reading.table.settled, field))
        if not is_settled and not getattr(reading.options, field):
            reading = _reconciled(reading, field, style)
    return reading


def _reconciled(own: Reading, field: str, style: ReadOptions) -> Reading:
    """Return the file's own reading, or the one in the model's style, as to this one option."""
    usual = getattr(style, field)
    styled = own.again(**{field: usual})
    ours, theirs = own.table.frame, styled.table.frame
    if len(ours) != len(theirs):  # a row of totals adds up in only one style
        return own if len(ours) < len(theirs) else styled
    is_open = any(question.field == field for question in own.table.questions)
    proves_another = not is_open and (theirs.count() < ours.count()).any()
    cell = _first_difference(ours, theirs[list(dict(own.options.column_types))])
    if proves_another or cell is None:
        return own
    row, name = cell
    text, meaning = quoted(own.cells.iat[row, ours.columns.get_loc(name)]), _plain(theirs.at[cell])
    is_alike = is_open or ours.shape[1] == 1 or own.table.settled.separator == style.separator
    if is_alike and usual != ".":  # a point is no evidence: a file of whole numbers settles on it
        note = f"In {name}, {text} was read as {meaning}, in the style of the model’s file."
        return replace(styled, notes=(*own.notes, note))
    if is_open:
        return own
    guess, other = getattr(own.table.settled, field) or _RIVALS[field][usual], _plain(ours.at[cell])
    question = Question(
        f"In {name}, {text} seems to mean {other}, but in the model’s file it would be {meaning}.",
        field,
        ((usual, f"It is {meaning}"), (guess, f"It is {other}")),
        (name,),
    )
    return replace(own, questions=(*own.questions, question))


def _first_difference(ours: pd.DataFrame, theirs: pd.DataFrame) -> tuple[int, str] | None:
    """Return the row and column of the first value in `theirs` that `ours` has otherwise."""
    for name, column in theirs.items():
        if column.equals(ours[name]):
            continue
        differs = column.notna() & (column.astype(object) != ours[name].astype(object))
        if differs.any():
            return differs.idxmax(), name
    return None


def _plain(value: float | pd.Timestamp) -> str:
    return f"{value.day} {value:%B %Y}" if isinstance(value, pd.Timestamp) else f"{value:g}"
