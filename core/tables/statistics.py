"""Descriptive statistics: each column alone, in groups, and beside the others."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..spelling import sorted_levels
from .columns import column_kind

MOST_GROUPS = 30
_QUANTILES = {"min": 0, "q1": 0.25, "median": 0.5, "q3": 0.75, "max": 1}


def as_groups(column: pd.Series) -> pd.Series:
    """Return a column's values as categories, in their usual order."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype("category")
    column = column.cat.remove_unused_categories()
    names = sorted_levels(pd.Series(column.cat.categories, dtype=column.dtype))
    return column.cat.rename_categories(names)


def can_group(column: pd.Series) -> bool:
    return (
        column_kind(column) != "date"
        and all(some.nunique() <= MOST_GROUPS for some in (column.head(1_000), column))
        and column.notna().any()
    )


def summary_of(column: pd.Series) -> dict[str, float]:
    """Return the count, mean, SD and quartiles of a column of numbers.

    The SD divides by m − 1, and the quartiles are R's default ones. Infinities count as missing.
    """
    values = column.to_numpy(float, na_value=np.nan)
    values = values[np.isfinite(values)]
    found: dict[str, float] = {"count": len(values), "missing": len(column) - len(values)}
    if not len(values):
        return found | dict.fromkeys(["mean", "sd", *_QUANTILES], np.nan)
    scale = 2.0 ** np.frexp(np.abs(values).max())[1] / 2  # or the squares could overflow
    spread = (values / scale).std(ddof=1) * scale if len(values) > 1 else np.nan
    found |= {"mean": (values / scale).mean() * scale, "sd": spread}
    return found | dict(zip(_QUANTILES, np.quantile(values, [*_QUANTILES.values()]), strict=True))


def summaries(frame: pd.DataFrame) -> pd.DataFrame:
    """Return a row of statistics for each column of numbers."""
    numeric = {name: each for name, each in frame.items() if column_kind(each) == "number"}
    return pd.DataFrame([*map(summary_of, numeric.values())], [*numeric])


def summaries_by(column: pd.Series, groups: pd.Series) -> pd.DataFrame:
    """Return a row of the column's statistics for each group."""
    parts = dict(iter(column.groupby(as_groups(groups), observed=True)))
    rows = [summary_of(part) for part in parts.values()]
    return pd.DataFrame(rows, index=list(parts), columns=list(summary_of(column[:0])))


def level_counts(column: pd.Series, groups: pd.Series | None = None) -> pd.DataFrame:
    """Return the counts, with a row for each level, and a column for each group or one for all."""
    if groups is None:
        return as_groups(column).value_counts(sort=False).to_frame("")
    return pd.crosstab(as_groups(column).array, as_groups(groups).array)


def shared_histogram(
    column: pd.Series, groups: pd.Series | None
) -> tuple[Floats, dict[str, Floats]]:
    """Return one set of bin edges, and each group's counts between them."""
    values = pd.Series(column.to_numpy(float, na_value=np.nan), column.index)
    values = values[np.isfinite(values)]
    low, high = (values.min(), values.max()) if len(values) else (0.0, 0.0)
    bins = int(np.clip(2 * len(values) ** (1 / 3), 5, 50))
    if (values % 1 == 0).all() and high - low <= 2 * bins:
        edges = low + np.arange(-0.5, high - low + 1)
    else:
        edges = np.linspace(low, high, bins + 1) if low < high else low + np.array([-0.5, 0.5])
    parts = [("", values)] if groups is None else values.groupby(as_groups(groups), observed=True)
    return edges, {name: np.histogram(part, edges)[0].astype(float) for name, part in parts}


def correlations(frame: pd.DataFrame) -> pd.DataFrame:
    """Return Pearson's correlation of each pair of columns, on the rows that have both values."""
    values = frame.astype(float).replace([np.inf, -np.inf], np.nan)
    values /= values.abs().max()
    return (values - values.mean()).corr()


def associations(frame: pd.DataFrame, target: str, names: Sequence[str]) -> pd.Series:
    """Return the share of the target's variation that each column alone explains, largest first.

    It is the adjusted R², times the share of the target's rows in which the column has a value. A
    target of classes is taken as their indicators.
    """
    y = _as_numbers(frame[target])

    def explained(column: pd.Series) -> float:
        x = _as_numbers(column)
        rows = np.isfinite(x).all(axis=1) & np.isfinite(y).all(axis=1)
        if rows.sum() < 3:
            return 0.0
        centred_x = x[rows] - x[rows].mean(axis=0)
        centred_y = y[rows] - y[rows].mean(axis=0)
        coefficients, _, rank, _ = np.linalg.lstsq(centred_x, centred_y, rcond=1e-9)
        total_squares, residual_df = np.sum(centred_y**2), rows.sum() - 1 - rank
        if not (total_squares and rank and residual_df > 0):
            return 0.0
        residual_squares = np.sum((centred_y - centred_x @ coefficients) ** 2)
        adjusted = 1 - residual_squares / total_squares * (rows.sum() - 1) / residual_df
        return float(max(adjusted, 0) * rows.sum() / np.isfinite(y).all(axis=1).sum())

    shares = pd.Series([explained(frame[name]) for name in names], names, float)
    return shares.sort_values(ascending=False, kind="stable")


def _as_numbers(column: pd.Series) -> Floats:
    """Return a column as a matrix: an indicator for each level, or its values scaled to ±1."""
    if column_kind(column) == "category":
        codes = column.astype("category").cat.remove_unused_categories().cat.codes.to_numpy()
        indicators = codes[:, None] == np.arange(min(max(codes.max(), 0) + 1, 2 * MOST_GROUPS))
        return np.where(codes[:, None] < 0, np.nan, indicators)
    values = (column - column.min()).dt.total_seconds() if column.dtype.kind == "M" else column
    values = values.to_numpy(float, na_value=np.nan)
    return values[:, None] / (np.abs(values[np.isfinite(values)]).max(initial=0) or 1)
