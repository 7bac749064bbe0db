"""The order of a table's rows by one of its columns."""

import pandas as pd

from .columns import column_kind
from .levels import in_order
from .table import Table


def rows_sorted_by(table: Table, name: str, is_falling: bool) -> pd.Index:
    """Return the rows' labels. Ties keep the file's order, and missing values come last.

    Numbers among text go by their value too, so a column that awaits an answer sorts well.
    """
    column = table.frame[name]
    if column_kind(column) == "category":
        texts = column.astype("str")
        column = texts.astype(pd.CategoricalDtype(in_order(texts.dropna().unique())))
    return column.sort_values(ascending=not is_falling, kind="stable").index
