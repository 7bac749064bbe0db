"""Bytes to Table: a Grid of text, then its Layout, then each column's values."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from .. import tables
from ..errors import InputError
from ..limits import MAX_FILE_BYTES
from ..progress import Progress
from ..tables import (
    Note,
    Question,
    ReadOptions,
    Table,
    Weight,
    column_kind,
    digest_of,
    open_questions,
    quoted,
)
from ..wording import counted, listing
from .formats import refuse_other_formats
from .grid import Grid
from .layout.asides import on_set_aside
from .layout.layout import find_layout
from .packages.files import PackageFile, package_format
from .text.decoding import ask_encoding, to_utf8
from .text.separators import find_separator, sample_lines, take_hint, unwrap_lines
from .text.splitting import split_text
from .values.values import Values
from .workbook.sheets import Workbook, is_workbook

_FROM_THE_FILE = ReadOptions()


def read_table(
    source: str | Path | bytes,
    options: ReadOptions = _FROM_THE_FILE,
    *,
    progress: Progress | None = None,
    to_fit: bool = True,
    excluded: Collection[int] = (),
) -> Table:
    """Read text, a workbook or a statistics package's file, told by content. A str is a path.

    `progress` is called with rising fractions, the last of them 1. A table `to_fit` needs two
    rows and something to model; rows to predict for need neither. The `excluded` rows, known by
    their labels as in `Edits`, stay in the table, but nothing is asked about them.
    """
    content = _content_of(source)
    report = _rising(progress)
    with ThreadPoolExecutor(1) as background:
        digest = background.submit(digest_of, content, options)
        if book := book_in(content):
            table = _read_book(book, options, excluded, report)
        else:
            table = _read_text(content, options, excluded, report)
    del content, book  # the text makes room for the full numbers
    pa.default_memory_pool().release_unused()
    _widen(table.frame)
    if to_fit:
        _check_fittable(table)
    report(1.0)
    if excluded:  # they matter only through what is left to ask
        return replace(table, digest=digest_of(digest.result().encode(), table.questions))
    return replace(table, digest=digest.result())


def _widen(frame: pd.DataFrame) -> None:
    """Turn the small types that saved memory while reading into int64 and float64, in place."""
    for at, dtype in enumerate(frame.dtypes):
        if dtype in (np.int8, np.float16):
            frame.isetitem(at, frame.iloc[:, at].astype(f"{dtype.kind}8"))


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
    """Return the cells of a text file, with the separator and the encoding that gave them."""
    refuse_other_formats(content)
    text, encoding = to_utf8(content, options.encoding)
    text, hint = take_hint(text)
    text = unwrap_lines(text)
    sample = sample_lines(text)
    separator = options.separator or hint or find_separator(sample)
    return split_text(text, separator, sample, progress), separator, encoding


def _read_text(
    content: bytes, options: ReadOptions, excluded: Collection[int], progress: Progress
) -> Table:
    grid, separator, encoding = text_grid(content, options, lambda done: progress(0.5 * done))
    table = _read_grid(grid, options, excluded, progress)
    said, questions = [], table.questions
    if separator != "," and table.frame.shape[1] > 1:
        marks = tables.SEPARATORS[separator].lower()
        said.append(Note(f"The file was read with {marks} between columns."))
    if not (options.encoding or encoding.startswith("utf")):
        in_use = _without_lines(content, _lines_of(excluded, table.lines))
        if not in_use.isascii():
            questions = ask_encoding(in_use, encoding), *questions
    elif encoding != "utf-8":
        said.append(Note(f"The text was read as {tables.ENCODINGS[encoding]}."))
    settled = replace(table.settled, separator=separator, encoding=encoding, sheet=None)
    return replace(table, said=(*said, *table.said), questions=questions, settled=settled)


def book_in(content: bytes) -> Workbook | PackageFile | None:
    """Return a file's named tables, unless it is text."""
    if format := package_format(content):
        return PackageFile(content, format)
    return Workbook(content) if is_workbook(content) else None


