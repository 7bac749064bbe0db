"""Separate the data from what surrounds it: titles, column names, units and footnotes."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from statistics import multimode

import numpy as np
import pyarrow.compute as pc

from ...errors import InputError
from ...spelling import tidy
from ...tables import Note, Question, ReadOptions, SetAside, Weight, quoted, unique_names
from ...wording import counted, listing
from ..grid import Grid, extent, is_blank
from .asides import ABOVE_TABLE, settle_rows
from .header import Top, cell_kind, find_header, look_at_top, opens_remark, signs_of_years_as_names
from .margins import margin_rows
from .plus_minus import with_bars_apart
from .second_table import second_table
from .titles import header_under_titles

ROW_LABELS = "Row label"


@dataclass(frozen=True)
class Layout:
    names: list[str]
    headings: list[str]  # as the file has them: perhaps untidy, empty or repeated
    body: Grid
    header_line: int
    set_aside: list[SetAside]
    notes: list[Note]
    questions: list[Question]
    after_gaps: list[int]  # lines among the data that follow empty ones


def find_layout(grid: Grid, options: ReadOptions) -> Layout:
    if grid.labels:
        return Layout([*grid.labels], [*grid.labels], grid, 0, [], [], [], [])
    grid = grid.without_blank_rows()
    if not len(grid):
        raise InputError(f"The {'file' if grid.separator else 'sheet'} is empty.")
    top = look_at_top(grid)
    header, start = _header_position(grid, top, options.header_row)
    lower = header_under_titles(top) if options.header_row is None else None
    kind = ""
    if lower and lower != header:
        header, start, kind = lower, lower + 1, "titles"
        top = replace(top, values={})  # any that it found were in the titles
    written = _written_names(grid, top, header, options)
    reasons = dict.fromkeys(range(start if header is None else header), ABOVE_TABLE)
    reasons |= margin_rows(grid, top, header, start, len(written))
    doubts = [] if header is None else second_table(grid, top, header)
    aside, questions = settle_rows(grid, reasons, doubts, options)
    body = grid.without(list(aside) if header is None else [*aside, header])
    notes = [
        *(Note(words, kind=kind) for words in _header_notes(grid, header, start)),
        *_short_row_notes(body, extent(written)),
    ]
    given, body = _without_empty_columns(written, body)
    names, column_notes = _name_columns(given, body, header is not None)
    is_guess = header is None and options.header_row is None
    if is_guess and signs_of_years_as_names(top, start) == 1:
        line = int(grid.lines[start])
        text = f"Is {grid.line_word} {line:,}, {quoted(grid.text(start))}, column names or data?"
        choices = (line, "Column names"), (0, "The first row of data")
        questions = [Question(text, "header_row", choices, tuple(names), (line,))]
    layout = Layout(
        names,
        names if header is None else _untidied(given, grid.row(header)),
        body,
        0 if header is None else int(grid.lines[header]),
        list(aside.values()),
        [*notes, *map(Note, column_notes)],
        questions,
        [int(grid.lines[row]) for row in grid.gaps() if row > start],
    )
    return with_bars_apart(layout, options)


def _header_position(grid: Grid, top: Top, chosen: int | None) -> tuple[int | None, int]:
    if chosen is None:
        return find_header(top)
    if chosen == 0:
        header, start = find_header(top)
        return None, start if header is None else header
    matches = np.flatnonzero(grid.lines == chosen)
    if not len(matches):
        raise InputError(
            f"{grid.line_word.capitalize()} {chosen:,} is empty or past the end, so it cannot "
            "hold the column names."
        )
    return int(matches[0]), int(matches[0]) + 1


def _written_names(grid: Grid, top: Top, header: int | None, options: ReadOptions) -> list[str]:
    """Return one name, perhaps empty, for each cell that a row should have."""
    start = 0 if header is None else header + 1
    rows = grid.rows(start, start + len(top.rows))
    if header is None:
        return [""] * _usual([*map(int, grid.lengths[:1000])])
    names = [tidy(cell) for cell in grid.row(header)[: grid.lengths[header]]]
    reach = _usual([*map(extent, rows)])
    if grid.separator == " ":
        names = names[: extent(names)]
        counts_rows = names[0] == "#" and [row[0] for row in rows[:3]] == ["1", "2", "3"]
        is_comment = names[0] in ("#", "%") and not counts_rows
        if is_comment or (opens_remark(names[0]) and len(names) > reach):
            return names[1:] + [""] * (reach + 1 - len(names))
    if reach <= len(names):
        return _with_group_names(names, grid, header)
    if reach == len(names) + 1 and _first_cells_are_labels(rows, reach, grid.separator):
        return ["", *names]
    if options.header_row:
        return names + [""] * (reach - len(names))
    raise InputError(
        f"Line {grid.lines[header]:,} has {counted(len(names), 'column name')}, but the lines "
        f"below have {reach:,} cells. A name or a value may hold the separator: put those in "
        "quotes, or choose another separator or header row."
    )


def _usual(counts: list[int]) -> int:
    """Return the commonest count, or the largest of several that are as common."""
    return max(multimode(counts), default=0)


def _with_group_names(names: list[str], grid: Grid, header: int) -> list[str]:
    """Return the names, with each empty one taken from the row above in a header of two rows."""
    above = [] if not header or grid.follows_gap(header) else [*map(tidy, grid.row(header - 1))]
    if sum(map(bool, above)) < 2:
        return names
    return [name or upper for name, upper in zip(names, above, strict=False)]


def _first_cells_are_labels(rows: list[list[str]], reach: int, separator: str | None) -> bool:
    """Return whether rows are one cell longer than the header because each starts with a label.

    R writes row labels so. An unquoted 3,5 also makes one cell too many.
    """
    rows = [row for row in rows if extent(row) >= reach - 1]
    labels = [tidy(row[0]) for row in rows]
    if len(set(labels)) < len(labels):
        return False
    if all(label.isdecimal() and len(label) < 10 for label in labels):
        return sorted(labels, key=int) == labels and (separator != "," or labels[0] in ("0", "1"))
    split_number = all(re.fullmatch(r"\d*", row[reach - 1]) for row in rows) and not any(
        "." in cell for row in rows for cell in row[1:]
    )
    return not (separator == "," and split_number) and any(map(str.isalpha, "".join(labels)))


def _without_empty_columns(written: list[str], body: Grid) -> tuple[list[str], Grid]:
    """Drop the columns with neither name nor values."""
    written = (written + [""] * len(body.columns))[: len(body.columns)]
    kept = [at for at, name in enumerate(written) if name or not _is_empty(body, at)]
    return [written[at] for at in kept], replace(body, cells=body.cells.select(kept))


def _untidied(names: list[str], header: list[str]) -> list[str]:
    cells = {tidy(cell): cell for cell in header}
    return [cells.get(name, name) for name in names]


def _name_columns(given: list[str], body: Grid, headed: bool) -> tuple[list[str], list[str]]:
    """Return unique names, and notes on those that had to be made up."""
    stand_ins = [f"Column {place}" for place in range(1, len(given) + 1)]
    if headed and len(given) > 1 and _all_differ(body, 0, given[0]):
        stand_ins[0] = ROW_LABELS
    names = unique_names(name or stand_in for name, stand_in in zip(given, stand_ins, strict=True))
    notes = []
    unnamed = [name for name, old in zip(names, given, strict=True) if not old]
    if headed and unnamed:
        verb = "is" if len(unnamed) == 1 else "are"
        notes.append(
            f"{counted(len(unnamed), 'column')} had no name and {verb} called {listing(unnamed)}."
        )
    for shared, count in Counter(filter(None, given)).items():
        if count > 1:
            copies = [name for name, old in zip(names, given, strict=True) if old == shared]
            notes.append(
                f"{count} columns share the name {shared}; {'both' if count == 2 else 'all'} "
                f"were kept, as {listing(copies)}."
            )
    return names, notes


def _is_empty(body: Grid, column: int) -> bool:
    return bool(is_blank(body.columns[column].drop_null()).all())


def _all_differ(body: Grid, column: int, name: str) -> bool:
    """Return whether a column is unnamed and could label the rows: no repeats and no decimals."""
    first = body.columns[column][:1000].drop_null()
    whole = not pc.any(pc.match_substring_regex(first, r"\d[.,]\d")).as_py()
    return not name and whole and len(first.unique()) == len(first)


def _header_notes(grid: Grid, header: int | None, start: int) -> list[str]:
    word = grid.line_word
    if header is None:
        return [
            f"No header was found, so {word} {grid.lines[start]:,} was kept as data and the "
            "columns are called Column 1, Column 2 and so on."
            + (f" The {word}s above it were skipped." if start else "")
        ]
    if header == 0:
        numbers = [name for name in map(tidy, grid.row(0)) if cell_kind(name) == "number"]
        if len(numbers) != 1 and all(re.fullmatch(r"(19|20)\d\d", name) for name in numbers):
            return []
        return [f"The first {word} was taken as the column names, including {listing(numbers)}."]
    return [
        f"The column names were taken from {word} {grid.lines[header]:,}; "
        f"the {word.split()[-1]}s above were skipped."
    ]


def _short_row_notes(body: Grid, width: int) -> list[Note]:
    lines = body.lines[body.lengths < width]
    if not len(lines):
        return []
    which = f"Line {lines[0]:,} has" if len(lines) == 1 else f"Lines {listing(lines)} have"
    return [Note(f"{which} fewer cells than the header, so the last are missing.", Weight.LOST)]
