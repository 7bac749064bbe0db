"""Changes made by hand after reading: cells, excluded rows and baselines."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np
import pandas as pd

from ..errors import InputError
from ..wording import counted, listing
from .categories import in_order, level_key
from .cells import is_missing_value, quoted, tidy
from .columns import column_kind
from .dates import read_date
from .numerals import read_numeral
from .options import ReadOptions
from .table import Table, digest_of


@dataclass(frozen=True)
class Edits:
    """Rows are index labels. Of two edits to one cell the later wins; None empties it."""

    cells: tuple[tuple[int, str, str | None], ...] = ()
    excluded_rows: tuple[int, ...] = ()
    baselines: tuple[tuple[str, str], ...] = ()

    def __post_init__(self) -> None:
        # JSON gives lists back, and pandas gives its own integers.
        cells = tuple((int(row), column, text) for row, column, text in self.cells)
        object.__setattr__(self, "cells", cells)
        object.__setattr__(self, "excluded_rows", tuple(map(int, self.excluded_rows)))
        object.__setattr__(self, "baselines", tuple(map(tuple, self.baselines)))


def apply_edits(table: Table, edits: Edits) -> Table:
    """A new Table with the same index labels, so that row numbers stay as they were."""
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
            raise InputError("That would exclude every row. Keep at least one.")
    digest = digest_of(table.digest.encode(), edits)
    return replace(table, frame=frame, digest=digest, notes=(*table.notes, *_notes(edits)))


def _check_targets(frame: pd.DataFrame, edits: Edits) -> None:
    for row in (*edits.excluded_rows, *(row for row, _, _ in edits.cells)):
        if row not in frame.index:
            raise InputError(f"There is no row {row + 1:,}.")
    for name in (*(name for _, name, _ in edits.cells), *dict(edits.baselines)):
        if name not in frame.columns:
            raise InputError(f"There is no column called {name}.")
        if question := frame.attrs.get("unsettled", {}).get(name):
            raise InputError(question)


def _edited(column: pd.Series, texts: dict[int, str], settled: ReadOptions) -> pd.Series:
    kind = column_kind(column)
    if kind == "category":
        return _edited_categories(column, texts)
    read = _number if kind == "number" else _date
    edited = column.astype(float if kind == "number" else "datetime64[us]")
    for row, text in texts.items():
        value = np.nan if is_missing_value(text) else read(text, settled)
        if value is None:
            example = "1234.5" if kind == "number" else "2024-12-31"
            raise InputError(
                f"{quoted(text)} in row {row + 1:,} does not suit {column.name}, which holds "
                f"{kind}s. Write it like {example}, or leave it empty."
            )
        edited.loc[row] = value
    whole = (
        column.dtype.kind == "i" and ((edited.abs() <= 2**53) & (edited == edited.round())).all()
    )
    return edited.astype(column.dtype) if whole else edited


def _number(text: str, settled: ReadOptions) -> float | None:
    """A point is how the app shows decimals; only a doubtful comma needs the file's mark."""
    numeral = read_numeral(text)
    if numeral is None:
        return None
    mark = numeral.only_mark or (settled.decimal if "," in text else ".")
    return numeral.value(mark or ".") if mark or not numeral.is_ambiguous else None


def _date(text: str, settled: ReadOptions) -> datetime | None:
    date = read_date(text)
    if date is None:
        return None
    if settled.date_order == "year" and date.year_first:
        return date.year_first
    order = date.only_order or settled.date_order or ("day" if date.dotted else None)
    return date.value(order or "day") if order or not date.is_ambiguous else None


def _edited_categories(column: pd.Series, texts: dict[int, str]) -> pd.Series:
    """A typed label joins the category that it matches but for capitals and spaces."""
    column = _as_categorical(column).copy()
    levels = set(column.cat.categories)
    known = {level_key(level): level for level in levels}
    labels = {
        row: text if text in levels else known.setdefault(level_key(text), tidy(text)) or None
        for row, text in texts.items()
    }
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


def _notes(edits: Edits) -> list[str]:
    notes = []
    if cells := dict.fromkeys(f"{name} in row {row + 1:,}" for row, name, _ in edits.cells):
        notes.append(f"You edited {counted(len(cells), 'cell')}: {listing(cells)}.")
    if rows := [f"{row + 1:,}" for row in sorted(set(edits.excluded_rows))]:
        notes.append(f"You excluded {'rows' if rows[1:] else 'row'} {listing(rows)}.")
    return notes
