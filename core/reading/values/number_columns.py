"""A column of text to numbers, each exactly the float nearest to what was written."""

import math
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...spelling import tidy
from ...tables import (
    CURRENCY,
    MISSING_LABELS,
    STORED_NUMBER,
    Numeral,
    is_missing_value,
    read_numeral,
)
from ..grid import distinct, pick, without_cells
from .column import Column
from .notations import CHOSEN, PLAIN, Notation, notation_of

_without_missing = partial(without_cells, texts=MISSING_LABELS)
_PLAIN = r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$"


@dataclass(frozen=True)
class Numbers:
    values: np.ndarray  # NaN where missing or unreadable
    strays: np.ndarray  # True where a cell is neither a number nor a missing marker
    notation: Notation | None
    unit: str = ""
    dressed: dict[str, float] = field(default_factory=dict)  # cells that are no plain numerals


def read_numbers(column: Column, mark: str, strict: bool) -> Numbers:
    """Return a column's numbers as this decimal mark gives them.

    Unless `strict`, a cell that only the other mark can read, such as 2,5, is read by that.
    """
    values = np.concatenate([_plain_numbers(chunk, mark) for chunk in column.cells.chunks])
    notation = CHOSEN.get(column.chosen or "") or notation_of(column.sample)
    found = Numbers(values, np.zeros(len(values), bool), notation)
    if np.count_nonzero(np.isnan(values)) != column.cells.null_count:
        found = _with_the_rest(column, found, mark, strict)
    for text in column.missing or ():
        if numeral := read_numeral(text):
            is_code = values == numeral.value(numeral.only_mark or mark)
            column.markers += (text,) if is_code.any() else ()
            values[is_code] = np.nan
    return replace(found, values=_compact(values))


def _with_the_rest(column: Column, found: Numbers, mark: str, strict: bool) -> Numbers:
    """Return the numbers with the cells added that could not be read in bulk."""
    values, notation, bare = found.values, found.notation, np.ones(len(found.values), bool)
    rest = np.flatnonzero(np.isnan(values))
    texts, codes = distinct(pick(column.cells, rest))
    numerals = [(notation and notation(text)) or read_numeral(text) for text in texts]
    unit = _column_unit(column.name, numerals, np.bincount(codes), values)
    read = np.array([_value(numeral, mark, strict, unit) for numeral in numerals])
    unread = [*compress(texts, np.isnan(read))]
    markers = {t for t in unread if is_missing_value(t) or tidy(t) in (column.missing or ())}
    column.markers = tuple(sorted({*map(tidy, markers)} - {""}))
    lowest, highest = PLAIN.get(notation, (-np.inf, np.inf))
    doubtful = (values < lowest) | (values > highest)
    values[rest] = read[codes]
    found.strays[rest] = (np.isnan(read) & [text not in markers for text in texts])[codes]
    if unit == "%":
        bare[rest] = np.array([not (numeral and numeral.unit) for numeral in numerals])[codes]
        doubtful = _might_be_fractions(values, bare)
    values[doubtful], found.strays[doubtful] = np.nan, True
    dressed = {tidy(texts[at]): read[at] for at in np.flatnonzero(~np.isnan(read))[:10_000]}
    return replace(found, unit=unit, dressed=dressed)


def _compact(values: np.ndarray) -> np.ndarray:
    """Return a long column in a smaller type, if that holds it exactly.

    A large table of small answers must not hold its text and its full numbers at once.
    """
    if len(values) > 10_000 and not (np.abs(values[:64]) > 99).any():
        for dtype in (np.int8, np.float16):
            with np.errstate(all="ignore"):
                parts = values[:64], values  # a glance at the first few rules out most columns
                if all(np.array_equal(part.astype(dtype), part, equal_nan=True) for part in parts):
                    return values.astype(dtype)
    return values


def _might_be_fractions(values: np.ndarray, bare: np.ndarray) -> np.ndarray:
    """Return which bare values are unclear among percentages, as 0.3 could be 30% or 0.3%."""
    all_small = not (np.abs(values[bare]) > 1).any()
    return bare & (np.abs(values) > 0) & all_small


def _plain_numbers(chunk: pa.Array, mark: str) -> np.ndarray:
    """Return the plain numbers, converted in bulk, with NaN for every other cell."""
    chunk = chunk if mark == "." else _marks_swapped(chunk)
    unmarked = partial(pc.utf8_rtrim, characters=STORED_NUMBER if mark == "." else "")
    for clean in (lambda cells: cells, _without_missing, pc.ascii_trim_whitespace, unmarked):
        chunk = clean(chunk)
        with suppress(pa.ArrowInvalid):
            chunk[:200].cast(pa.float64())  # failing on many cells of a chunk is slow
            return _floats(chunk)
    return _floats(pc.if_else(pc.match_substring_regex(chunk, _PLAIN), chunk, None))


def _marks_swapped(chunk: pa.Array) -> pa.Array:
    valid, ends, letters = chunk.buffers()
    swapped = pa.py_buffer(bytes(letters or b"").translate(bytes.maketrans(b",.", b".,")))
    return pa.Array.from_buffers(
        pa.string(), len(chunk), [valid, ends, swapped], offset=chunk.offset
    )


def _floats(chunk: pa.Array) -> np.ndarray:
    return np.asarray(chunk.cast(pa.float64()).to_numpy(zero_copy_only=False))


def _column_unit(
    name: str, numerals: list[Numeral | None], counts: np.ndarray, plain: np.ndarray
) -> str:
    """Return the commonest symbol or unit, if it can stand for the bare numbers too."""
    units = Counter[str]()
    for numeral, count in zip(numerals, counts, strict=True):
        if numeral:
            units[numeral.unit] += count
    bare = units.pop("", 0) + np.count_nonzero(~np.isnan(plain))
    if not units:
        return ""
    unit, count = units.most_common(1)[0]
    if count >= bare or CURRENCY.fullmatch(unit) or unit in re.split(r"[\s_()\[\]]", name):
        return unit
    # 12% among 15 and 9 is 12; among 0.15 and 0.09 it is anyone's guess.
    return unit if unit == "%" and (np.abs(plain) > 1).any() else ""


def _value(numeral: Numeral | None, mark: str, strict: bool, unit: str) -> float:
    if numeral is None or numeral.unit not in ("", unit):
        return math.nan
    return numeral.value(mark if strict else numeral.only_mark or mark)


def as_written(values: np.ndarray, cells: pa.ChunkedArray, mark: str) -> np.ndarray:
    """Return whole numbers as integers, unless they were written like 3.0."""
    if any(mark in text or "e" in text.lower() for text in cells[:200].drop_null().to_pylist()):
        return values.astype(np.float16) if values.dtype == np.int8 else values
    lowest, highest = float(values.min(initial=0)), float(values.max(initial=0))
    if values.dtype == np.int8 or not -(2**53) <= lowest <= highest <= 2**53:
        return values
    whole = values.astype(np.int64)
    return whole if (whole == values).all() else values
