"""What reading did to a column, and what it has to ask."""

import re
from collections.abc import Iterator
from datetime import datetime

import numpy as np

from ...tables import COLUMNS, Question, ReadOptions, quoted, read_numeral
from ...wording import listing, number
from ..grid import first_cells
from .column import Column, Doubt
from .date_columns import Dates
from .notations import clock, inches
from .number_columns import Numbers


def on_numbers(found: Numbers, mark: str | None) -> Iterator[str]:
    """Yield sentences on how a column's numbers were read. Whole numbers have no `mark`."""
    notation, dressed = found.notation, found.dressed
    marks = {text: each.only_mark for text in dressed if (each := read_numeral(text))}
    text = next(filter(notation, dressed), None) if notation else None
    if text:
        unit = ""
        if notation == clock:
            unit = " in its last unit" if re.fullmatch(r"\d+:\d\d", text) else " seconds"
        elif notation == inches:
            unit = " inches"
        yield f"In {COLUMNS}, cells like {quoted(text)} read as {number(dressed[text], 9)}{unit}."
    elif any(re.search(r"\)|\d ?-", text) for text in marks):
        yield f"In {COLUMNS}, brackets or a minus sign at the end were read as negative."
    if {*marks.values()} - {mark or ".", None}:
        yield f"Both points and commas were read as decimal marks in {COLUMNS}."
    elif mark == ",":
        yield f"The comma was read as the decimal mark in {COLUMNS}."
    group = re.compile(rf"\d[{'.' if mark == ',' else ','}'’\s]\d{{3}}")
    if any(group.search(text) and marks[text] in (mark, None) for text in marks):
        yield f"Thousands marks were removed to read {COLUMNS} as numbers."
    if found.unit:
        scale = "; 12% counts as 12, not 0.12" if found.unit == "%" else ""
        yield f"The symbol {found.unit} was removed to read {COLUMNS} as numbers{scale}."


def on_dates(dates: Dates, order: str | None) -> Iterator[str]:
    if len(dates.proofs) > 1 and order != "year":
        yield f"The dates in {COLUMNS} mix day first and month first; check them."
    elif order:
        yield f"The dates in {COLUMNS} were read {order} first."
    if dates.facts["short"].any():
        years = dates.days(order or "day").astype("M8[Y]")
        span = " to ".join(map(str, dict.fromkeys((np.fmin.reduce(years), np.fmax.reduce(years)))))
        yield f"With two-digit years, the dates in {COLUMNS} were placed in {span}."
    if dates.zoned:
        yield f"The times in {COLUMNS} were converted to UTC."


def on_lost(column: Column, strays: np.ndarray | None, kind: str) -> Iterator[str]:
    """Yield sentences on the cells that count as missing. Among numbers, NA goes without saying."""
    unsaid = ("NA", "NaN", "nan") if kind == "number" else ()
    if said := [quoted(marker) for marker in column.markers if marker not in unsaid]:
        yield f"In {COLUMNS}, {listing(said)} counted as missing."
    if strays is None or not strays.any():
        return
    rows = np.flatnonzero(strays) + 1
    texts = first_cells(column.cells, strays, 4)
    shown = [f"{quoted(text)} in row {rows[at]:,}" for at, text in enumerate(texts)]
    if len(rows) > len(shown):
        shown.append(f"{len(rows) - len(shown):,} more")
    if len(rows) == 1:
        yield f"In {COLUMNS}, {shown[0]} is not a {kind}, so it counts as missing."
    else:
        yield (
            f"In {COLUMNS}, {len(rows):,} cells are not {kind}s, so they count as missing: "
            f"{listing(shown)}."
        )


def ask(doubt: Doubt, columns: list[str], options: ReadOptions) -> Question:
    """Return a doubt as a question, whose answers add to the options already chosen."""
    earlier = getattr(options, doubt.field)
    choices = tuple(
        ((*earlier, *((name, value) for name in columns)), label) for value, label in doubt.choices
    )
    text = f"In {listing(columns)}, {doubt.words}"
    return Question(text, doubt.field, choices, tuple(columns), kind=doubt.kind)


def ask_decimal(columns: list[str], example: str) -> Question:
    point, comma = (f"{value:g}" for value in (read_numeral(example) or (0, 0))[:2])
    return Question(
        f"In {listing(columns)}, {example} could mean {point} or {comma}. Choose the decimal mark.",
        "decimal",
        ((".", f"Point: {example} is {point}"), (",", f"Comma: {example} is {comma}")),
        tuple(columns),
    )


def ask_date_order(columns: list[str], example: str, meanings: dict[str, datetime]) -> Question:
    spelt = {order: f"{day.day} {day:%B %Y}" for order, day in meanings.items()}
    either = listing(dict.fromkeys(spelt.values()), "or")
    text = f"In {listing(columns)}, {example} could mean {either}."
    choices = ((order, f"{order.title()} first: {example} is {spelt[order]}") for order in spelt)
    return Question(f"{text} Choose the date order.", "date_order", (*choices,), tuple(columns))
