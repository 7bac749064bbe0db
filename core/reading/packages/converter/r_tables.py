"""The tables among R's objects, and what their columns mean."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from .columns import Found, FoundColumn, Labels
from .r_objects import RValue, saved_objects


def with_rdata(content: bytes) -> Found:
    """Yield every data frame, matrix and time series, and pass over models and the like."""
    for name, value in saved_objects(content):
        yield from _tables_in(name, value)


def _tables_in(name: str, value: RValue) -> Found:
    is_grid = len(value.words("dim")) == 2 or {"ts", "zoo"} & {*value.kinds}
    if "data.frame" in value.kinds or (is_grid and value.type != "VEC"):
        yield name, [*_row_labels(value), *_columns("", value)]
    elif value.type == "VEC" and not value.kinds:
        for key, inner in value.items():
            yield from _tables_in(f"{name}${key}".lstrip("$"), inner)


def _row_labels(table: RValue) -> Iterator[FoundColumn]:
    if "tsp" in table.attributes:
        start, end, frequency = table.words("tsp")
        steps = np.arange(round((end - start) * frequency) + 1)
        yield FoundColumn("Time", pd.Series(start + steps / frequency))
    elif "index" in table.attributes and "zoo" in table.kinds:
        yield from _columns("Time", table.attributes["index"])
    else:
        names = pd.Series(table.words("row.names") or _dimension_names(table, 0))
        if not all(str(each).isdigit() for each in names[:1000] if isinstance(each, str)):
            yield FoundColumn("Row label", names)


def _dimension_names(matrix: RValue, axis: int) -> list[str]:
    if "dimnames" not in matrix.attributes:
        return []
    return matrix.attributes["dimnames"].items()[axis][1].cells().tolist()


def _columns(name: str, value: RValue) -> Iterator[FoundColumn]:
    """Yield one column for a vector, and one for each of a data frame's or a matrix's."""
    if "data.frame" in value.kinds:
        for key, inner in value.items():
            yield from _columns(f"{name}.{key}" if name else key, inner)
        return
    cells, labels = _values(value)
    shape = value.words("dim")
    if cells is None or len(shape) < 2 or (name and np.prod(shape[1:]) == 1):  # as scale() leaves
        yield FoundColumn(name or "Value", cells, labels)
        return
    numbered = [f"V{at + 1}" for at in range(int(np.prod(shape[1:])))]
    for at, key in enumerate(_dimension_names(value, 1) or numbered):
        part = cells.iloc[at * int(shape[0]) : (at + 1) * int(shape[0])]
        yield FoundColumn(f"{name}.{key}" if name else key or numbered[at], part, labels)


def _values(value: RValue) -> tuple[pd.Series | None, Labels]:
    """Return what a vector's cells mean, by its class, and their labels."""
    if {"Date", "POSIXt"} & {*value.kinds}:
        return _moments(value), ()
    if value.type not in ("LGL", "INT", "REAL", "CPLX", "STR"):
        return None, ()
    cells = value.cells()
    if "factor" in value.kinds:
        levels = pd.Series(value.words("levels"), dtype="str").rename(lambda at: at + 1)
        return cells.map(levels), [(each, each) for each in levels.dropna()]
    if "integer64" in value.kinds:  # whole numbers, kept in the bits of real ones
        whole = pd.Series(cells.to_numpy().view(np.int64))
        return whole.astype("str").mask(whole == np.iinfo(np.int64).min), ()
    return _labelled(value, cells) if "haven_labelled" in value.kinds else (cells, ())


def _moments(value: RValue) -> pd.Series:
    """Return dates and times as the clock showed them where they were taken."""
    if "POSIXlt" in value.kinds:
        clock = {key: part.cells() for key, part in value.items()}
        parts = {"year": clock["year"] + 1900, "month": clock["mon"] + 1, "day": clock["mday"]}
        parts |= {"hour": clock["hour"], "minute": clock["min"], "second": clock["sec"]}
        return pd.to_datetime(pd.DataFrame(parts).astype(float), errors="coerce")
    unit = "D" if "Date" in value.kinds else "s"  # counted from 1970
    moments = pd.to_datetime(value.cells().astype(float), unit=unit, utc=True)
    zone = next(iter(value.words("tzone")), "") or "UTC"
    return moments.dt.tz_convert(zone).dt.tz_localize(None)


def _labelled(value: RValue, cells: pd.Series) -> tuple[pd.Series, Labels]:
    """Return a column that haven brought from another package, and its labels."""
    cells = cells.mask(cells.isin(value.words("na_values")))
    if "na_range" in value.attributes:
        cells = cells.mask(cells.between(*value.words("na_range")))
    names = value.attributes["labels"].words("names") if "labels" in value.attributes else []
    pairs = zip(value.words("labels"), names, strict=True)
    return cells, sorted((code, label) for code, label in pairs if not pd.isna(code))
