"""Recognising a frequency table, in which a row stands for several cases."""

import math
import re
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from .columns import column_kind

_COUNT_NAME = re.compile(r"(?i)(.*[\W_])?(counts?|freq(uency)?|n|num(ber)?|cases|tally)([\W_].*)?")
_FREQUENCY_NAME = re.compile(r"(?i)fre?q(s|uency|uencies)?\.?( ?\(f\))?")
_LIST_NAMES = ({"x", "y"}, {"x"}, {"l1", "l2"})  # as a calculator or a textbook heads them
_MOST_COLUMNS, _MOST_ROWS, _MOST_LISTED = 12, 20_000, 60
_MOST_CROSSED, _LOWEST_PITCH = 8, 50


class Tally(NamedTuple):
    """A tally is a column that may say how many cases each row stands for.

    A possible one is asked about, and a likely one is used if it has no other part in the model. A
    certain one is also given no other part in the starting model.
    """

    column: str
    belief: Literal["possible", "likely", "certain"]
    outcomes: tuple[str, ...]  # the other columns that have two values
    shares: tuple[str, ...]  # columns that only restate it, as percentages or running totals


def find_tally(frame: pd.DataFrame) -> Tally | None:
    """Return the column that says how many cases each row stands for, if one seems to."""
    if not 2 <= frame.shape[1] <= _MOST_COLUMNS or not 3 < len(frame) <= _MOST_ROWS:
        return None
    sizes = frame.nunique()
    varied = frame[[name for name in frame if sizes[name] > 1]]
    whole = [n for n in varied if column_kind(frame[n]) == "number" and are_counts(frame[n]).all()]
    found = [tally for name in reversed(whole) if (tally := _tally_in(varied, name, sizes))]
    beliefs = ("possible", "likely", "certain")
    return max(found, key=lambda tally: beliefs.index(tally.belief), default=None)


def are_counts(column: pd.Series) -> np.ndarray:
    """Return whether each value is a whole number from 0 up."""
    values = column.to_numpy(float, na_value=np.nan)
    return np.isfinite(values) & (values >= 0) & (values == np.floor(values))


def _tally_in(frame: pd.DataFrame, name: str, sizes: pd.Series) -> Tally | None:
    shares = _shares_of(frame, name, sizes)
    others = [other for other in frame if other not in (name, *shares)]
    factors = [n for n in others if sizes[n] < len(frame) or not _only_names_rows(frame[n])]
    outcomes = tuple(other for other in factors if sizes[other] == 2)
    is_named, is_frequency = _COUNT_NAME.fullmatch(name), _FREQUENCY_NAME.fullmatch(name)
    if {other.lower() for other in others} in _LIST_NAMES and name.lower() not in ("x", "y"):
        if is_frequency and len(others) == 2:
            return Tally(name, "certain", outcomes, shares)
        if len(others) == 2 and name.lower() in ("f", "n", "count", "counts", "l3"):
            return Tally(name, "possible", outcomes, shares)
    if _is_crossed(frame, factors, sizes) and (sizes[name] > 2 or is_frequency or shares):
        if is_named:
            return Tally(name, "certain" if shares else "likely", outcomes, shares)
        if outcomes:
            return Tally(name, "possible", outcomes, shares)
    if (is_frequency or (is_named and shares)) and _is_listed(frame, name, others):
        is_proved = shares or _is_too_rough_for_a_pitch(frame[name])
        return Tally(name, "possible", outcomes, shares) if is_proved else None
    return None


def _is_crossed(frame: pd.DataFrame, factors: list[str], sizes: pd.Series) -> bool:
    """Return whether these columns list most combinations of their values, each once."""
    combinations = math.prod(float(sizes[name]) for name in factors)
    return (
        1 < len(factors) <= _MOST_CROSSED
        and 2 * len(frame) > combinations
        and not frame.duplicated(factors).any()
    )


def _is_listed(frame: pd.DataFrame, name: str, others: list[str]) -> bool:
    """Return whether a short list of values, or of pairs of them, comes before this column."""
    place = frame.columns.get_loc
    return (
        len(frame) <= _MOST_LISTED
        and 1 <= len(others) <= 2
        and all(place(other) < place(name) for other in others)
        and not any(column_kind(frame[n]) != "number" and frame[n].is_unique for n in others)
        and not frame.duplicated(others).any()
    )


def _is_too_rough_for_a_pitch(column: pd.Series) -> bool:
    """Return whether a “frequency” cannot be in hertz, being neither large nor in steady order."""
    is_steady = column.is_monotonic_increasing or column.is_monotonic_decreasing
    return column.min() < _LOWEST_PITCH and not is_steady


def _shares_of(frame: pd.DataFrame, name: str, sizes: pd.Series) -> tuple[str, ...]:
    """Return the columns that restate the counts as shares or as running totals."""
    counts = frame[name].astype(float)
    groups = [frame[other] for other in frame if other != name and 2 * sizes[other] <= len(frame)]
    totals = [counts.groupby(each, observed=True).transform("sum") for each in groups]
    parts = [counts.cumsum() / counts.sum(), *(counts / each for each in (counts.sum(), *totals))]
    forms = [counts.cumsum(), *parts, *(100 * part for part in parts)]
    numeric = (n for n in frame if n != name and column_kind(frame[n]) == "number")
    return tuple(n for n in numeric if _is_one_of(forms, frame[n]))


def _is_one_of(forms: list[pd.Series], column: pd.Series) -> bool:
    """Return whether the column holds one of these forms, to as many decimals as it has."""
    written = column.to_numpy(float, na_value=np.nan)
    if not np.isfinite(written).all() or np.abs(written).max() > 1e15:
        return False
    places = next((n for n in range(6) if np.allclose(written, written.round(n), 0, 1e-9)), 6)
    slack = 0.51 * 10.0**-places
    gaps = (np.abs(written - form.to_numpy()).max() for form in forms)
    return bool(np.ptp(written) > 4 * slack) and any(gap <= slack for gap in gaps)


def _only_names_rows(column: pd.Series) -> bool:
    kind = column_kind(column)
    return kind == "category" or (kind == "number" and bool((column.diff()[1:] == 1).all()))
