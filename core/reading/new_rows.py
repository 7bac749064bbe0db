"""A file of rows to predict for, read as the model's own file was."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from ..progress import Progress
from ..spelling import tidy
from ..tables import Question, ReadOptions, sentences
from .read import read_table
from .styles import Reading, in_style


@dataclass(frozen=True)
class Wanted:
    """This describes a column that the model needs."""

    kind: str
    levels: Collection[str] = ()


@dataclass(frozen=True, eq=False)
class NewRows:
    frame: pd.DataFrame  # values, with the wanted columns under the model's names
    written: pd.DataFrame  # the same rows as the file has them
    notes: tuple[str, ...] = ()
    question: Question | None = None  # to be answered before the values can be used


def read_new_rows(
    content: bytes,
    wanted: Mapping[str, Wanted],
    style: ReadOptions,
    answers: ReadOptions,
    progress: Progress | None = None,
) -> NewRows:
    """Return a file's rows, with the wanted columns read as those of the model's file were.

    `style` is how the model's file was settled, and `answers` is what the user said of this one.
    """
    read = partial(read_table, content, progress=progress, to_fit=False)
    first = read(answers)
    spellings = [dict(each.choices) for each in first.questions if each.field == "encoding"]
    if spellings and style.encoding in spellings[0]:
        answers = replace(answers, encoding=style.encoding)
        first = read(answers)
    names = _matching_names(first.frame.columns, wanted)
    types, missing = dict(style.column_types), dict(style.missing)
    kinds = tuple((theirs, types.get(ours, wanted[ours].kind)) for theirs, ours in names.items())
    codes = ((theirs, missing[ours]) for theirs, ours in names.items() if ours in missing)
    options = replace(answers, column_types=kinds, missing=(*codes, *answers.missing))
    reading = in_style(Reading(content, options, read(options)), style)
    table, cells = reading.table, reading.cells
    frame = table.frame.copy(deep=False)
    labelled = {theirs for theirs, ours in names.items() if wanted[ours].kind == "category"}
    notes = (*sentences(note for note in table.said if note.column not in labelled), *reading.notes)
    for theirs in labelled:
        texts = cells.iloc[:, frame.columns.get_loc(theirs)]
        frame[theirs] = _labels(texts, frame[theirs], wanted[names[theirs]].levels)
    asked = (*table.questions, *reading.questions)
    needed = (each for each in asked if not each.columns or names.keys() & set(each.columns))
    return NewRows(frame.rename(columns=names), cells, notes, next(needed, None))


def _matching_names(headings: pd.Index, wanted: Collection[str]) -> dict[str, str]:
    """Return the wanted name for each heading that matches one, exactly or but for case."""
    by_case = {name.casefold(): name for name in headings}
    found = {name if name in headings else by_case.get(name.casefold()): name for name in wanted}
    return {theirs: ours for theirs, ours in found.items() if theirs is not None}


def _labels(texts: pd.Series, read: pd.Series, levels: Collection[str]) -> pd.Series:
    """Return a column's labels as written, keeping any that the model knows as a level.

    A few rows cannot show that NA is a region, or that aa is unlike AA.
    """
    labels = texts.astype("category").map(tidy, "ignore")
    return labels.where(read.notna() | labels.isin(levels))
