"""Error bars: each row's known σ, from a column or from a formula such as sqrt(N)."""

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...errors import InputError
from ...steps import Scope
from ..rows import named_rows


def with_error_bars(frame: pd.DataFrame, bars: str | None) -> pd.DataFrame:
    """Return the frame with a column for the bars. A formula's column is named as it is typed."""
    if bars is None or bars in frame:
        return frame
    return frame.assign(**{bars: Scope(frame).bind(bars, "N").series(frame)})


def columns_behind_bars(frame: pd.DataFrame, bars: str) -> list[str]:
    return [bars] if bars in frame else Scope(frame).bind(bars, "N").columns


def weights_of_bars(bars: Floats, log_stretch: Floats) -> Floats:
    """Return 1/σ², or NaN where there is none. A log or a power of the target stretches σ too."""
    with np.errstate(all="ignore"):
        weights = bars**-2.0 * np.exp(-2 * log_stretch)
    return np.where((bars > 0) & (weights > 1e-100) & (weights < 1e100), weights, np.nan)


def read_error_bars(column: pd.Series, log_stretch: Floats) -> Floats:
    """Return the weights that the column gives, or refuse it."""
    if column.dtype.kind not in "fiu":
        raise InputError(f"{column.name} does not hold numbers, so it cannot be the error bars.")
    weights = weights_of_bars(column.to_numpy(float), log_stretch)
    if (unfit := np.isnan(weights)).any():
        raise InputError(
            f"The error bar, {column.name}, is zero, negative or out of all proportion in "
            f"{named_rows(column.index[unfit])}. No reading is exact, so correct or exclude those "
            "rows. For counts that can be 0, a usual choice is sqrt(max(N, 1))."
        )
    return weights
