"""A column of text to numbers, each exactly the float nearest to what was written."""

import math
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...tables import CURRENCY, MISSING_LABELS, Numeral, is_missing_value, read_numeral
from ..grid import distinct, pick

_MISSING = pa.array(sorted(MISSING_LABELS))
_PLAIN = r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$"


@dataclass(frozen=True)
class Numbers:
    values: np.ndarray  # NaN where missing or unreadable
    strays: np.ndarray  # True where a cell is neither a number nor a missing marker
    unit: str = ""
    grouped: bool = False  # thousands marks were removed
    both_marks: bool = False


def read_numbers(name: str, cells: pa.ChunkedArray, mark: str, strict: bool) -> Numbers:
    """Unless `strict`, a cell that only the other mark can read, such as 2,5, is read by it."""
    values = np.concatenate([_plain_numbers(chunk, mark) for chunk in cells.chunks])
    strays = np.zeros(len(values), bool)
    unread = np.isnan(values)
    if np.count_nonzero(unread) == cells.null_count:
        return Numbers(values, strays)
    rest = np.flatnonzero(unread)
    texts, codes = distinct(pick(cells, rest))
    numerals = [read_numeral(text) for text in texts]
    unit = _column_unit(name, numerals, np.bincount(codes), values)
    read = np.array([_value(numeral, mark, strict, unit) for numeral in numerals])
    is_stray = [math.isnan(v) and not is_missing_value(t) for v, t in zip(read, texts, strict=True)]
    values[rest], strays[rest] = read[codes], np.array(is_stray)[codes]
    if unit == "%":
        bare = np.ones(len(values), bool)
        bare[rest] = np.array([not (numeral and numeral.unit) for numeral in numerals])[codes]
        doubtful = _might_be_fractions(values, bare)
        values[doubtful], strays[doubtful] = np.nan, True
    taken = [(t, n) for t, n, v in zip(texts, numerals, read, strict=True) if n and v == v]
    group = re.compile(rf"\d[{'.' if mark == ',' else ','}'’\s]\d{{3}}")
    return Numbers(
        values,
        strays,
        unit,
        any(group.search(text) and numeral.only_mark in (mark, None) for text, numeral in taken),
        any(numeral.only_mark not in (mark, None) for _, numeral in taken),
    )


def _might_be_fractions(values: np.ndarray, bare: np.ndarray) -> np.ndarray:
    """Beside 10% and 20%, a bare 0.3 could be 30% or 0.3%."""
    all_small = not (np.abs(values[bare]) > 1).any()
    return bare & (np.abs(values) > 0) & all_small


def _plain_numbers(chunk: pa.Array, mark: str) -> np.ndarray:
    """Numbers with no dressing, converted in bulk; NaN for every other cell."""
    chunk = chunk if mark == "." else _marks_swapped(chunk)
    for clean in (_unchanged, _without_missing, pc.ascii_trim_whitespace):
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


def _unchanged(chunk: pa.Array) -> pa.Array:
    return chunk


def _without_missing(chunk: pa.Array) -> pa.Array:
    return pc.if_else(pc.is_in(chunk, _MISSING), None, chunk)


def _floats(chunk: pa.Array) -> np.ndarray:
    return np.asarray(chunk.cast(pa.float64()).to_numpy(zero_copy_only=False))


def _column_unit(
    name: str, numerals: list[Numeral | None], counts: np.ndarray, plain: np.ndarray
) -> str:
    """The commonest symbol or unit, if it can stand for the bare numbers too."""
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
    """Whole numbers become integers, unless they were written like 3.0."""
    if any(mark in text or "e" in text.lower() for text in cells[:200].drop_null().to_pylist()):
        return values
    if not -(2**53) <= values.min(initial=0) <= values.max(initial=0) <= 2**53:
        return values
    whole = values.astype(np.int64)
    return whole if (whole == values).all() else values
