"""Changes to a frame that keep its categories as they are spelt and ordered."""

import pandas as pd

from ..spelling import level_key
from ..tables import column_kind


def with_column(frame: pd.DataFrame, name: str, values: pd.Series) -> pd.DataFrame:
    """Return a frame with this column set, and leave the given one as it is."""
    frame = frame.copy(deep=False)
    frame[name] = values
    return frame


def stacked(frame: pd.DataFrame, more: pd.DataFrame) -> pd.DataFrame:
    """Return `more` below `frame`, in the columns of `frame`, whose categories keep their order."""
    columns = {}
    for name, ours in frame.items():
        theirs = more[name] if name in more else ours[:0].reindex(more.index)
        if column_kind(ours) == "category":
            ours, theirs = ours.astype("category"), theirs.astype("category")
            levels = ours.cat.categories.append(theirs.cat.categories).unique()
            ours, theirs = ours.cat.set_categories(levels), theirs.cat.set_categories(levels)
        columns[name] = pd.concat([ours, theirs])
    both = pd.DataFrame(columns, frame.index.append(more.index))
    both.attrs = frame.attrs
    return both


def respelt(rows: pd.DataFrame, source: pd.DataFrame) -> pd.DataFrame:
    """Return the rows with their categories spelt as the source spells them."""
    for name in rows.columns.intersection(source.columns):
        if isinstance(source[name].dtype, pd.CategoricalDtype):
            levels = source[name].cat.categories
            known = {level_key(str(level)): level for level in levels}
            spellings = {
                label: label if label in levels else known.get(level_key(str(label)), label)
                for label in rows[name].dropna().unique()
            }
            labels = rows[name].astype(object).map(spellings).astype("category")
            rows = with_column(rows, name, labels)
    return rows