def _read_book(
    workbook: Workbook | PackageFile,
    options: ReadOptions,
    excluded: Collection[int],
    progress: Progress,
) -> Table:
    """Return the chosen sheet, or else the first worth fitting, so that a cover is passed over."""
    sheets, noun, read, errors = workbook.sheets, workbook.noun, {}, []
    if options.sheet is not None and options.sheet not in sheets:
        raise InputError(f"There is no {noun} called {options.sheet}; there is {listing(sheets)}.")
    for sheet in sheets if options.sheet is None else [options.sheet]:
        try:
            grid = workbook.grid(sheet, lambda done: progress(0.5 * done))
            read[sheet] = _read_grid(grid, options, excluded, progress)
        except InputError as error:
            errors.append(
                f"{noun.capitalize()} {sheet}: {error}" if len(sheets) > 1 else str(error)
            )
            continue
        if _worth(read[sheet]) >= (2, 4):
            break
    if not read:
        raise InputError(errors[0])
    sheet = max(read, key=lambda name: _worth(read[name]))
    table = read[sheet]
    said = []
    if len(sheets) > 1 and isinstance(workbook, PackageFile):
        table = table if options.sheet else _asking_which(table, sheets)
    elif len(sheets) > 1:
        which = f"Sheet {sheet} was read, of {len(sheets)} in the workbook."
        said = [Note(which, Weight.CHANGED), *map(Note, errors)]
    settled = replace(table.settled, sheet=sheet, separator=None, encoding=None)
    return replace(
        table, said=(*said, *table.said), settled=settled, sheets=sheets, sheet_noun=noun
    )


def _asking_which(table: Table, names: tuple[str, ...]) -> Table:
    """Return it held up by a question, since no table of a saved session is the obvious one."""
    text = f"This file has {len(names)} tables. Which one do you want?"
    table.frame.attrs["unsettled"] = dict.fromkeys(table.frame, text)
    choices = tuple(zip(names, names, strict=True))
    return replace(table, questions=(Question(text, "sheet", choices, (*table.frame,)),))


def _worth(table: Table) -> tuple[int, int]:
    """Return the numbers of columns of values and of rows, each up to as many as a fit needs."""
    asked = open_questions(table.frame)
    values = sum(
        name in asked or column_kind(cells) != "category" for name, cells in table.frame.items()
    )
    return min(values, 2), min(len(table.frame), 4)


def _read_grid(
    grid: Grid, options: ReadOptions, excluded: Collection[int], progress: Progress
) -> Table:
    layout = find_layout(grid, options)
    if not len(layout.body):
        raise _too_few_rows(0, len(layout.set_aside))
    found = Values(layout, options, excluded, lambda done: progress(0.5 + 0.45 * done))
    frame = pd.DataFrame({name: each.values for name, each in found.columns.items()}, copy=False)
    if frame.empty:
        raise _too_few_rows(0, len(found.set_aside))
    gone = _lines_of(excluded, found.grid.lines)
    asked = (*layout.questions, *found.questions)
    questions = tuple(each for each in asked if not each.lines or not gone.issuperset(each.lines))
    if unsettled := {name: each.text for each in reversed(questions) for name in each.columns}:
        frame.attrs["unsettled"] = {name: unsettled[name] for name in frame if name in unsettled}
    if percentages := [name for name, column in found.columns.items() if column.unit == "%"]:
        frame.attrs["percentages"] = percentages  # so that 45% of 200 trials is not taken for 45
    set_aside = sorted(layout.set_aside + found.set_aside, key=lambda row: row.line)
    said = [*grid.notes, *layout.notes, *on_set_aside(set_aside, grid.line_word)]
    said += [note for column in found.columns.values() for note in column.notes]
    if set(layout.after_gaps) - {row.line for row in set_aside}:
        said.append(Note("Empty rows among the data were skipped."))
    settled = replace(found.settled, header_row=layout.header_line)
    return Table(frame, "", tuple(said), settled, (), tuple(set_aside), questions, found.grid.lines)


def _lines_of(rows: Collection[int], lines: np.ndarray | None) -> set[int]:
    return set() if lines is None else {int(lines[row]) for row in rows if 0 <= row < len(lines)}


def _without_lines(content: bytes, lines: set[int]) -> bytes:
    if not lines:
        return content
    numbered = enumerate(content.splitlines(keepends=True), start=1)
    return b"".join(text for line, text in numbered if line not in lines)


def _check_fittable(table: Table) -> None:
    frame = table.frame
    if len(frame) < 2:
        raise _too_few_rows(len(frame), len(table.set_aside))
    for _, column in frame.items():
        if column_kind(column) == "number" and column.notna().any():
            return
    has_answers = frame.shape[1] > 1 and frame.nunique().between(2, len(frame) / 2).any()
    if has_answers or open_questions(frame):
        return
    first = frame.iloc[:, -1].dropna()
    example = f" For example, {first.name} has {quoted(str(first.iloc[0]))}." if len(first) else ""
    raise InputError(
        f"No column holds numbers or repeated answers, so there is nothing to fit.{example} "
        "If the table does have a numeric column, check the separator and the decimal mark."
    )


def _too_few_rows(rows: int, set_aside: int) -> InputError:
    besides = f", besides {set_aside:,} that could not be used" if set_aside else ""
    return InputError(
        f"The table has too few rows: {counted(rows, 'row')} of data{besides}. "
        "A fit needs at least 2, one observation to a row."
    )
