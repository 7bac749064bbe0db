"""The column that puts a table's rows in time order, and that which names a panel's series."""

import re
from collections.abc import Collection

import pandas as pd

from ..tables import open_questions
from .structure import NO_TIME, ROW_ORDER

_YEAR = re.compile(r"(?i)(.*[\W_])?(years?|yr|jahr|année|año|anno)([\W_].*)?")
_PART_OF_A_YEAR = re.compile(r"(?i)(.*[\W_])?(month|quarter|qtr|season|week|period)([\W_].*)?")
_MOST_CANDIDATES = 20


def time_and_series(
    frame: pd.DataFrame, time: str | None = None, but: Collection[str] = ()
) -> tuple[str | None, str | None]:
    """Return the names of the time and of any series. With no `time`, a date or a year is sought.

    Rows that are sorted by the target or by a group also look correlated, so their mere order
    counts as time only if the user says so.
    """
    if time in (NO_TIME, ROW_ORDER):
        return (None if time == NO_TIME else time), None
    if time is not None:
        return time, _series_in(frame, frame[time], but)
    names = [name for name in frame.columns.unique() if name not in (*but, *open_questions(frame))]
    kinds = frame.dtypes.groupby(level=0, sort=False).first()
    dates = [name for name in names if kinds[name].kind == "M"]
    years = [name for name in names if kinds[name].kind in "fiu" and _YEAR.fullmatch(str(name))]
    for name in (*dates, *years):
        if isinstance(times := frame[name], pd.Series) and _could_be_time(times):
            series = _series_in(frame, times, but)
            has_parts = any(_PART_OF_A_YEAR.fullmatch(str(each)) for each in names)
            is_listed = name in years and has_parts and times.is_monotonic_increasing
            if series is not None or is_listed or times.is_unique:
                return name, series
    return None, None


def _could_be_time(times: pd.Series) -> bool:
    is_plausible = times.dtype.kind == "M" or times.between(1000, 2200).all()
    return is_plausible and not times.hasnans and times.nunique() > 2


def _series_in(frame: pd.DataFrame, times: pd.Series, but: Collection[str]) -> str | None:
    """Return the column that tells apart a panel's rows of one time, such as the shop."""
    if times.is_unique:
        return None
    asked = (*but, times.name, *open_questions(frame))
    labels = [name for name, kind in frame.dtypes.items() if kind.kind not in "fM"]
    for name in [name for name in labels if name not in asked][:_MOST_CANDIDATES]:
        if not _PART_OF_A_YEAR.fullmatch(str(name)) and isinstance(
            series := frame[name], pd.Series
        ):
            pairs = pd.DataFrame({"series": series.array, "time": times.array})
            if 3 * series.nunique() <= len(series) and not pairs.duplicated().any():
                return name
    return None
