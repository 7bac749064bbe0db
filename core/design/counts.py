"""A frequency table, in which a row stands for several."""

import numpy as np
import pandas as pd

from ..errors import InputError
from ..limits import MAX_DESIGN_CELLS
from ..tables import column_kind
from .columns import column_of
from .observations import named_rows
from .spec import ModelSpec


def one_row_each(frame: pd.DataFrame, spec: ModelSpec, counts: str) -> pd.DataFrame:
    """The model's columns, with each row as many times as `counts` says, under its own label."""
    column = column_of(frame, counts)
    values = column.to_numpy(float, na_value=np.nan) if column_kind(column) == "number" else None
    if values is None:
        raise InputError(f"{counts} does not hold numbers, so it cannot count rows.")
    if (unfit := ~(np.isfinite(values) & (values >= 0) & (values == np.floor(values)))).any():
        raise InputError(
            f"{counts} is no whole number from 0 up in {named_rows(frame.index[unfit])}."
        )
    names = [spec.target, *spec.features]
    if not 0 < values.sum() * len(names) <= MAX_DESIGN_CELLS:
        raise InputError(
            f"{counts} adds up to {values.sum():,.0f} rows. For this model that must be from 1 "
            f"to {MAX_DESIGN_CELLS // len(names):,}."
        )
    columns = pd.concat([column_of(frame, name) for name in names], axis=1)
    return columns.iloc[np.repeat(np.arange(len(frame)), values.astype(int))]
