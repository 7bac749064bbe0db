"""A frequency table, in which a row stands for several."""

import numpy as np
import pandas as pd

from ..arrays import Indices
from ..errors import InputError
from ..limits import MAX_DESIGN_CELLS
from ..tables import are_counts, column_kind
from .rows import named_rows


def repeats(column: pd.Series, n_columns: int) -> Indices:
    """Each row's position, as many times as the column says."""
    counts = column.name
    if column_kind(column) != "number":
        raise InputError(f"{counts} does not hold numbers, so it cannot count rows.")
    if (unfit := ~are_counts(column)).any():
        raise InputError(
            f"{counts} is no whole number from 0 up in {named_rows(column.index[unfit])}."
        )
    if not 0 < (total := column.astype(float).sum()) * n_columns <= MAX_DESIGN_CELLS:
        raise InputError(
            f"{counts} adds up to {total:,.0f} rows. For this model that must be from 1 "
            f"to {MAX_DESIGN_CELLS // n_columns:,}."
        )
    return np.repeat(np.arange(len(column)), column.to_numpy(int))
