"""Cells such as 2.1 ± 0.1, parted into a column of values and a column of error bars."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import pyarrow as pa

from ...tables import (
    CATEGORY_TYPES,
    Note,
    ReadOptions,
    Weight,
    is_missing_value,
    read_numeral,
    unique_names,
)
from ..grid import distinct

if TYPE_CHECKING:
    from .layout import Layout

_SIGN = re.compile(r"±|\+ ?/ ?[-−–]|\+[-−–]")
_IN_BRACKETS = re.compile(
    r"\((?P<pair>[^()]+)\) ?(?:(?:[eE]|[×x*] ?10\^)(?P<power>[-+−]?\d+))?(.*)"
)
_LOOKED_AT = 200


class Measured(NamedTuple):
    value: str
    bar: str
    is_relative: bool  # the bar is a percentage of the value


def measured(text: str) -> Measured | None:
    """Return the two numbers of the likes of 2.1 ± 0.1 cm, 2.1 ± 5% or (2.1 ± 0.1)e-3."""
    if not _SIGN.search(text):
        return None
    power = unit = ""
    if whole := _IN_BRACKETS.fullmatch(text.strip()):
        text, power, unit = whole["pair"], f"e{whole['power']}" if whole["power"] else "", whole[3]
    parts = [f"{part.strip()}{power}{unit}" for part in _SIGN.split(text)]
    if len(parts) != 2 or not (
        (value := read_numeral(parts[0])) and (bar := read_numeral(parts[1]))
    ):
        return None
    is_relative = bar.unit == "%" and value.unit != "%"
    if value.unit and bar.unit not in ("", value.unit) and not is_relative:
        return None  # as in 2.1 m ± 5 mm
    return Measured(parts[0], parts[1], is_relative)


def with_bars_apart(layout: "Layout", options: ReadOptions) -> "Layout":
    """Return the layout with each such column parted, unless the user wants it as categories."""
    chosen = dict(options.column_types)
    names, headings, columns, notes = list[str](), list[str](), [], []
    for name, heading, cells in zip(
        layout.names, layout.headings, layout.body.columns, strict=True
    ):
        parted = None if chosen.get(name) in CATEGORY_TYPES else _parted(cells)
        names, headings = [*names, name], [*headings, heading]
        if parted is None:
            columns.append(cells)
            continue
        values, bars, is_relative = parted
        own = unique_names([*layout.names, f"{name} ±{' (%)' if is_relative else ''}"])[-1]
        names, headings, columns = [*names, own], [*headings, own], [*columns, values, bars]
        said = f"The cells of {name} hold error bars too, which are now the column {own}."
        notes.append(Note(said, Weight.CHANGED))
    if not notes:
        return layout
    table = pa.table(columns, [*map(str, range(len(columns)))])
    body, notes = replace(layout.body, cells=table), [*layout.notes, *notes]
    return replace(layout, names=names, headings=headings, body=body, notes=notes)


def _parted(cells: pa.ChunkedArray) -> tuple[pa.Array, pa.Array, bool] | None:
    """Return the values, the bars and whether those are relative, if most cells have both."""
    first = cells[:_LOOKED_AT].drop_null().to_pylist()
    if not _SIGN.search("\n".join(first)):
        return None
    filled = [text for text in first if not is_missing_value(text)]
    if 2 * sum(measured(text) is not None for text in filled) < len(filled):
        return None
    texts, codes = distinct(cells)
    pairs = [measured(text) for text in texts]
    if len(kinds := {pair.is_relative for pair in pairs if pair}) != 1:
        return None
    values = [pair.value if pair else text or None for pair, text in zip(pairs, texts, strict=True)]
    bars = [pair and pair.bar for pair in pairs]
    values, bars = (pa.array(each, pa.string()).take(codes) for each in (values, bars))
    return values, bars, kinds.pop()
