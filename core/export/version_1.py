"""Workspaces of format version 1, which counted edits by row and did not record the reading."""

import re
from dataclasses import replace
from decimal import Decimal, InvalidOperation

import pandas as pd
import pyarrow as pa

from ..limits import MAX_DESIGN_CELLS, MAX_TERMS
from ..reading import HIDDEN, read_table, text_columns
from ..tables import (
    STORED_NUMBER,
    Edits,
    ReadOptions,
    Table,
    column_kind,
    labels_rows,
    named_as_label,
    on_lines,
    open_questions,
    quoted,
    read_numeral,
    usable_rows,
    varies,
)
from ..wording import listing
from .as_read import Choices, options_and_edits, with_start, with_work

_MOST_SHOWN = 20


def migrated(content: bytes, choices: Choices, notes: list[str]) -> Choices:
    """Adds to `notes` where the edits land, since a file that was misread has other rows now."""
    options, edits = options_and_edits(choices)
    named = [*choices.get("target", []), *choices.get("features", [])]
    options, table = _same_rows(content, options, named + [cell[1] for cell in edits.cells], notes)
    columns = dict(zip(table.frame, text_columns(content, options, table)[1], strict=True))
    tops = {name: cells.drop_null()[:200].to_pylist() for name, cells in columns.items()}
    shares = [name for name in tops if any(top.endswith(f"%{STORED_NUMBER}") for top in tops[name])]
    if shares:
        choices, edits = _in_percent(shares, choices, edits)
        notes.append(f"In {listing(shares)}, 12% now counts as 12, and so does what you typed.")
    notes += _landings(edits, table, columns)
    choices = with_work(choices, options, edits)
    start = _starting_model(_as_it_was(content, options, table, tops))
    return with_start(choices, table, *start) if start else choices


def _same_rows(
    content: bytes, options: ReadOptions, named: list[str], notes: list[str]
) -> tuple[ReadOptions, Table]:
    table = read_table(content, options)
    if any(re.fullmatch(r"Column \d+", name) and name not in table.frame for name in named):
        table = read_table(content, options := replace(options, header_row=0))
        notes.append("Its first line is read as data, as it was when it was saved.")
    if hidden := [row.line for row in table.set_aside if row.reason == HIDDEN]:
        table = read_table(content, options := replace(options, is_data=((hidden[0], True),)))
        notes.append("Its hidden rows are in use, as they were when it was saved.")
    return options, table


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
    rows = {*edits.excluded_rows, *(cell[0] for cell in edits.cells)}
    rows, places = {row for row in rows if row in table.frame.index}, []
    for row in sorted(rows)[:_MOST_SHOWN]:
        done = [f"{name} is {text or 'emptied'}" for at, name, text in edits.cells if at == row]
        done += ["excluded"] * (row in edits.excluded_rows)
        (line,) = on_lines(Edits(excluded_rows=(row,)), table).excluded_rows
        written = quoted(", ".join(cells[row].as_py() or "" for cells in columns.values()))
        places.append(f"row {row + 1:,} (line {line:,}, {written}): {listing(done)}")
    places += [f"and {len(rows) - len(places):,} more rows"] * (len(rows) > len(places))
    return [f"Check that your edits are on the rows you meant: {'; '.join(places)}."] * bool(rows)


def _as_it_was(
    content: bytes, options: ReadOptions, table: Table, tops: dict[str, list[str]]
) -> pd.DataFrame:
    """Its numbers and dates. Version 1 asked about no codes, and knew no notation like 12.4k."""
    numerals = {name: sum(map(bool, map(read_numeral, top))) for name, top in tops.items()}
    plain = [name for name in tops if 2 * numerals[name] >= len(tops[name])]
    if asked := [name for name in open_questions(table.frame) if name in plain]:
        types = (*options.column_types, *((name, "number") for name in asked))
        no_codes = tuple((name, ()) for name in asked)
        table = read_table(content, replace(options, column_types=types, missing=no_codes))
    frame = table.frame
    return frame[[name for name in frame if name in plain or column_kind(frame[name]) == "date"]]


def _starting_model(frame: pd.DataFrame) -> tuple[str, list[str]] | None:
    """What a user who chose no columns saw: every measured one, while half the rows remained."""
    numeric = [name for name, column in frame.items() if column_kind(column) == "number"]
    dated = [name for name, column in frame.items() if column_kind(column) == "date"]
    usable = {name: usable_rows(frame[name]) for name in (*numeric, *dated)}
    varied = [name for name in usable if varies(frame[name][usable[name]])]
    labels = [name for name in numeric if labels_rows(frame, name)]
    others = [name for name in numeric if name not in labels]
    measures = [name for name in others if name in varied]
    most = max((usable[name].sum() for name in measures), default=0)
    if not numeric:
        return None
    filled = [name for name in measures if 2 * usable[name].sum() >= most]
    target = (filled or others or numeric)[-1]
    counters = [name for name in labels if name in varied and not named_as_label(name)]
    room = min(MAX_TERMS, MAX_DESIGN_CELLS // len(frame)) - 1
    for offered in (measures, [name for name in dated if name in varied][:1], counters[:1]):
        rows, chosen = usable[target], list[str]()
        for name in sorted(offered, key=lambda name: -usable[name].sum()):
            needed = max(usable[target].sum() / 2, len(chosen) + 3 if chosen else 2)
            if name != target and (rows & usable[name]).sum() >= needed and len(chosen) < room:
                rows, chosen = rows & usable[name], [*chosen, name]
        if chosen:
            return target, [name for name in offered if name in chosen]
    return target, []
