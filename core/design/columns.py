"""A frame's column as numbers, dates or categories, however pandas happens to hold it."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import InputError
from ..tables import open_questions, quoted, read_numeral
from ..wording import listing

_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal")
_DATES = ("date", "datetime", "datetime64")
_MOST_CODES = 10  # "1", "2", "3" as text are categories; more than this are numbers gone wrong
_STARTS_AS_A_VALUE = re.compile(
    r"(?i)\W{0,2}\d|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W{1,2}\d"
)
_BAND = re.compile(r"\d to | or more$")  # which is meant as a category
_ROUNDING = 1e-13


def column_of(frame: pd.DataFrame, name: str) -> pd.Series:
    if name not in frame.columns:
        raise InputError(f"There is no column {name}. The columns are {listing(frame.columns)}.")
    if question := open_questions(frame).get(name):
        raise InputError(question)
    column = frame[name]
    if isinstance(column, pd.DataFrame):
        raise InputError(f"More than one column is called {name}. Give each its own name.")
    if column.dtype.kind == "m":
        raise InputError(f"{name} holds durations. Give them a unit, as .dt.total_seconds() does.")
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.to_timestamp()
    if column.dtype == object or isinstance(column.dtype, pd.ArrowDtype):
        held = pd.api.types.infer_dtype(column, skipna=True)
        if held in _NUMBERS:
            return pd.to_numeric(column).astype(float)
        if held in _DATES:
            return pd.to_datetime(column.astype(object))
    return column


def refuse_numbers_as_text(name: str, column: pd.Series) -> None:
    """Refuse a column of text that is mostly numbers.

    One "?" makes pandas read a column as text, and each number would become a category.
    """
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.CategoricalDtype):
        return
    values = pd.Series(column.head(10_000).unique()).astype(str)
    is_number = pd.to_numeric(values, errors="coerce").notna()
    if is_number.sum() > max(_MOST_CODES, len(values) / 2):
        words = values[~is_number]
        strays = f", with {listing(words, most=3)} among them" if len(words) else ""
        raise InputError(
            f"{name} holds numbers stored as text{strays}. Read the file with read_table, or make "
            "the column numeric, or a Categorical if these are codes."
        )


def on_unread_text(name: str, cells: Sequence[str]) -> str:
    """Return advice on categories that look as if they were meant to be numbers or dates."""
    some = cells[:200]
    meant = [cell for cell in some if _STARTS_AS_A_VALUE.match(cell) and not _BAND.search(cell)]
    unread = [cell for cell in some if not read_numeral(cell)]
    if not unread or 2 * len(meant) <= len(some):
        return ""
    return (
        f"{name} has cells such as {listing(map(quoted, unread[:2]))}, which are neither numbers "
        "nor dates. To use it as a quantity, rewrite them, or change the column’s type."
    )


def without_rounding_noise(values: Floats) -> Floats:
    """Return the values, made equal if they differ by rounding alone.

    0.1 + 0.2 beside 0.3 is a constant, and scaling must not blow the difference up.
    """
    if not len(values):
        return values
    tolerance = _ROUNDING * abs(values[0])
    if any(np.abs(some - values[0]).max() > tolerance for some in (values[:64], values)):
        return values
    return (
        values
        if np.all(values % 1 == 0) and abs(values[0]) < 2**53
        else np.full_like(values, values[0])
    )
