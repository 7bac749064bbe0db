"""Changes made by hand after reading: cells, excluded rows and baselines."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np
import pandas as pd

from ..errors import InputError
from ..spelling import level_key, tidy
from ..wording import counted, listing
from .cells import is_missing_value, quoted
from .columns import column_kind, open_questions
from .levels import in_order
from .notes import Note, Weight
from .numerals import read_numeral
from .options import ReadOptions
from .table import Table, digest_of
from .typed import restated, typed_date, written_number

_EVERY_ROW = "That would exclude every row. Keep at least one."
_MOST_NOTES = 4


@dataclass(frozen=True)
class Edits:
    """Edits are the cells that a user typed, the rows left out, and the baselines chosen.

    A row is known by its index label. Of two edits to one cell the later wins, and None empties the
    cell. Each baseline moves its level to the front, so several can put a column's levels in order.
    """

    cells: tuple[tuple[int, str, str | None], ...] = ()
    excluded_rows: tuple[int, ...] = ()
    baselines: tuple[tuple[str, str], ...] = ()

    def __post_init__(self) -> None:
        # JSON gives lists back, and pandas gives its own integers.
        cells = tuple((int(row), column, text) for row, column, text in self.cells)
        object.__setattr__(self, "cells", cells)
        object.__setattr__(self, "excluded_rows", tuple(map(int, self.excluded_rows)))
        object.__setattr__(self, "baselines", tuple(map(tuple, self.baselines)))

    def without(self, others: "Edits") -> "Edits":
        """Return the edits that are not among the others."""
        cells, rows, baselines = set(others.cells), set(others.excluded_rows), set(others.baselines)
        return Edits(
            tuple(cell for cell in self.cells if cell not in cells),
            tuple(row for row in self.excluded_rows if row not in rows),
            tuple(baseline for baseline in self.baselines if baseline not in baselines),
        )

    def with_row(self, row: int, is_used: bool, n_rows: int) -> "Edits":
        """Return the edits with this row put back or excluded."""
        if is_used:
            return self.without(Edits(excluded_rows=(row,)))
        return self.excluding([row], n_rows)

    def with_baselines(self, chosen: Mapping[str, str]) -> "Edits":
        others = [(name, level) for name, level in self.baselines if name not in chosen]
        return replace(self, baselines=(*others, *chosen.items()))

    def excluding(self, rows: Iterable[int], n_rows: int) -> "Edits":
        excluded = {*self.excluded_rows, *rows}
        if len(excluded) >= n_rows:
            raise InputError(_EVERY_ROW)
        return replace(self, excluded_rows=tuple(sorted(excluded)))


def apply_edits(table: Table, edits: Edits) -> Table:
    """Return the edited table. It keeps its index labels, so row numbers stay as they were."""
    if edits == Edits():
        return table
    _check_targets(table.frame, edits)
    frame = table.frame.copy(deep=False)
    typed: dict[str, dict[int, str]] = defaultdict(dict)
    for row, name, text in edits.cells:
        typed[name][row] = "" if text is None else str(text)
    for name, texts in typed.items():
        frame[name] = _edited(frame[name], texts, table.settled)
    for name, level in edits.baselines:
        frame[name] = _with_baseline(frame[name], level)
    if edits.excluded_rows:
        frame = frame.drop(index=list(set(edits.excluded_rows)))
        if frame.empty:
            raise InputError(_EVERY_ROW)
    digest = digest_of(table.digest.encode(), edits)
    return replace(table, frame=frame, digest=digest, said=(*table.said, *_notes(edits)))


def apply_what_fits(table: Table, edits: Edits) -> Table:
    """Return the table with those edits that still fit it, and a note on each that does not.

    The edits may date from another reading of the file. A word where a number belongs counts as
    missing, as it does in a file.
    """
    frame, notes = table.frame, []
    usable = set(frame.columns) - set(open_questions(frame))
    kinds = {name: column_kind(frame[name]) for name in usable}
    cells: list[tuple[int, str, str | None]] = []
    for row, name, text in edits.cells:
        place = f"{name} in row {row + 1}"
        if name not in usable or row not in frame.index:
            notes.append(f"Your edit of {place} is not in use, since no such cell can be read.")
        elif _value(kinds[name], "" if text is None else str(text), table.settled) is None:
            cells.append((row, name, None))
            notes.append(f"{place} is missing, since {quoted(str(text))} is not a {kinds[name]}.")
        else:
            cells.append((row, name, text))
    rows = tuple(row for row in edits.excluded_rows if row in frame.index)
    if absent := [f"{row + 1}" for row in edits.excluded_rows if row not in frame.index]:
        notes.append(f"There is no row {listing(absent, 'or')} to exclude.")
    typed = apply_edits(table, Edits(tuple(cells))).frame if edits.baselines else frame
    baselines = []
    for name, level in edits.baselines:
        if kinds.get(name) == "category" and level in _as_categorical(typed[name]).cat.categories:
            baselines.append((name, level))
        elif kinds.get(name, "category") == "category":
            notes.append(f"{name} has no category {level}, so that is not its baseline.")
    edited = apply_edits(table, Edits(tuple(cells), rows, tuple(baselines)))
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES - 1 :] = [f"{len(notes) - _MOST_NOTES + 1:,} more edits do not fit."]
    return replace(edited, said=(*edited.said, *(Note(note, Weight.ROWS) for note in notes)))


def with_typed_cell(table: Table, edits: Edits, row: int, name: str, text: str) -> Edits:
    """Return the edits with one more cell, which is typed in the file's style of numbers.

    Typing the value that the file itself has withdraws the edit.
    """
    _check_targets(table.frame, Edits(cells=((row, name, text),)))
    kind, original = column_kind(table.frame[name]), table.frame.at[row, name]
    is_number = kind == "number" and not is_missing_value(text)
    kept = restated(text, table.settled) if is_number else text
    value = None if kept is None else _value(kind, kept, table.settled)
    if value is None:
        raise _unsuitable(text, row, table.frame[name], table.settled)
    is_empty = pd.isna(value) or value == ""
    is_as_read = is_empty if pd.isna(original) else value == original
    cells = [cell for cell in edits.cells if cell[:2] != (row, name)]
    if not is_as_read:
        cells.append((row, name, kept or None))
    return replace(edits, cells=tuple(cells))


def _check_targets(frame: pd.DataFrame, edits: Edits) -> None:
    for row in (*edits.excluded_rows, *(row for row, _, _ in edits.cells)):
        if row not in frame.index:
            raise InputError(f"There is no row {row + 1:,}.")
    for name in (*(name for _, name, _ in edits.cells), *dict(edits.baselines)):
        if name not in frame.columns:
            raise InputError(f"There is no column called {name}.")
        if question := open_questions(frame).get(name):
            raise InputError(question)


def _edited(column: pd.Series, texts: dict[int, str], settled: ReadOptions) -> pd.Series:
    kind = column_kind(column)
    if kind == "category":
        return _edited_categories(column, texts)
    edited = column.astype(float if kind == "number" else "datetime64[us]")
    for row, text in texts.items():
        if (value := _value(kind, text, settled)) is None:
            raise _unsuitable(text, row, column, settled)
        edited.loc[row] = value
    if column.dtype.kind == "i" and ((edited.abs() <= 2**53) & (edited == edited.round())).all():
        return edited.astype(column.dtype)  # whole numbers stay whole
    return edited


def _value(kind: str, text: str, settled: ReadOptions) -> float | datetime | str | None:
    """Return what the text means in a column of this kind, or None if it does not suit one."""
    if kind == "category":
        return text
    read = _number if kind == "number" else typed_date
    return np.nan if is_missing_value(text) else read(text, settled)


def _unsuitable(text: str, row: int, column: pd.Series, settled: ReadOptions) -> InputError:
    kind = column_kind(column)
    example = written_number(1234.5, settled) if kind == "number" else "2024-12-31"
    return InputError(
        f"{quoted(text)} in row {row + 1:,} does not suit {column.name}, which holds {kind}s. "
        f"Write it like {example}, or leave it empty."
    )


def _number(text: str, settled: ReadOptions) -> float | None:
    """Return the number in a saved edit, or None if it is no number or is in doubt.

    There a lone point always marks decimals, so only a comma needs the file's decimal mark.
    """
    numeral = read_numeral(text)
    if numeral is None:
        return None
    mark = numeral.only_mark or (settled.decimal if "," in text else ".")
    return numeral.value(mark or ".") if mark or not numeral.is_ambiguous else None


def _edited_categories(column: pd.Series, texts: dict[int, str]) -> pd.Series:
    """Return the column with these labels, each spelt like the category that it matches, if any."""
    column = _as_categorical(column).copy()
    levels = set(column.cat.categories)
    known = {level_key(level): level for level in levels}
    labels: dict[int, str | None] = {}
    for row, text in texts.items():
        if text in levels:
            labels[row] = text
        else:
            labels[row] = known.setdefault(level_key(text), tidy(text)) or None
    if new := set(filter(None, labels.values())) - levels:
        column = column.cat.set_categories(in_order(levels | new))
    for row, label in labels.items():
        column.loc[row] = label
    return column.cat.remove_unused_categories()


def _as_categorical(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.rename_categories(str)
    labels = column.astype("str")
    return labels.astype(pd.CategoricalDtype(in_order(labels.dropna().unique())))


def _with_baseline(column: pd.Series, level: str) -> pd.Series:
    if column_kind(column) != "category":
        raise InputError(f"{column.name} does not hold categories, so it has no baseline.")
    column = _as_categorical(column)
    levels = list(column.cat.categories)
    if level not in levels:
        raise InputError(f"{column.name} has no category {level}; it has {listing(levels)}.")
    return column.cat.reorder_categories([level, *(other for other in levels if other != level)])


def _notes(edits: Edits) -> list[Note]:
    notes = []
    if cells := dict.fromkeys(f"{name} in row {row + 1}" for row, name, _ in edits.cells):
        notes.append(f"You edited {counted(len(cells), 'cell')}: {listing(cells)}.")
    if rows := [f"{row + 1}" for row in sorted(set(edits.excluded_rows))]:
        notes.append(f"You excluded {'rows' if len(rows) > 1 else 'row'} {listing(rows)}.")
    return [Note(note, Weight.ROWS) for note in notes]
