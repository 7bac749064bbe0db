"""What each column holds."""

import numpy as np
import pandas as pd

from ..wording import listing, number


def column_kind(column: pd.Series) -> str:
    """Return `number`, `date` or `category`."""
    if pd.api.types.is_datetime64_any_dtype(column):
        return "date"
    numeric = pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)
    return "number" if numeric else "category"


def open_questions(frame: pd.DataFrame) -> dict[str, str]:
    """Return the columns that cannot be used yet, each with the question that holds it up."""
    return frame.attrs.get("unsettled", {})


def describe_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each column, with its kind, its counts, and its range or a few levels."""
    rows = [(name, column_kind(column), *_describe(column)) for name, column in frame.items()]
    return pd.DataFrame(rows, columns=["name", "kind", "missing", "distinct", "values"])


def _describe(column: pd.Series) -> tuple[int, int, str]:
    """Return the numbers of missing and of distinct values, and a few words on the values."""
    present, kind = column.dropna(), column_kind(column)
    missing = len(column) - len(present)
    if kind == "category" or present.empty:
        levels = present.drop_duplicates()
        levels = levels.sort_values() if len(levels) < 1000 else levels
        if len(levels) <= 4:
            return missing, len(levels), listing(levels)
        return missing, len(levels), ", ".join(map(str, levels.iloc[:3])) + ", …"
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
