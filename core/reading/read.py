"""Bytes to Table: a Grid of text, then its Layout, then each column's values."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ..errors import InputError
from ..limits import MAX_FILE_BYTES
from ..progress import Progress
from ..tables import ReadOptions, Table, column_kind, digest_of, quoted
from ..wording import counted, listing
from .grid import Grid
from .layout.layout import ABOVE_TABLE, find_layout
from .notes import on_set_aside, on_text
from .text.decoding import refuse_other_formats, to_utf8
from .text.separators import find_separator, sample_lines, take_hint, unwrap_lines
from .text.splitting import split_text
from .values.values import read_values
from .workbook.formulas import unsaved_formula_notes
from .workbook.sheets import is_workbook, open_workbook, sheet_grid

_FROM_THE_FILE = ReadOptions()


def read_table(
    source: str | Path | bytes,
    options: ReadOptions = _FROM_THE_FILE,
    *,
    progress: Progress | None = None,
    to_fit: bool = True,
) -> Table:
    """Read delimited text or a workbook, told apart by content. A str is a path.

    `progress` is called with rising fractions, the last of them 1. A table `to_fit` needs two
    rows and a column of numbers; rows to predict for need neither.
    """
    content = _content_of(source)
    report = _rising(progress)
    read = _read_workbook if is_workbook(content) else _read_text
    with ThreadPoolExecutor(1) as background:
        digest = background.submit(digest_of, content, options)
        table = read(content, options, report)
    if to_fit:
        _check_fittable(table)
    report(1.0)
    return replace(table, digest=digest.result())


def _content_of(source: str | Path | bytes) -> bytes:
    if isinstance(source, str | Path):
        try:
            _check_bytes(Path(source).stat().st_size)
            with Path(source).open("rb") as file:
                source = file.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            raise InputError(
                f"{quoted(str(source), 200)} cannot be opened: {error.strerror}."
            ) from None
    _check_bytes(len(source))
    if not source or source.isspace():
        raise InputError("The file is empty.")
    return bytes(source)


def _check_bytes(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"The file is over the limit of {MAX_FILE_BYTES / 1e6:,.0f} MB. "
            "Keep only the rows and columns you need."
        )


def _rising(progress: Progress | None) -> Progress:
    """Pass on only steps of 2% or more, since drawing each one takes time."""
    shown = 0.0

    def report(fraction: float) -> None:
        nonlocal shown
        if progress and (fraction >= shown + 0.02 or fraction == 1):
            shown = fraction
            progress(fraction)

    return report


def text_grid(content: bytes, options: ReadOptions, progress: Progress) -> tuple[Grid, str, str]:
    """The cells of a text file, with the separator and the encoding that gave them."""
    refuse_other_formats(content)
    text, encoding = to_utf8(content, options.encoding)
    text, hint = take_hint(text)
    text = unwrap_lines(text)
    sample = sample_lines(text)
    separator = options.separator or hint or find_separator(sample)
    return split_text(text, separator, sample, progress), separator, encoding


def _read_text(content: bytes, options: ReadOptions, progress: Progress) -> Table:
    grid, separator, encoding = text_grid(content, options, lambda done: progress(0.5 * done))
    table = _read_grid(grid, options, progress)
    return replace(
        table,
        notes=(*on_text(separator, encoding, table.frame.shape[1]), *table.notes),
        settled=replace(table.settled, separator=separator, encoding=encoding, sheet=None),
    )


def _read_workbook(content: bytes, options: ReadOptions, progress: Progress) -> Table:
    """The chosen sheet, or the first with a table worth fitting: a cover sheet is passed over."""
    workbook, sheets = open_workbook(content)
    if options.sheet is not None and options.sheet not in sheets:
        raise InputError(f"There is no sheet called {options.sheet}; there is {listing(sheets)}.")
    tables, errors = {}, []
    for sheet in sheets if options.sheet is None else [options.sheet]:
        try:
            grid = sheet_grid(workbook, sheet, lambda done: progress(0.5 * done))
            tables[sheet] = _read_grid(grid, options, progress)
        except InputError as error:
            errors.append(InputError(f"Sheet {sheet}: {error}") if sheets[1:] else error)
            continue
        if _worth(tables[sheet]) >= (2, 4):
            break
    if not tables:
        raise errors[0]
    sheet = max(tables, key=lambda name: _worth(tables[name]))
    table = tables[sheet]
    said = [f"Sheet {sheet} was read, of {len(sheets)} in the workbook."] if sheets[1:] else []
    said += unsaved_formula_notes(content, sheet)
    settled = replace(table.settled, sheet=sheet, separator=None, encoding=None)
    return replace(table, notes=(*said, *table.notes), settled=settled, sheets=sheets)


def _worth(table: Table) -> tuple[int, int]:
    """Columns of values and rows, each counted only as far as a fit needs."""
    values = sum(column_kind(column) != "category" for _, column in table.frame.items())
    return min(values, 2), min(len(table.frame), 4)


def _read_grid(grid: Grid, options: ReadOptions, progress: Progress) -> Table:
    layout = find_layout(grid, options)
    if not len(layout.body):
        raise _too_few_rows(0, len(layout.set_aside))
    found = read_values(layout, options, lambda done: progress(0.5 + 0.45 * done))
    frame = pd.DataFrame({name: found.columns[name] for name in layout.names}, copy=False)
    if frame.empty:
        raise _too_few_rows(0, len(found.set_aside))
    if found.questions:
        frame.attrs["unsettled"] = {
            column: question.text for question in found.questions for column in question.columns
        }
    set_aside = sorted(layout.set_aside + found.set_aside, key=lambda row: row.line)
    below = [row for row in set_aside if row.reason != ABOVE_TABLE]
    said = [*grid.notes, *layout.notes, *on_set_aside(below, grid.line_word), *found.notes]
    if set(layout.after_gaps) - {row.line for row in set_aside}:
        said.append("Empty rows among the data were skipped.")
    settled = replace(
        options,
        header_row=layout.header_line,
        decimal=options.decimal or found.decimal,
        date_order=options.date_order or found.date_order,
    )
    said += [question.text for question in found.questions]
    return Table(frame, "", tuple(said), settled, (), tuple(set_aside), tuple(found.questions))


def _check_fittable(table: Table) -> None:
    if len(table.frame) < 2:
        raise _too_few_rows(len(table.frame), len(table.set_aside))
    if not any(question.field == "decimal" for question in table.questions):
        _check_has_numbers(table.frame)


def _too_few_rows(rows: int, set_aside: int) -> InputError:
    besides = f", besides {set_aside:,} that could not be used" if set_aside else ""
    return InputError(
        f"The table has too few rows: {counted(rows, 'row')} of data{besides}. "
        "A fit needs at least 2, one observation to a row."
    )


def _check_has_numbers(frame: pd.DataFrame) -> None:
    if not any(column_kind(col) == "number" and col.notna().any() for _, col in frame.items()):
        first = frame.iloc[:, -1].dropna()
        example = (
            f" For example, {first.name} has {quoted(str(first.iloc[0]))}." if len(first) else ""
        )
        raise InputError(
            f"No column holds numbers, so there is nothing to fit.{example} "
            "If the table does have a numeric column, check the separator and the decimal mark."
        )
