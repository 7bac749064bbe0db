"""The column that puts a table's rows in time order, and that which names a panel's series."""

import re
from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from ..arrays import Floats, Indices
from ..errors import InputError
from ..tables import column_kind, open_questions
from .calendar import as_numbers, is_regular, places_of, steps_in
from .structure import NO_TIME, ROW_ORDER


def _named(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)(.*[\W_])?({words})([\W_].*)?")


_YEAR = _named("years?|yr|jahr|année|año|anno")
_MONTH, _DAY = _named("month|mo"), re.compile("(?i)day")
_PARTS_OF_A_YEAR = {_MONTH: 12, _named("quarter|qtr"): 4, _named("week"): 52.2}
_PART = _named("month|mo|quarter|qtr|week|season|period")
_COUNTER = re.compile(
    r"t|(?i:(date|month|quarter|qtr|week|day|wave|period|time)([\W_]?(id|no|number|index))?)"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MOST_CANDIDATES, _GLIMPSE = 20, 2_000
_FEW = 0.1  # of the rows may have a blank or a repeated time


def time_and_series(
    frame: pd.DataFrame,
    time: str | None = None,
    cluster: str | None = None,
    but: Collection[str] = (),
) -> tuple[str | None, str | None]:
    """Return the names of the time and of any series. What is not named is sought.

    The `cluster` is the series if it tells apart the rows of each time. Rows that are sorted by
    the target or by a group also look correlated, so their mere order counts as time only if the
    user says so.
    """
    cluster = cluster if cluster in frame.columns and cluster != time else None
    if time in (NO_TIME, ROW_ORDER):
        return (None, None) if time == NO_TIME else (time, cluster)
    but = (*but, *open_questions(frame))
    if time is not None:
        return time, _series_in(frame, periods(frame, time), cluster, (*but, time))
    for name in _possible_times(frame, but):
        places = periods(frame, name)
        if not _are_few(np.isnan(places)) or not np.any(places > 0):
            continue
        series = _series_in(frame, places, None if cluster == name else cluster, (*but, name))
        if series is not None or (_are_few(_repeats(places)) and np.nanmax(places) > 1):
            return name, series
    return None, None


def periods(frame: pd.DataFrame, time: str, series: str | None = None) -> Floats:
    """Return each row's whole-number place on the table's calendar, or NaN if its time is blank.

    Neighbours in time are 1 apart, so a gap shows as a jump, and rows of one time share a place.
    If each `series` keeps times of its own, places can be compared only within one.
    """
    if time == ROW_ORDER and series is None:
        return np.arange(float(len(frame)))
    if time == ROW_ORDER:
        return frame.groupby(series, dropna=False, observed=True).cumcount().to_numpy(float)
    times = times_in(frame, time)
    places = places_of(times)
    if series is None or _follow_on(places, codes := pd.factorize(frame[series])[0]):
        return places
    values = as_numbers(times)
    order, gaps = _gaps_within(values, codes)
    steps = np.zeros(len(gaps))
    steps[gaps > 0] = steps_in(gaps[gaps > 0])
    places[order] = np.concatenate([[0], np.cumsum(steps)])
    return np.where(np.isnan(values), np.nan, places)


def time_columns(frame: pd.DataFrame, time: str) -> list[str]:
    """Return the time's name, and for a year that repeats, those of its month and day or such."""
    years = frame[time]
    parts = [name for name in _single(frame) if name != time and _PART.fullmatch(str(name))]
    parts = [name for name in parts if frame[name].dtype.kind != "M" and frame[name].nunique() < 54]
    if not (parts and _is_year(years)) or _are_few(_repeats(values := as_numbers(years))):
        return [time]
    if _series_in(frame, places_of(years), None, [time]) or np.nanmax(values % 1) > 0:
        return [time]
    part = max(parts, key=lambda name: frame[name].nunique())
    days = [name for name in _single(frame) if _DAY.fullmatch(str(name))]
    days = [name for name in days if frame[name].dtype.kind in "fiu" and _MONTH.fullmatch(part)]
    return [time, part, *days[:1]]


def times_in(frame: pd.DataFrame, time: str) -> pd.Series:
    """Return the time as dates or numbers, with any part of its year added on."""
    if column_kind(frame[time]) == "category":
        raise InputError(f"{time} holds neither dates nor numbers, so it cannot be the time.")
    times, *parts = (frame[name] for name in time_columns(frame, time))
    if not parts:
        return _spelt_dates(times)
    year, part = as_numbers(times), _numbered(parts[0])
    if parts[1:]:
        fields = pd.DataFrame({"year": year, "month": part, "day": as_numbers(parts[1])})
        return pd.to_datetime(fields, errors="coerce")
    part = part - np.nanmin(part)
    known = [n for name, n in _PARTS_OF_A_YEAR.items() if name.fullmatch(str(parts[0].name))]
    return pd.Series(year + part / max([*known, np.nanmax(part) + (not known)]))


def _spelt_dates(times: pd.Series) -> pd.Series:
    """Return numbers such as 202401 or 20240131 as dates, and any others as they are."""
    known = times.dropna()
    if times.dtype.kind in "fiu" and len(known):
        for layout, scale in (("%Y%m", 100), ("%Y%m%d", 10_000)):
            if known.between(1800 * scale, 2200 * scale).all() and (known % 1 == 0).all():
                text = times.astype("Int64").astype("string")
                dates = pd.to_datetime(text, format=layout, errors="coerce")
                return dates if dates.count() == len(known) else times
    return times


def _numbered(part: pd.Series) -> Floats:
    """Return a month, quarter or season as a number: its own, or else by its first appearance."""
    if part.dtype.kind in "fiu":
        return as_numbers(part)
    codes, labels = pd.factorize(part)
    texts = [str(label).casefold() for label in labels]
    digits = [re.findall(r"\d+", text) for text in texts]
    if all(text[:3] in _MONTHS for text in texts):
        numbers = [_MONTHS.index(text[:3]) + 1 for text in texts]
    elif all(digits):
        numbers = [int(each[-1]) for each in digits]
    else:
        numbers = list(range(1, len(texts) + 1))
    return np.array([*numbers, np.nan])[codes]


def _single(frame: pd.DataFrame) -> list[str]:
    names = frame.columns
    return (names if names.is_unique else names[~names.duplicated(keep=False)]).tolist()


def _possible_times(frame: pd.DataFrame, but: Collection[str]) -> Iterator[str]:
    """Yield the dates, then the years, and then the whole numbers that are named for a time."""
    columns = [frame[name] for name in _single(frame) if name not in but]
    for could_be in (lambda column: column.dtype.kind == "M", _is_year, _is_counter):
        yield from (each.name for each in columns if could_be(each))


def _is_year(column: pd.Series) -> bool:
    is_named = column.dtype.kind in "fiu" and _YEAR.fullmatch(str(column.name))
    return bool(is_named and column.count() and column.dropna().between(1000, 2200).all())


def _is_counter(column: pd.Series) -> bool:
    """Whether it counts periods. A pendulum's period or a runner's time takes no even steps."""
    is_named = _COUNTER.fullmatch(str(column.name)) or str(column.name).casefold() == "year"
    if not (is_named and column.dtype.kind in "fiu"):
        return False
    values = np.unique(as_numbers(column.dropna()))
    return len(values) > 1 and not np.any(values % 1) and is_regular(np.diff(values))


def _series_in(
    frame: pd.DataFrame, places: Floats, cluster: str | None, but: Collection[str]
) -> str | None:
    """Return the column that tells apart a panel's rows of one time, such as the shop."""
    if cluster is not None and _are_few(_repeats(places, pd.factorize(frame[cluster])[0])):
        return cluster
    if _are_few(_repeats(places)):
        return None
    names = [name for name in _single(frame) if name not in but and not _PART.fullmatch(str(name))]
    # The rows of the earliest times rule out most columns quickly.
    earliest = np.argpartition(places, min(_GLIMPSE, len(places) - 1))[:_GLIMPSE]
    first = frame.iloc[earliest]
    for name in [name for name in names if _could_label(first[name])][:_MOST_CANDIDATES]:
        if not _are_few(_repeats(places[earliest], pd.factorize(first[name])[0])):
            continue
        codes, labels = pd.factorize(frame[name])
        if 2 * len(labels) > len(frame) or not _are_few(repeats := _repeats(places, codes)):
            continue
        if _follow_on(places, codes) or (3 * len(labels) <= len(frame) and not repeats.any()):
            return name
    return None


def _could_label(column: pd.Series) -> bool:
    if column.dtype.kind == "f":
        return not np.any(as_numbers(column) % 1 > 0)
    return column.dtype.kind != "M"


def _are_few(is_odd: np.ndarray) -> bool:
    return bool(is_odd.sum() <= max(_FEW * len(is_odd), len(is_odd) > 4))


def _repeats(places: Floats, series: Indices | int = 0) -> np.ndarray:
    """Return whether each row has the time and the series of one before it."""
    codes, distinct = pd.factorize(places)
    return pd.Index(series * len(distinct) + codes).duplicated() & (codes >= 0)


def _gaps_within(times: Floats, series: Indices) -> tuple[Indices, Floats]:
    """Return the order by series and time, and the gaps in it, which are NaN at each seam."""
    order = np.lexsort((times, series))
    return order, np.where(np.diff(series[order]) == 0, np.diff(times[order]), np.nan)


def _follow_on(places: Floats, series: Indices) -> bool:
    """Whether the rows of each series mostly take one period after another."""
    gaps = _gaps_within(places, series)[1]
    return bool(2 * np.sum(gaps == 1) >= np.sum(gaps >= 0))
