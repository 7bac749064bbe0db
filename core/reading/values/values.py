"""Give each column its type and values, with an account of what that took."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from ...progress import Progress
from ...tables import Question, ReadOptions, SetAside
from ..grid import Grid
from ..layout.body import Body
from ..layout.layout import Layout
from ..layout.totals import find_totals
from ..notes import ask_date_order, ask_decimal, on_dates, on_numbers, on_strays
from ..workers import map_with_progress
from .categories import read_categories, text_column
from .date_columns import read_dates, settle_orders
from .decimal_marks import Evidence, gather_evidence, settle_marks
from .kinds import guess_kind, notes_on_category, spread_of
from .number_columns import Numbers, as_written, read_numbers


@dataclass
class Findings:
    """What reading has found so far."""

    columns: dict[str, pd.Series | np.ndarray] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    set_aside: list[SetAside] = field(default_factory=list)
    decimal: str | None = None
    date_order: str | None = None


def read_values(layout: Layout, options: ReadOptions, progress: Progress) -> Findings:
    found = Findings()
    cells = dict(zip(layout.names, layout.body.columns, strict=True))
    samples = {name: spread_of(column) for name, column in cells.items()}
    chosen = dict(options.column_types)
    kinds = {
        name: chosen.get(name) or guess_kind(name, cells[name], samples[name]) for name in cells
    }
    evidence = {
        name: gather_evidence(cells[name], samples[name])
        for name in cells
        if kinds[name] == "number"
    }
    marks = settle_marks(evidence, layout.body.separator, options.decimal)

    def read(name: str) -> Numbers:
        return read_numbers(name, cells[name], marks[name] or ".", strict=bool(options.decimal))

    numbers = dict(zip(marks, map_with_progress(read, list(marks), progress), strict=True))

    body, numbers = _without_totals(layout, numbers, kinds, options, found)
    cells = dict(zip(layout.names, body.columns, strict=True))
    _add_numbers(cells, numbers, marks, evidence, found)
    _add_dates({name: cells[name] for name in cells if kinds[name] == "date"}, options, found)
    for name in cells:
        if kinds[name] == "category":
            found.columns[name], said = read_categories(name, cells[name])
            found.notes += said + ([] if name in chosen else notes_on_category(name, samples[name]))
    return found


def _without_totals(
    layout: Layout,
    numbers: dict[str, Numbers],
    kinds: dict[str, str],
    options: ReadOptions,
    found: Findings,
) -> tuple[Grid, dict[str, Numbers]]:
    grid, places = layout.body, list(enumerate(layout.names))
    dates = frozenset(at for at, name in places if kinds[name] == "date")
    by_place = {at: numbers[name] for at, name in places if name in numbers}
    reasons, doubts = find_totals(Body(grid, by_place, dates))
    rows = [row for row in sorted(reasons) if grid.lines[row] not in options.keep_rows]
    found.notes += doubts
    found.set_aside += [
        SetAside(int(grid.lines[row]), grid.text(row), reasons[row]) for row in rows
    ]
    if not rows:
        return grid, numbers
    at_foot = rows[0] == len(grid) - len(rows)
    kept = slice(rows[0]) if at_foot else np.delete(np.arange(len(grid)), rows)
    return grid.without(rows), {
        name: replace(column, values=column.values[kept], strays=column.strays[kept])
        for name, column in numbers.items()
    }


def _add_numbers(
    cells: dict[str, pa.ChunkedArray],
    numbers: dict[str, Numbers],
    marks: dict[str, str | None],
    evidence: dict[str, Evidence],
    found: Findings,
) -> None:
    settled = {name: mark for name, mark in marks.items() if mark}
    # Columns of plain whole numbers have no mark to speak of.
    used = {
        name: settled[name] for name in settled if evidence[name].proofs or evidence[name].doubt
    }
    found.notes += on_numbers({name: numbers[name] for name in settled}, used)
    for name, mark in settled.items():
        found.columns[name] = as_written(numbers[name].values, cells[name], mark)
        found.notes += on_strays(name, cells[name], numbers[name].strays, "number")
    if unsettled := [name for name in marks if name not in settled]:
        found.columns |= {name: text_column(cells[name]) for name in unsettled}
        found.questions.append(ask_decimal(unsettled, evidence[unsettled[0]].doubt or ""))
    elif len(set(used.values())) < 2 and not any(column.both_marks for column in numbers.values()):
        found.decimal = next(iter(used.values()), ".")


def _add_dates(cells: dict[str, pa.ChunkedArray], options: ReadOptions, found: Findings) -> None:
    dates = {name: read_dates(column) for name, column in cells.items()}
    orders = settle_orders(dates, options.date_order)
    unsettled = [name for name, order in orders.items() if order is None]
    for name, column in dates.items():
        if name in unsettled:
            found.columns[name] = text_column(cells[name])
            continue
        order = orders.get(name)
        found.columns[name], strays = column.values(order or "day")
        found.notes += on_dates(name, column, order)
        found.notes += on_strays(name, cells[name], strays, "date")
    if unsettled:
        found.questions.append(ask_date_order(unsettled, *dates[unsettled[0]].choices()))
    elif len(used := set(orders.values())) == 1:
        found.date_order = used.pop()
