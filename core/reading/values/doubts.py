"""Columns that read as numbers, but could as well be read another way."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from ...spelling import tidy
from ...tables import explains_gap, quoted
from ...wording import listing, number
from ..grid import first_cells
from .column import Column, Doubt
from .notations import CHOSEN, abbreviated, clock
from .number_columns import Numbers

_MISSING_CODE = re.compile(r"-9|-?(9+[789]|888+|777+)(\.9+)?")
_PART_OF_DATE = re.compile(
    r"(?i)(year|month|week|day|hour|min(ute)?|sec(ond)?)s?|yy|mm?|mo|dd?|hh?"
)
_TIME_OF_DAY = re.compile(r"([01]?\d|2[0-4]):\d\d|([01]\d|2[0-4]):\d\d:\d\d")


def _ask(text: str, words: str, **choices: str) -> Doubt:
    """Each keyword is one of COLUMN_TYPES, with what the cell would then be."""
    choices["category"] = "A category, like the other values"
    return Doubt(f"{quoted(text)} {words}. What is it?", tuple(choices.items()))


def _as(kind: str, text: str) -> str:
    numeral = CHOSEN[kind](text)
    return number(numeral.value(numeral.only_mark or "."), 9) if numeral else ""


def doubts_about(column: Column, found: Numbers, may_list: bool) -> Iterator[Doubt]:
    """`may_list` says whether the rest of the file leaves room for 1,2 to be two answers."""
    if not column.chosen:
        yield from _odd_cells(column, found)
        yield from _padding(column)
        yield from _lists(column.sample if may_list else [])
    if column.missing is None:
        yield from _codes(found.values, column.markers)


def _odd_cells(column: Column, found: Numbers) -> Iterator[Doubt]:
    kinds, notation = set(column.sample), found.notation
    strays = Counter(map(tidy, first_cells(column.cells, found.strays, 1000)))
    is_coded = len(kinds) <= min(len(column.sample) / 2, 25)
    dashed = [text for text in found.dressed if text[-1] in "-–+" and _as("unsigned", text)]
    if dashed and (2 * len(dashed) > len(kinds) or all(text[:-1].isdecimal() for text in dashed)):
        size = _as("unsigned", dashed[0])
        yield _ask(dashed[0], "could open a band, or be negative", unsigned=size, number=f"−{size}")
    for text in [*strays, *column.markers][:100]:
        if _as("zero", text) and (is_coded or text != "None"):  # Python writes None for a gap
            yield _ask(text, "stands among numbers", zero="0", number="Missing")
        if size := _as("limit", text):
            half = {"half_limit": f"Half the limit: {_as('half_limit', text)}"}
            choices = (half if text[0] in "<≤" else {}) | {"limit": f"The limit: {size}"}
            yield _ask(text, "is a limit, whose loss would bias a fit", **choices, number="Missing")
        if (size := _as("unflagged", text)) and not found.unit:
            yield _ask(text, "has a flag after its number", unflagged=size, number="Missing")
        if is_coded and strays[text] > 1 and not explains_gap(text):
            yield _ask(text, "stands among a few repeated numbers", number="Missing")
    is_time = notation == clock and all(map(_TIME_OF_DAY.fullmatch, found.dressed))
    if found.dressed and (is_time or (notation == abbreviated and is_coded)):
        text, value = next(iter(found.dressed.items()))
        size = number(value, 9) + ", counted in its last unit" * is_time
        yield _ask(text, "could be an amount or a label", number=size)


def _padding(column: Column) -> Iterator[Doubt]:
    """Two values fit alike either way, and the parts of a date are padded by custom."""
    kinds = set(column.sample) - set(column.markers)
    padded = [text for text in column.sample if text[0] == "0" and len(text) > 1]
    is_code = len(kinds) > 2 or any(len(text) > 2 for text in padded)
    if (
        padded
        and is_code
        and "".join(kinds).isdecimal()
        and not _PART_OF_DATE.fullmatch(column.name)
    ):
        yield _ask(padded[0], "starts with 0, as a code does", number=f"{int(padded[0]):,}")


def _lists(sample: list[str]) -> Iterator[Doubt]:
    """`1,2` among 1, 2 and 3 may be two ticks, if every such cell names codes in order."""
    lists = sorted((text.split(",") for text in sample if "," in text), key=len)
    codes = [[int(part) for part in parts if re.fullmatch(r" ?1?\d", part)] for parts in lists]
    are_ticks = all(
        len(a) == len(b) and b == sorted({*b} - {0}) for a, b in zip(lists, codes, strict=True)
    )
    if lists and are_ticks and {*lists[0]} & {*sample} and "." not in "".join(sample):
        yield _ask(",".join(lists[0]), "could be several answers", number=".".join(lists[0]))


def _codes(rest: np.ndarray, markers: tuple[str, ...]) -> Iterator[Doubt]:
    """−999 far from the rest of its column, or alone below zero."""
    codes = {}
    for end in (np.fmin, np.fmax):
        while len(rest) and _MISSING_CODE.fullmatch(
            text := f"{(value := float(end.reduce(rest))):.9g}"
        ):
            rest, codes[text] = rest[rest != value], value
    if not codes or np.count_nonzero(np.isfinite(rest)) < 3:
        return
    low, high = float(np.nanmin(rest)), float(np.nanmax(rest))
    near = max(low - 2 * (high - low), 0 if low >= 0 else -np.inf), high + 2 * (high - low)
    if high > low and (far := [text for text in codes if not near[0] <= codes[text] <= near[1]]):
        choices = ((*markers, *far), "It means missing"), (markers, "It is a value")
        shown = listing(far, "or").replace("-", "−")
        yield Doubt(f"{shown} lies far from the other values. Is it a code?", choices, "missing")
