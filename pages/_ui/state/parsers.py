"""How the settings' texts are read. Each parser raises one of UNFIT for text that will not do."""

import math
from collections.abc import Callable
from datetime import datetime

import pandas as pd

from core.demos import Point
from core.tables import parse_json

from .setting import Choices, N

EARLIEST, LATEST = datetime(1000, 1, 1), datetime(9999, 1, 1)


def boolean(text: str) -> bool:
    return ["false", "true", "0", "1", "off", "on"].index(text.lower()) % 2 == 1


def within(lowest: N, highest: N) -> Callable[[str], N]:
    """Return a parser for a number in this range, of the type of its ends."""

    def parse(text: str) -> N:
        value = type(lowest)(text)
        if not lowest <= value <= highest:
            raise ValueError(text)
        return value

    return parse


def moment(text: str) -> pd.Timestamp:
    """Read an ISO date, with or without a time of day."""
    found = datetime.fromisoformat(text).replace(tzinfo=None)
    if not EARLIEST <= found <= LATEST:
        raise ValueError(text)
    return pd.Timestamp(found)


def two_numbers(text: str) -> Point:
    """Read two finite numbers with a comma between."""
    first, second = map(float, text.split(","))
    if not (math.isfinite(first) and math.isfinite(second)):
        raise ValueError(text)
    return first, second


def moved_points(text: str) -> dict[int, Point | None]:
    """Read changes such as `3:10,12.5;7:`, which puts point 3 at (10, 12.5) and deletes point 7."""
    items = (item.split(":") for item in text.split(";"))
    return {int(number): two_numbers(place) if place else None for number, place in items}


def two_columns(text: str) -> tuple[str, str]:
    """Read two different names. They are JSON, since a column's name may hold any separator."""
    match parse_json(text):
        case [str(first), str(second)] if first != second:
            return first, second
    raise ValueError(text)


def checked_choices(found: object) -> Choices:
    """Return what was read from JSON, if it has the shape of choices."""
    if isinstance(found, dict) and all(
        isinstance(texts, list) and all(isinstance(text, str) for text in texts)
        for texts in found.values()
    ):
        return found
    raise ValueError(found)


def shelf(text: str) -> Choices:
    return checked_choices(parse_json(text))


def kept_model(text: str) -> tuple[str, Choices, tuple[str, str] | None]:
    """Read a model's name, its choices, and the column and level of its group if it has one."""
    match parse_json(text):
        case [str(name), model]:
            return name[:80], checked_choices(model), None
        case [str(name), model, [str(column), str(level)]]:
            return name[:80], checked_choices(model), (column, level)
    raise ValueError(text)


def carried_theta(text: str) -> tuple[int, tuple[float, ...], list[str]]:
    """Read a step of a descent, its coefficients, and the terms that they belong to."""
    match parse_json(text):
        case [int(step), list(values), list(terms)]:
            if all(type(each) in (int, float) and abs(each) < 1e100 for each in values):
                return step, tuple(map(float, values)), terms
    raise ValueError(text)


def slip(text: str) -> tuple[str, Choices, dict[str, str]]:
    """Read a slip's words, the choices that it replaced, and the marks of those that it made."""
    match parse_json(text):
        case [str(words), dict(before), dict(marks)]:
            return words, checked_choices(before), marks
    raise ValueError(text)
