"""Workspaces of format version 1, which counted edits by row and did not record the reading."""

import re
from dataclasses import replace
from decimal import Decimal, InvalidOperation

import pandas as pd

from ..limits import MAX_DESIGN_CELLS, MAX_TERMS
from ..reading import HIDDEN, read_table, text_columns
from ..tables import (
    STORED_NUMBER,
    Edits,
    Table,
    column_kind,
    labels_rows,
    named_as_label,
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
    table = read_table(content, options)
    named = [*choices.get("target", []), *choices.get("features", [])]
    named += [name for _, name, _ in edits.cells]
    if any(re.fullmatch(r"Column \d+", name) and name not in table.frame for name in named):
        table = read_table(content, options := replace(options, header_row=0))
        notes.append("Its first line is read as data, as it was when it was saved.")
    if hidden := [row.line for row in table.set_aside if row.reason == HIDDEN]:
        table = read_table(content, options := replace(options, is_data=((hidden[0], True),)))
        notes.append("Its hidden rows are in use, as they were when it was saved.")
    columns = dict(zip(table.frame, text_columns(content, options, table)[1], strict=True))
    tops = {name: cells.drop_null()[:200].to_pylist() for name, cells in columns.items()}
    shares = [name for name in tops if any(top.endswith(f"%{STORED_NUMBER}") for top in tops[name])]
    cells = [
        (row, name, _percent(text) if name in shares else text) for row, name, text in edits.cells
    ]
    edits = replace(edits, cells=tuple(cells))
    typed = {f"at.{name}" for name in shares} & choices.keys()
    choices = choices | {name: [_percent(text) or "" for text in choices[name]] for name in typed}
    if shares:
        notes.append(f"In {listing(shares)}, 12% now counts as 12, and so does what you typed.")
    if rows := _rows_in(edits, table):
        texts = (
            {name: cells[row].as_py() or "" for name, cells in columns.items()} for row in rows
        )
        places = [
            _landing(row, text, edits, table)
            for row, text in zip(rows[:_MOST_SHOWN], texts, strict=False)
        ]
        more = f"; and {len(rows) - len(places):,} more rows" * (len(rows) > len(places))
        notes.append(f"Check that your edits are on the rows you meant: {'; '.join(places)}{more}.")
    # Version 1 asked about none of these, and knew no notations such as 12.4k.
    plain = [
        name
        for name in tops
        if 2 * sum(map(bool, map(read_numeral, tops[name]))) >= len(tops[name])
    ]
    asked = [name for name in table.frame.attrs.get("unsettled", {}) if name in plain]
    as_numbers = replace(
        options,
        column_types=(*options.column_types, *((name, "number") for name in asked)),
        missing=tuple((name, ()) for name in asked),
    )
    frame = (read_table(content, as_numbers) if asked else table).frame
    choices = with_work(choices, options, edits)
    start = _starting_model(frame, [name for name in plain if column_kind(frame[name]) == "number"])
    return with_start(choices, table, *start) if start else choices


def _percent(text: str | None) -> str | None:
    try:
        return text and f"{Decimal(text.replace(',', '.')).scaleb(2).normalize():f}"
    except InvalidOperation:
        return text


def _rows_in(edits: Edits, table: Table) -> list[int]:
    rows = {*edits.excluded_rows, *(row for row, _, _ in edits.cells)}
    return sorted(row for row in rows if row in table.frame.index)


def _landing(row: int, written: dict[str, str], edits: Edits, table: Table) -> str:
    done = [f"{name} is {text or 'emptied'}" for at, name, text in edits.cells if at == row]
    done += ["excluded"] * (row in edits.excluded_rows)
    line = 0 if table.lines is None else table.lines[row]
    return (
        f"row {row + 1:,} (line {line:,}, {quoted(', '.join(written.values()))}): {listing(done)}"
    )


def _starting_model(frame: pd.DataFrame, numeric: list[str]) -> tuple[str, list[str]] | None:
    """What a user who chose no columns saw: every measured one, while half the rows remained."""
    dated = [name for name, column in frame.items() if column_kind(column) == "date"]
    usable = {name: usable_rows(frame[name]) for name in (*numeric, *dated)}
    varied = [name for name in usable if varies(frame[name][usable[name]])]
    labels = [name for name in numeric if labels_rows(frame, name)]
    others = [name for name in numeric if name not in labels]
    measures = [name for name in others if name in varied]
    most = max((usable[name].sum() for name in measures), default=0)
    if not numeric:
        return None
    target = ([name for name in measures if 2 * usable[name].sum() >= most] or others or numeric)[
        -1
    ]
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
