"""Ranges such as 3-5, which a spreadsheet turned into dates as they were typed."""

import re
from itertools import pairwise

import pyarrow as pa

from ...spelling import narrow
from ...tables import COLUMNS, is_missing_value, quoted, read_date
from ..grid import distinct
from .column import Column, Doubt

_KIND = "ranges"
_MOST_RANGES = 25
_PAIR = re.compile(r"(\d{1,3}) ?(?:[-–/:]|to) ?(\d{1,4})")
_OPEN_RANGE = re.compile(r"(?i)([<>≤≥]=?|under|over|less than|more than) ?\d+|\d+ ?(\+|or more)")


def look_for_ranges(column: Column) -> None:
    """Choose the type `ranges` for a column of dates that can only be that, or leave a doubt.

    The sign is a few dates that repeat, and that fit between the ranges which stayed as typed.
    """
    texts = {narrow(text) for text in column.sample if not is_missing_value(text)}
    if len(texts) > min(_MOST_RANGES, len(column.sample) / 1.5):
        return
    turned = _turned(texts)
    typed = sorted(text for text in texts if _PAIR.fullmatch(text) or _OPEN_RANGE.fullmatch(text))
    pairs = [(int(pair[1]), int(pair[2])) for pair in map(_PAIR.fullmatch, typed) if pair]
    spans = sorted([*turned.values(), *pairs])
    if not turned or any(read_date(text) for text in texts - turned.keys()):
        return
    steps = [later[0] - span[1] for span, later in pairwise(spans)]
    are_apart = all(low < high for low, high in spans) and all(step >= 0 for step in steps)
    are_joined = len(steps) > 1 and all(step <= 1 for step in steps)
    if are_apart and (typed or are_joined):
        text, (low, high) = min(turned.items())
        column.chosen = "ranges"
        column.say(
            f"In {COLUMNS}, a spreadsheet seems to have turned ranges into dates. They were read "
            f"as categories, with {quoted(text)} as {low}-{high}.",
            kind=_KIND,
        )
    elif typed:
        words = f"{quoted(typed[0])} stands among dates. Did a spreadsheet make those from labels?"
        choices = ("category", "Yes: they are categories"), ("date", "No: they are dates")
        column.doubt = Doubt(words, choices, kind=_KIND)


def as_ranges(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return the cells with each date written as the range that it came from."""
    texts, codes = distinct(cells)
    written = {text: f"{low}-{high}" for text, (low, high) in _turned({*texts}).items()}
    restored = pa.array([written.get(text, text) or None for text in texts], pa.string())
    return pa.chunked_array([restored.take(codes)])


def _turned(texts: set[str]) -> dict[str, tuple[int, int]]:
    """Return the range that each date would have been made from.

    A spreadsheet turns 3-5 into a day of the year in which it is typed, and 10-49 into October
    1949.
    """
    dates = {
        text: date.value(date.only_order or "day") for text in texts if (date := read_date(text))
    }
    days = {text: day for text, day in dates.items() if day and not (day.hour or day.minute)}
    years = [day.year for day in days.values()]
    usual = {day.year for day in days.values() if day.day > 1 or years.count(day.year) > 1}
    if len(usual) > 1:
        return {}
    ranges = {}
    for text, day in days.items():
        if day.year in usual:
            ranges[text] = min(day.month, day.day), max(day.month, day.day)
        else:
            ranges[text] = day.month, day.year % 100
    return ranges
