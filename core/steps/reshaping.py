"""Tables whose rows are not those of the table that they were made from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..errors import InputError
from ..limits import MAX_DESIGN_CELLS
from ..spelling import tidy
from ..tables import column_kind, open_questions, unique_names

SUMMARIES = {
    "mean": "Mean",
    "median": "Median",
    "sum": "Total",
    "std": "SD",
    "min": "Least",
    "max": "Greatest",
}


class Reshaped(NamedTuple):
    """This is a new table, with the model that it was most likely made for."""

    frame: pd.DataFrame
    target: str
    features: list[str]


def stack_columns(
    frame: pd.DataFrame, columns: Sequence[str], group: str = "Group", value: str = "Value"
) -> Reshaped:
    """Return a row for each filled cell of these columns, with the column's name as its group.

    The other columns are repeated. So is the row's number, which lets the intervals find out
    whether the values of one row belong together.
    """
    _check(frame, columns, fewest=2)
    others = [name for name in frame if name not in columns]
    if len(frame) * len(columns) * (len(others) + 3) > MAX_DESIGN_CELLS:
        raise InputError(f"The stacked table would have over {MAX_DESIGN_CELLS:,} cells.")
    names = [*others, tidy(group) or "Group", tidy(value) or "Value", "From row"]
    group, value, row = unique_names(names)[-3:]
    places = np.tile(np.arange(len(frame)), len(columns))
    long = frame[others].iloc[places].reset_index(drop=True)
    long[group] = pd.Categorical(np.repeat(columns, len(frame)), columns)
    long[value] = frame[[*columns]].to_numpy(float).ravel("F")
    if not any(column_kind(frame[n]) == "category" and frame[n].is_unique for n in others):
        long[row] = pd.Categorical([f"row {label + 1}" for label in frame.index]).take(places)
    return Reshaped(long.dropna(subset=value).reset_index(drop=True), value, [group])


def summarise(
    frame: pd.DataFrame, by: Sequence[str], columns: Sequence[str], summary: str = "mean"
) -> Reshaped:
    """Return a row for each group, with its size and a summary of its values in each column."""
    if not by:
        raise InputError("Choose the column that says which group a row is in.")
    columns = [name for name in columns if name not in by]
    _check(frame, columns, fewest=1)
    groups = frame.groupby([*by], observed=True, dropna=False)
    found = groups[columns].agg(summary).where(groups[columns].count() > 0)
    names = [*by, *(f"{SUMMARIES[summary]} {name}" for name in columns), "Group size"]
    names = unique_names(names)
    found = found.reset_index().set_axis(names[:-1], axis=1)
    found[names[-1]] = groups.size().to_numpy()
    target, *features = names[len(by) : -1]
    usable = [name for name in by if by[1:] or column_kind(frame[name]) == "number"]
    return Reshaped(found, target, features[:1] or usable[:1])


def _check(frame: pd.DataFrame, columns: Sequence[str], fewest: int) -> None:
    if len(columns) < fewest:
        raise InputError(f"Choose {fewest} or more columns of numbers.")
    for name in columns:
        if name not in frame or column_kind(frame[name]) != "number":
            raise InputError(open_questions(frame).get(name) or f"{name} does not hold numbers.")
