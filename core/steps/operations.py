"""What formulas are made of. It needs only numpy and pandas, so a script can bring it along.

Numbers are floats, with NaN for missing. True is 1 and false is 0. A date is the days since 1970.
Text is a Categorical, or one string. An order is a table of each row's series and period.
"""

from typing import Any

import numpy as np
import pandas as pd


def numbers(column: pd.Series) -> Any:
    return column.to_numpy(float, na_value=np.nan)


def days(column: pd.Series) -> Any:
    return (column.dt.tz_localize(None).to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "D")


def texts(column: pd.Series) -> Any:
    return column.astype("category").cat.rename_categories(str).array


def dates(x: Any) -> Any:
    """Return days since 1970 as dates. Those outside the years 1 to 9999 are missing."""
    x = np.atleast_1d(np.where((x > -719_162) & (x < 2_932_896), x, np.nan))
    return pd.DatetimeIndex(np.round(x * 86_400_000).astype("datetime64[ms]")).as_unit("us")


def row_numbers(data: pd.DataFrame) -> Any:
    if data.index.dtype.kind in "iu":
        return data.index.to_numpy(float) + 1
    return np.arange(len(data)) + 1.0


def column(values: Any, data: pd.DataFrame) -> pd.Series:
    """Return the values as a column of the data. A single value is repeated down the rows."""
    values = _text(values) if isinstance(values, str) else values
    values = values if np.ndim(values) else np.atleast_1d(values)
    if len(values) != len(data):
        values = values[np.zeros(len(data), int)]
    return pd.Series(values, data.index, copy=False)


def missing(x: Any) -> Any:
    return np.asarray(pd.isna(x), float)


def less(a: Any, b: Any) -> Any:
    return _where_known(a < b, a, b)


def at_most(a: Any, b: Any) -> Any:
    return _where_known(a <= b, a, b)


def greater(a: Any, b: Any) -> Any:
    return _where_known(a > b, a, b)


def at_least(a: Any, b: Any) -> Any:
    return _where_known(a >= b, a, b)


def equal(a: Any, b: Any) -> Any:
    return _where_known(a == b, a, b)


def same_text(a: Any, b: Any) -> Any:
    _, (first, second) = _shared_codes(a, b)
    return np.where((first < 0) | (second < 0), np.nan, first == second)


def among(x: Any, *values: Any) -> Any:
    x = _text(x) if isinstance(x, str) else x
    return _where_known(x.isin(values) if isinstance(x, pd.Categorical) else np.isin(x, values), x)


def opposite(a: Any) -> Any:
    return _where_known(a == 0, a)


def both(a: Any, b: Any) -> Any:
    """Return `a and b`. False and missing is false, as in R, since no value could make it true."""
    return np.where((a == 0) | (b == 0), 0.0, _where_known(True, a, b))


def either(a: Any, b: Any) -> Any:
    return opposite(both(opposite(a), opposite(b)))


def ifelse(holds: Any, a: Any, b: Any) -> Any:
    return np.where(np.isnan(holds), np.nan, np.where(holds != 0, a, b))


def ifelse_text(holds: Any, a: Any, b: Any) -> Any:
    levels, (first, second) = _shared_codes(a, b)
    codes = np.where(np.isnan(holds), -1, np.where(holds != 0, first, second))
    return pd.Categorical.from_codes(codes, levels)


def lag(x: Any, order: pd.DataFrame, back: float = 1) -> Any:
    """Return x from so many periods back in the same series, or missing if there is no such row."""
    places = order.reset_index(drop=True).dropna()
    earlier = places.assign(period=places["period"] - back)
    found = pd.MultiIndex.from_frame(places).get_indexer(pd.MultiIndex.from_frame(earlier))
    rows = np.full(len(order), -1)
    rows[places.index] = np.append(places.index, -1)[found]
    return pd.api.extensions.take(x, rows, allow_fill=True)


def diff(x: Any, order: pd.DataFrame, back: float = 1) -> Any:
    return x - lag(x, order, back)


def cumsum(x: Any, order: pd.DataFrame) -> Any:
    """Return the total so far in each series. It is missing from a missing value on."""
    places = order.reset_index(drop=True).dropna().sort_values("period")
    totals = pd.Series(x[places.index], places.index).groupby(places["series"]).cumsum(skipna=False)
    return totals.reindex(range(len(order))).to_numpy()


def mean_across(fewest: float, *columns: Any) -> Any:
    """Return each row's mean of the values that it has, if it has enough of them."""
    values = np.array(np.broadcast_arrays(*columns))
    counts = np.sum(~np.isnan(values), axis=0)
    return np.where(counts >= fewest, np.nansum(values, axis=0) / np.maximum(counts, 1), np.nan)


def rounded(x: Any, places: float = 0) -> Any:
    return np.round(x, int(places))


def logistic(x: Any) -> Any:
    return 1 / (1 + np.exp(-x))


def date_part(x: Any, part: str) -> Any:
    """Return a part of each date, such as its year. Monday is day 1 of the week."""
    values = getattr(dates(x), part).to_numpy(float)
    return values + 1 if part == "day_of_week" else values


def cut(x: Any, edges: Any, labels: Any) -> Any:
    codes = np.where(np.isnan(x), -1, np.searchsorted(edges, x, "right"))
    return pd.Categorical.from_codes(codes, labels)


def merge(x: Any, name: str, levels: Any, are_kept: bool) -> Any:
    """Return x with these levels merged under one name or, if they `are_kept`, all the others."""
    renamed = [level if (level in levels) == are_kept else name for level in x.categories]
    merged = pd.Index(renamed).unique()
    return pd.Categorical.from_codes(np.append(merged.get_indexer(renamed), -1)[x.codes], merged)


def with_baseline(x: Any, level: str) -> Any:
    """Return x with this level first, which makes it the baseline."""
    return x.reorder_categories(sorted(x.categories, key=lambda each: each != level))


def _where_known(holds: Any, *inputs: Any) -> Any:
    """Return a condition as 1 or 0, and as NaN where any of its inputs is missing."""
    result = np.array(holds, float)
    for each in inputs:
        if np.any(unknown := pd.isna(each)):
            result = np.where(unknown, np.nan, result)
    return result


def _text(x: Any) -> Any:
    return x if isinstance(x, pd.Categorical) else pd.Categorical([x])


def _shared_codes(*values: Any) -> tuple[list[str], list[Any]]:
    """Return the levels of all these texts together, and each one's codes among them.

    A column's levels keep their order, and typed ones follow by the alphabet.
    """
    typed = sorted((each for each in values if isinstance(each, str)), key=str.casefold)
    known = [level for each in values for level in getattr(each, "categories", ())]
    levels = [*dict.fromkeys([*known, *typed])]
    return levels, [_text(each).set_categories(levels).codes for each in values]
