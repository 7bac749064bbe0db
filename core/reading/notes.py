"""The sentences that say what reading did, and the questions it leaves."""

from collections import defaultdict
from datetime import datetime

import numpy as np
import pyarrow as pa

from ..tables import ENCODINGS, SEPARATORS, Question, SetAside, quoted, read_numeral
from ..wording import counted, listing
from .grid import pick
from .values.date_columns import Dates
from .values.number_columns import Numbers


def on_text(separator: str, encoding: str, columns: int) -> list[str]:
    notes = []
    if separator != "," and columns > 1:
        notes.append(f"The file was read with {SEPARATORS[separator].lower()} between columns.")
    if encoding != "utf-8":
        notes.append(f"The text was read as {ENCODINGS[encoding]}.")
    return notes


def on_set_aside(rows: list[SetAside], line_word: str) -> list[str]:
    by_reason = defaultdict(list)
    for row in rows:
        by_reason[row.reason].append(row)
    notes = []
    for reason, (first, *more) in by_reason.items():
        note = f"{line_word.capitalize()} {first.line:,}, {quoted(first.text)}, was left out"
        others = listing(f"{row.line:,}" for row in more)
        also = f" So {f'were {line_word}s' if more[1:] else f'was {line_word}'} {others}."
        notes.append(f"{note} because {reason}.{also if more else ''}")
    return notes


def on_numbers(columns: dict[str, Numbers], marks: dict[str, str]) -> list[str]:
    notes = []
    if commas := [name for name, mark in marks.items() if mark == ","]:
        where = "" if len(commas) == len(marks) else f" in {listing(commas)}"
        notes.append(f"The comma was read as the decimal mark{where}.")
    if both := [name for name, column in columns.items() if column.both_marks]:
        notes.append(f"Both points and commas were read as decimal marks in {listing(both)}.")
    if grouped := [name for name, column in columns.items() if column.grouped]:
        notes.append(f"Thousands marks were removed to read {listing(grouped)} as numbers.")
    for unit in dict.fromkeys(column.unit for column in columns.values() if column.unit):
        names = listing(name for name, column in columns.items() if column.unit == unit)
        scale = "; 12% counts as 12, not 0.12" if unit == "%" else ""
        notes.append(f"The symbol {unit} was removed to read {names} as numbers{scale}.")
    return notes


def on_strays(name: str, cells: pa.ChunkedArray, strays: np.ndarray, kind: str) -> list[str]:
    rows = np.flatnonzero(strays)
    if not len(rows):
        return []
    texts = pick(cells, rows[:4]).to_pylist()
    shown = [f"{quoted(text)} in row {row + 1:,}" for text, row in zip(texts, rows, strict=False)]
    if len(rows) == 1:
        return [f"In {name}, {shown[0]} is not a {kind}, so it counts as missing."]
    shown += [f"{len(rows) - len(shown):,} more"] if len(rows) > len(shown) else []
    return [
        f"In {name}, {counted(len(rows), 'cell')} are not {kind}s, so they count as missing: "
        f"{listing(shown)}."
    ]


def on_dates(name: str, dates: Dates, order: str | None) -> list[str]:
    notes = []
    if len(dates.proofs) > 1 and order != "year":
        notes.append(f"The dates in {name} mix day first and month first; check them.")
    elif order:
        notes.append(f"The dates in {name} were read {order} first.")
    short = any(date and date.short_year for date in dates.readings)
    if short and (years := sorted({day.year for day in dates.days(order or "day") if day})):
        span = " to ".join(map(str, dict.fromkeys((years[0], years[-1]))))
        notes.append(f"With two-digit years, the dates in {name} were placed in {span}.")
    if dates.zoned:
        notes.append(f"The times in {name} were converted to UTC.")
    return notes


def ask_decimal(columns: list[str], example: str) -> Question:
    numeral = read_numeral(example)
    assert numeral is not None
    point, comma = f"{numeral.point:g}", f"{numeral.comma:g}"
    return Question(
        f"In {listing(columns)}, {example} could mean {point} or {comma}. Choose the decimal mark.",
        "decimal",
        ((".", f"Point: {example} is {point}"), (",", f"Comma: {example} is {comma}")),
        tuple(columns),
    )


def ask_date_order(columns: list[str], example: str, meanings: dict[str, datetime]) -> Question:
    spelt = {order: f"{day.day} {day:%B %Y}" for order, day in meanings.items()}
    example, either = example.strip(), listing(dict.fromkeys(spelt.values()), "or")
    return Question(
        f"In {listing(columns)}, {example} could mean {either}. Choose the date order.",
        "date_order",
        tuple(
            (order, f"{order.title()} first: {example} is {day}") for order, day in spelt.items()
        ),
        tuple(columns),
    )
