"""What each column holds, and which columns make a sensible first model."""

import re

import numpy as np
import pandas as pd

from ..errors import InputError
from ..limits import MAX_DESIGN_CELLS, MAX_TERMS
from ..wording import listing, number

_COUNTER_NAME = re.compile(r"(?i)row( ?(label|number|names?))?|unnamed: \d+|index|obs|#|n[or°º]\.?")
_ID_NAME = re.compile(r"(?i:(.*[\W_])?id|id[\W_].*|.*[\W_](no\.?|#))|.*[a-z](Id|ID)")


def column_kind(column: pd.Series) -> str:
    """`number`, `date` or `category`."""
    if pd.api.types.is_datetime64_any_dtype(column):
        return "date"
    numeric = pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)
    return "number" if numeric else "category"


def describe_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """A row per column: name, kind, missing, distinct, and values (a range or a few levels)."""
    rows = [(name, column_kind(column), *_describe(column)) for name, column in frame.items()]
    return pd.DataFrame(rows, columns=["name", "kind", "missing", "distinct", "values"])


def _describe(column: pd.Series) -> tuple[int, int, str]:
    present, kind = column.dropna(), column_kind(column)
    missing = len(column) - len(present)
    if kind == "category" or present.empty:
        levels = present.drop_duplicates()
        levels = levels.sort_values() if len(levels) < 1000 else levels
        shown = (
            listing(levels.iloc[:4]) if len(levels) <= 4 else ", ".join(map(str, levels.iloc[:3]))
        )
        return missing, len(levels), shown + (", …" if len(levels) > 4 else "")
    # Sorting is several times quicker than hashing a million distinct values.
    ordered = np.sort(present.to_numpy())
    distinct = 1 + int(np.count_nonzero(ordered[1:] != ordered[:-1]))
    ends = (_show(end, kind) for end in (ordered[0], ordered[-1]))
    return missing, distinct, " to ".join(dict.fromkeys(ends))


def _show(value: np.generic, kind: str) -> str:
    if kind == "date":
        return f"{pd.Timestamp(value):%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    is_year = isinstance(value, np.integer) and 0 < value < 10_000
    return str(value) if is_year else number(float(value.item()))


def starting_columns(frame: pd.DataFrame) -> tuple[str, tuple[str, ...]]:
    """The last numeric column as target and the others as features, as far as they can be fitted.

    Row counters and identifiers are left out, unless nothing else could be a feature.
    """
    kinds = {name: column_kind(column) for name, column in frame.items()}
    usable = {name: _usable(frame[name]) for name, kind in kinds.items() if kind != "category"}
    numeric = [name for name in usable if kinds[name] == "number"]
    if not numeric and (unsettled := list(frame.attrs.get("unsettled", {}))):
        return unsettled[-1], ()  # a model of it is refused with the question that settles it
    if not numeric:
        raise InputError("No column holds numbers, so there is nothing to fit.")
    varied = [name for name in usable if _varies(frame[name][usable[name]])]
    labels = [name for name in numeric if _labels_rows(frame, name)]
    measures = [name for name in numeric if name in varied and name not in labels]
    most = max((usable[name].sum() for name in measures), default=0)
    filled = [name for name in measures if 2 * usable[name].sum() >= most]
    target = (filled or [name for name in numeric if name not in labels] or numeric)[-1]
    dates = [name for name in varied if kinds[name] == "date"]
    counters = [name for name in labels if name in varied and not _named_as_label(name)]
    for candidates in (measures, dates[:1], counters[:1]):
        if features := _fittable(target, candidates, usable):
            return target, features
    return target, ()


def _usable(column: pd.Series) -> np.ndarray:
    return (
        column.notna() & ~np.isinf(column) if column.dtype.kind == "f" else column.notna()
    ).to_numpy()


def _varies(present: pd.Series) -> bool:
    return len(present) > 1 and bool(present.min() < present.max())


def _named_as_label(name: str) -> bool:
    return bool(_COUNTER_NAME.fullmatch(name) or _ID_NAME.fullmatch(name))


def _labels_rows(frame: pd.DataFrame, name: str) -> bool:
    """Whole numbers named like an identifier, or a count of the rows from 0 or 1."""
    values = frame[name].dropna().to_numpy(float)
    if not len(values) or (values != np.round(values)).any():
        return False
    if _ID_NAME.fullmatch(name):
        return True
    if _COUNTER_NAME.fullmatch(name):
        return len(np.unique(values)) == len(values)
    if len(values) < 3 or values[0] not in (0, 1):
        return False
    # Excluded rows leave the same gaps in a counter as in the index.
    offsets = values - frame.index[frame[name].notna()].to_numpy()
    return bool(np.array_equal(values[1:], values[:-1] + 1) or (offsets == offsets[0]).all())


def _fittable(target: str, candidates: list[str], usable: dict[str, np.ndarray]) -> tuple[str, ...]:
    """Take features, fullest first, while half the rows and more rows than coefficients remain."""
    rows, chosen = usable[target], set[str]()
    needed = rows.sum() / 2
    room = min(MAX_TERMS, MAX_DESIGN_CELLS // len(rows)) - 1
    for name in sorted(candidates, key=lambda name: -usable[name].sum()):
        left = rows & usable[name]
        enough = left.sum() >= max(needed, len(chosen) + 3 if chosen else 2)
        if name != target and enough and len(chosen) < room:
            rows = left
            chosen.add(name)
    return tuple(name for name in candidates if name in chosen)
