"""A frequency table, in which a row stands for several."""

import math
import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Indices
from ..errors import InputError
from ..limits import MAX_DESIGN_CELLS
from ..tables import column_kind
from .rows import named_rows

_COUNT_NAME = re.compile(r"(?i)(.*[\W_])?(counts?|freq(uency)?|n|num(ber)?|cases|tally)([\W_].*)?")
_MOST_COLUMNS, _MOST_ROWS = 9, 20_000


class Tally(NamedTuple):
    column: str
    is_named: bool  # as a count is
    outcomes: tuple[str, ...]  # the other columns that have two values


def repeats(column: pd.Series, n_columns: int) -> Indices:
    """Each row's position, as many times as the column says."""
    counts = column.name
    if column_kind(column) != "number":
        raise InputError(f"{counts} does not hold numbers, so it cannot count rows.")
    if (unfit := ~_are_counts(column)).any():
        raise InputError(
            f"{counts} is no whole number from 0 up in {named_rows(column.index[unfit])}."
        )
    if not 0 < (total := column.astype(float).sum()) * n_columns <= MAX_DESIGN_CELLS:
        raise InputError(
            f"{counts} adds up to {total:,.0f} rows. For this model that must be from 1 "
            f"to {MAX_DESIGN_CELLS // n_columns:,}."
        )
    return np.repeat(np.arange(len(column)), column.to_numpy(int))


def find_tally(frame: pd.DataFrame) -> Tally | None:
    """Whole numbers beside columns that list most combinations of their values, each once."""
    if not 2 < frame.shape[1] <= _MOST_COLUMNS or not 3 < len(frame) <= _MOST_ROWS:
        return None
    sizes, found = frame.nunique(), []
    labels = [name for name in frame if sizes[name] == len(frame) and _only_names_rows(frame[name])]
    for name, column in frame.items():
        others = [other for other in frame if other not in (name, *labels) and sizes[other] > 1]
        combinations = math.prod(float(sizes[other]) for other in others)
        is_crossed = len(others) > 1 and 2 * len(frame) > combinations
        is_whole = column_kind(column) == "number" and _are_counts(column).all()
        if is_crossed and is_whole and sizes[name] > 2 and not frame.duplicated(others).any():
            outcomes = tuple(other for other in others if sizes[other] == 2)
            if (is_named := bool(_COUNT_NAME.fullmatch(str(name)))) or outcomes:
                found.append(Tally(name, is_named, outcomes))
    return max(reversed(found), key=lambda tally: tally.is_named, default=None)


def _only_names_rows(column: pd.Series) -> bool:
    kind = column_kind(column)
    return kind == "category" or (kind == "number" and bool((column.diff()[1:] == 1).all()))


def _are_counts(column: pd.Series) -> np.ndarray:
    values = column.to_numpy(float, na_value=np.nan)
    return np.isfinite(values) & (values >= 0) & (values == np.floor(values))
