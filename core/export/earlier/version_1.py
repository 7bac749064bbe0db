"""Workspaces of format version 1, which counted edits by row and did not record the reading."""

import re
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from typing import Any

import pandas as pd
import pyarrow as pa

from ...reading import HIDDEN, read_table, text_columns
from ...spelling import level_key
from ...tables import (
    STORED_NUMBER,
    Edits,
    Question,
    ReadOptions,
    Table,
    column_kind,
    on_lines,
    quoted,
    read_numeral,
)
from ...wording import counted, listing
from ..as_read import options_and_edits, with_work
from ..unchosen import Choices, Unchosen, as_it_was
from .guesses import start_of_version_1
from .version_2 import mended_solvers, without_later_learning

_MOST_SHOWN = 20


def settings_of_version_1(choices: Choices, notes: list[str]) -> Choices:
    """Return the choices with the textbook's errors, since there were no others."""
    notes += mended_solvers(choices)
    return {"errors": ["classical"]} | choices


def table_of_version_1(content: bytes, choices: Choices, notes: list[str]) -> Choices:
    """Return the choices with the reading and the columns written out.

    This adds to `notes` where the edits land, since a file that was misread has other rows now.
    """
    options, edits = options_and_edits(choices)
    named = [*choices.get("target", []), *choices.get("features", [])]
    options = without_later_learning(content, options)
    options, table = _same_rows(content, options, named + [cell[1] for cell in edits.cells], notes)
    columns = dict(zip(table.frame, text_columns(content, options, table)[1], strict=True))
    tops = {name: cells.drop_null()[:200].to_pylist() for name, cells in columns.items()}
    shares = [name for name in tops if any(top.endswith(f"%{STORED_NUMBER}") for top in tops[name])]
    if shares:
        choices, edits = _in_percent(shares, choices, edits)
        notes.append(f"In {listing(shares)}, 12% now counts as 12, and so does what you typed.")
    notes += _landings(edits, table, columns)
    options, table = _same_values(content, options, tops, edits.excluded_rows)
    notes.append(
        "It did not record how its file was read, and some misreadings have been mended since. "
        f"The table now has {counted(len(table.frame), 'row')} of {listing(table.frame)}: if it "
        "had others, its numbers have changed."
    )
    if apart := [name for name, cells in table.frame.items() if _has_twins(cells)]:
        notes.append(
            f"In {listing(apart)}, codes that differ by their capitals are now kept apart."
        )
    choices = with_work(choices, options, edits)
    start = start_of_version_1(table.frame)
    return as_it_was(choices, table.frame, Unchosen(*start)) if start else choices


def _same_rows(
    content: bytes, options: ReadOptions, named: list[str], notes: list[str]
) -> tuple[ReadOptions, Table]:
    """Return options that give the rows that version 1 read, and the table that they give."""
    table = read_table(content, options)
    if any(re.fullmatch(r"Column \d+", name) and name not in table.frame for name in named):
        options = replace(options, header_row=0)
        table = read_table(content, options)
        notes.append("Its first line is read as data, as it was when it was saved.")
    if hidden := [row.line for row in table.set_aside if row.reason == HIDDEN]:
        options = replace(options, is_data=((hidden[0], True),))
        table = read_table(content, options)
        notes.append("Its hidden rows are in use, as they were when it was saved.")
    return options, table


def _same_values(
    content: bytes, options: ReadOptions, tops: dict[str, list[str]], excluded: tuple[int, ...]
) -> tuple[ReadOptions, Table]:
    """Return options that give the values that version 1 read, and the table that they give.

    It knew no notation like 12.4k, and asked only about decimal marks and dates. `tops` holds the
    first cells of each column.
    """
    table = read_table(content, options, excluded=excluded)
    numerals = {name: sum(map(bool, map(read_numeral, top))) for name, top in tops.items()}
    plain = [name for name in tops if 2 * numerals[name] >= len(tops[name])]
    numbers = [name for name, cells in table.frame.items() if column_kind(cells) == "number"]
    if worded := [name for name in numbers if name not in (*plain, *dict(options.column_types))]:
        types = (*options.column_types, *((name, "category") for name in worded))
        options = replace(options, column_types=types)
        table = read_table(content, options, excluded=excluded)
    while question := next(filter(_is_new, table.questions), None):
        options = replace(options, **{question.field: _as_assumed(question, table, plain)})
        table = read_table(content, options, excluded=excluded)
    return options, table


def _is_new(question: Question) -> bool:
    answers = [answer for answer, _ in question.choices]
    return question.field != "decimal" and not ("day" in answers and "month" in answers)


def _as_assumed(question: Question, table: Table, plain: list[str]) -> Any:
    """Return the answer that version 1 took for granted."""
    answers = [answer for answer, _ in question.choices]
    if question.field == "column_types":
        by_type = {answer[-1][1]: answer for answer in answers}
        usual = "number" if question.columns[0] in plain else "category"
        return by_type.get("merged", by_type.get(usual, answers[0]))
    if question.field == "missing":
        return answers[-1]  # that it is a value
    if question.field == "is_data":
        keep, leave_out = answers
        return leave_out if any(row.line in question.lines for row in table.set_aside) else keep
    if question.field == "date_order":
        return "day" if "day" in answers else "month"
    return getattr(table.settled, question.field)


def _has_twins(column: pd.Series) -> bool:
    """Return whether two of a column's levels differ only in spelling."""
    levels = getattr(column.dtype, "categories", ())
    return len({*map(level_key, levels)}) < len(levels)


def _in_percent(names: list[str], choices: Choices, edits: Edits) -> tuple[Choices, Edits]:
    def scaled(text: str) -> str:
        try:
            return f"{Decimal(text.replace(',', '.')).scaleb(2).normalize():f}"
        except InvalidOperation:
            return text

    typed = {f"at.{name}" for name in names} & choices.keys()
    cells = tuple(
        (row, name, scaled(text) if text and name in names else text)
        for row, name, text in edits.cells
    )
    choices = choices | {name: [*map(scaled, choices[name])] for name in typed}
    return choices, replace(edits, cells=cells)


def _landings(edits: Edits, table: Table, columns: dict[str, pa.ChunkedArray]) -> list[str]:
    """Return a sentence that shows the rows on which the edits land, if there are any."""
    rows = {*edits.excluded_rows, *(cell[0] for cell in edits.cells)}
    rows = {row for row in rows if row in table.frame.index}
    if not rows:
        return []
    places = []
    for row in sorted(rows)[:_MOST_SHOWN]:
        done = [f"{name} is {text or 'emptied'}" for at, name, text in edits.cells if at == row]
        if row in edits.excluded_rows:
            done.append("excluded")
        (line,) = on_lines(Edits(excluded_rows=(row,)), table).excluded_rows
        written = quoted(", ".join(cells[row].as_py() or "" for cells in columns.values()))
        places.append(f"row {row + 1:,} (line {line:,}, {written}): {listing(done)}")
    if len(rows) > _MOST_SHOWN:
        places.append(f"and {len(rows) - _MOST_SHOWN:,} more rows")
    return [f"Check that your edits are on the rows you meant: {'; '.join(places)}."]
